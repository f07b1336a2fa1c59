// The presenter's view of a room.
import { addressOf, go } from "../lib/address.js";
import { call, roomPath } from "../lib/api.js";
import { useCounter, useInterval, useRequest } from "../lib/requests.js";
import { useMood } from "../lib/room.js";
import { OWN_ZONE, written } from "../lib/time.js";
import { html, useState } from "../lib/ui.js";
import { Confirmed } from "../parts/dialog.js";
import { Connection, Faces, Gauge, voicesOf } from "../parts/gauge.js";
import { Card, Heading } from "../parts/layout.js";
import { Tag } from "../parts/mood.js";
import { Answered, Empty, Loading, Missing } from "../parts/states.js";
import { Invitation, Sources } from "../room/sources.js";
import { Trace } from "../room/trace.js";

const KEPT = 500;
const SHOWN = 12;
const POLL_MS = 2000;

function Messages({ messages, only }) {
  const shown = messages.filter(({ emotion }) => !only || emotion === only).slice(0, SHOWN);
  if (!shown.length) {
    return html`
      <${Empty} icon="forum" title=${only ? `No recent message shows ${only}` : "No messages yet"}>
        ${only ? "Click its icon again to see them all." : "Show the QR code, or share the link."}
      <//>`;
  }
  return html`
    <ol class="sent" aria-label="Messages">
      ${shown.map(({ number, time, text, emotion }) => html`
        <li key=${number}>
          <time class="note" datetime=${time}>${written(time, OWN_ZONE, "clock")}</time>
          <p class="prose grow" dir="auto">${text}</p>
          ${emotion && html`<${Tag} label=${emotion} />`}
        </li>`)}
    </ol>`;
}

function Presenter({ room, revision, refresh }) {
  const [messages, setMessages] = useState([]);
  const [only, setOnly] = useState(null);
  // After a reconnection, some messages may come a second time.
  const receive = ({ messages: added }) =>
    setMessages((held) => {
      const byNumber = new Map([...held, ...added].map((message) => [message.number, message]));
      return [...byNumber.values()].sort((one, other) => other.number - one.number).slice(0, KEPT);
    });
  const { mood, connected, ended } = useMood(room.id, { messages: receive });
  const history = useRequest(ended ? null : `${roomPath(room.id)}/history`, { revision });
  useInterval(refresh, connected && POLL_MS);
  const replay = html`<a class="button" href=${addressOf(["c", room.collection, "show"])}>Replay</a>`;
  if (ended) {
    return html`
      <${Heading} title=${room.title} />
      <${Card}>
        <${Empty} icon="live" title="This room has ended" action=${replay}>Its messages are kept as a collection.<//>
      <//>`;
  }
  const end = () => call(roomPath(room.id), { method: "DELETE" }).then(() => go(["rooms"]));
  const others = Object.entries(mood?.modalities ?? {})
    .filter(([modality]) => modality !== "text")
    .map(([modality, voices]) => `${voices} by ${modality}`);
  return html`
    <${Heading} title=${room.title} badge=${html`<${Connection} connected=${connected} />`}>
      <a class="button" href=${room.overlay_url} target="_blank" rel="noopener">Bare view</a>
      ${replay}
      <${Confirmed} label="End the room" title="End “${room.title}”?" act=${end}>
        Its links stop working. Its messages are kept as a collection.
      <//>
    <//>
    <div class="cards">
      <${Card} span="8" title="The room now"
        about=${mood && `${[voicesOf(mood), ...others].join(", ")}. Each counts once, however much it says.`}>
        ${mood ? html`
          <div class="stack ${connected ? "" : "stale"}">
            <${Gauge} valence=${mood.valence} />
            <${Faces} mood=${mood} chosen=${only} onPick=${(label) => setOnly(label === only ? null : label)} />
          </div>` : html`<${Loading} />`}
        <${Trace} moods=${history.answer?.moods ?? []} />
      <//>
      <${Card} span="4" title="Invite people" about="The link lets them post here, and read nothing.">
        <${Invitation} room=${room} />
      <//>
      <${Card} span="8" title="Messages" about="Click an icon above to see only its messages.">
        <${Messages} messages=${messages} only=${only} />
      <//>
      <${Card} span="4" title="Other sources"><${Sources} room=${room} onChange=${refresh} /><//>
    </div>`;
}

export default function Room({ name: id }) {
  const [revision, refresh] = useCounter();
  const request = useRequest(roomPath(id), { revision });
  if (request.error?.status === 404 && !request.answer) {
    return html`<${Missing} title="This room is not open" back="#/rooms">It has ended, or the address is wrong.<//>`;
  }
  const presenter = (room) => html`<${Presenter} room=${room} revision=${revision} refresh=${refresh} />`;
  // Once it is up, the presenter's view reports a lost connection itself.
  return request.answer ? presenter(request.answer) : html`<${Answered} request=${request}>${presenter}<//>`;
}
