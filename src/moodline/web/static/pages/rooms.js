// The open rooms, and opening one.
import { addressOf, go } from "../lib/address.js";
import { call } from "../lib/api.js";
import { useAction, useRequest } from "../lib/requests.js";
import { html } from "../lib/ui.js";
import { EngineSelect, Input, Select } from "../parts/fields.js";
import { windowOf } from "../parts/gauge.js";
import { Icon } from "../parts/icon.js";
import { Card, Heading } from "../parts/layout.js";
import { Answered, Empty, Failure } from "../parts/states.js";

const WINDOWS = [15, 30, 60, 120, 300].map((seconds) => [seconds, windowOf(seconds)]);

export default function Rooms() {
  const request = useRequest("/v1/rooms");
  const open = useAction(async ({ title, seconds, engine }) => {
    const room = await call("/v1/rooms", { json: { title: title.trim(), seconds: Number(seconds), engine } });
    go(["rooms", room.id]);
  });
  return html`
    <${Heading} title="Live rooms" about="See how an audience feels, while you speak." />
    <${Card} title="Open a room" about="People join by a link or a QR code, or a chat channel or hashtag feeds it.">
      <form class="row fields" onSubmit=${open.submit}>
        <${Input} label="Title" name="title" grow required maxlength="80" placeholder="Tuesday’s lecture" />
        <${Select} label="Average over" name="seconds" options=${WINDOWS} initial="60" />
        <${EngineSelect} />
        <button class="button primary" disabled=${open.busy}>Open the room</button>
      </form>
      <${Failure} error=${open.error} />
    <//>
    <${Answered} request=${request}>${({ rooms }) =>
      rooms.length
        ? html`
          <h2 class="section">Open now</h2>
          <div class="tiles">
            ${rooms.map(({ id, title, seconds }) => html`
              <a class="card stack" href=${addressOf(["rooms", id])}>
                <h3 class="row"><${Icon} name="live" /><bdi>${title}</bdi></h3>
                <p class="note">Averages over ${windowOf(seconds)}</p>
              </a>`)}
          </div>`
        : html`<${Empty} icon="live" title="No room is open">Give one a title above, and open it.<//>`}
    <//>`;
}
