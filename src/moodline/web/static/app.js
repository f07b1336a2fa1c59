// The operator's application: signing in, the shell, and which page an address shows.
import { CollectionPage } from "./collection/frame.js";
import { useAddress } from "./lib/address.js";
import { remember } from "./lib/remembered.js";
import { useRequest } from "./lib/requests.js";
import { Server } from "./lib/server.js";
import { html, render, useEffect, useErrorBoundary, useRef } from "./lib/ui.js";
import { Home } from "./pages/home.js";
import { NewCollection } from "./pages/new.js";
import { Room } from "./pages/room.js";
import { Rooms } from "./pages/rooms.js";
import { SignedIn } from "./pages/sign-in.js";
import { Text } from "./pages/text.js";
import { Icon } from "./parts/icon.js";
import { Answered, Failure, Missing } from "./parts/states.js";

const SECTIONS = [
  { name: "Collections", href: "#/", paths: [undefined, "new", "c"] },
  { name: "Text", href: "#/text", paths: ["text"] },
  { name: "Live rooms", href: "#/rooms", paths: ["rooms"] },
];

function Page({ path: [section, name, tab], query }) {
  const [error, forget] = useErrorBoundary(console.error);
  useEffect(() => void (error && forget()), [tab, query]);
  if (error) {
    const failure = new Error(`This page could not be shown (${error.message}).`);
    return html`<${Failure} error=${failure}><a class="button" href="/">Start again</a><//>`;
  }
  if (section === undefined) return html`<${Home} />`;
  if (section === "new") return html`<${NewCollection} query=${query} />`;
  if (section === "text") return html`<${Text} query=${query} />`;
  if (section === "rooms") return name ? html`<${Room} id=${name} />` : html`<${Rooms} />`;
  if (section === "c" && name) return html`<${CollectionPage} name=${name} tab=${tab} query=${query} />`;
  return html`<${Missing} title="No such page">Nothing is at this address.<//>`;
}

function WithServer({ children }) {
  return html`
    <${Answered} request=${useRequest("/v1/server")}>
      ${(server) => html`<${Server.Provider} value=${server}>${children}<//>`}
    <//>`;
}

/** Only a theme that differs from the system's is kept, so switching back follows the system. */
function switchTheme() {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (dataset.theme || system) === "dark" ? "light" : "dark";
  dataset.theme = next === system ? "" : next;
  remember("theme", dataset.theme || null);
}

function App() {
  const { path, query } = useAddress();
  const main = useRef();
  const place = JSON.stringify(path.slice(0, 2));
  const first = useRef(place);
  // A new page starts at its top, for the eye and for a screen reader.
  useEffect(() => {
    if (first.current === place) return;
    first.current = null;
    main.current.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [place]);
  return html`
    <header class="masthead">
      <button class="button skip" onClick=${() => main.current.focus()}>Skip to content</button>
      <div>
        <a class="brand" href="#/">
          <img src="/icon.svg" alt="moodline" width="26" height="26" /><span aria-hidden="true">moodline</span>
        </a>
        <nav aria-label="Main">
          ${SECTIONS.map(({ name, href, paths }) => html`
            <a href=${href} aria-current=${paths.includes(path[0]) ? "true" : null}>${name}</a>`)}
        </nav>
        <button class="button quiet square" aria-label="Switch between light and dark"
          title="Switch between light and dark" onClick=${switchTheme}><${Icon} name="theme" /></button>
      </div>
    </header>
    <main class="stack" ref=${main} tabindex="-1">
      <${SignedIn}><${WithServer}><${Page} key=${place} path=${path} query=${query} /><//><//>
    </main>`;
}

render(html`<${App} />`, document.body);
