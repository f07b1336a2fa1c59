// The operator's application: signing in, the shell, and which page an address shows.
import { TABS } from "./collection/tabs.js";
import { useAddress } from "./lib/address.js";
import { remember } from "./lib/remembered.js";
import { useRequest } from "./lib/requests.js";
import { Server } from "./lib/server.js";
import { html, render, useEffect, useErrorBoundary, useRef } from "./lib/ui.js";
import { SignedIn } from "./pages/sign-in.js";
import { Icon } from "./parts/icon.js";
import { Lazy, useModule } from "./parts/lazy.js";
import { Answered, Failure, Missing } from "./parts/states.js";

const ICON = import.meta.resolve("./icon.svg");
const SECTIONS = [
  { name: "Collections", href: "#/", paths: [undefined, "new", "c"] },
  { name: "Text", href: "#/text", paths: ["text"] },
  { name: "Live rooms", href: "#/rooms", paths: ["rooms"] },
];

const PAGES = {
  home: () => import("./pages/home.js"),
  new: () => import("./pages/new.js"),
  text: () => import("./pages/text.js"),
  rooms: () => import("./pages/rooms.js"),
  room: () => import("./pages/room.js"),
  collection: () => import("./collection/frame.js"),
};

function loaderOf([section, name]) {
  if (section === undefined) return PAGES.home;
  if (section === "new") return PAGES.new;
  if (section === "text") return PAGES.text;
  if (section === "rooms") return name ? PAGES.room : PAGES.rooms;
  if (section === "c" && name) return PAGES.collection;
}

function Page({ load, path: [, name, tab], query }) {
  const [error, forget] = useErrorBoundary(console.error);
  useEffect(() => void (error && forget()), [tab, query]);
  if (error) {
    const failure = new Error(`This page could not be shown (${error.message}).`);
    return html`<${Failure} error=${failure}><a class="button" href="/">Start again</a><//>`;
  }
  if (load) return html`<${Lazy} load=${load} name=${name} tab=${tab} query=${query} />`;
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
  const load = loaderOf(path);
  // The page's scripts load while the browser signs in.
  useModule(load);
  useModule(TABS.get(path[2])?.load);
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
          <img src=${ICON} alt="moodline" width="26" height="26" /><span aria-hidden="true">moodline</span>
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
      <${SignedIn}><${WithServer}><${Page} key=${place} load=${load} path=${path} query=${query} /><//><//>
    </main>`;
}

render(html`<${App} />`, document.body);
