// The bare view of a room, for a phone or a stream overlay. It shows the mood, and no message.
import { isWhole, link } from "./lib/link.js";
import { useInterval, useRequest } from "./lib/requests.js";
import { useMood } from "./lib/room.js";
import { html, render } from "./lib/ui.js";
import { Connection, Faces, Gauge, voicesOf } from "./parts/gauge.js";

const RETRY_MS = 2000;

const Ended = () => html`
  <h1>This room is not open</h1>
  <p class="muted">It has ended, or the link is incomplete. Ask the presenter for a new one.</p>`;

function Mood() {
  const { mood, connected, ended } = useMood(link.room);
  if (ended) return html`<${Ended} />`;
  return html`
    ${mood && html`
      <h1 dir="auto">${mood.title}</h1>
      <${Gauge} valence=${mood.valence} />
      <${Faces} mood=${mood} />`}
    <p class="row note"><${Connection} connected=${connected} />${mood && voicesOf(mood)}</p>`;
}

function Overlay() {
  const session = useRequest(isWhole ? "/v1/session" : null, { json: { token: link.key } });
  const refused = !isWhole || session.error?.isFinal;
  useInterval(session.reload, session.error && !refused && RETRY_MS);
  if (refused) return html`<${Ended} />`;
  return session.answer === undefined ? html`<${Connection} />` : html`<${Mood} />`;
}

const page = document.documentElement;
page.classList.toggle("clear", "clear" in link);
if (link.theme) page.dataset.theme = link.theme;
render(html`<main><${Overlay} /></main>`, document.body);
