// The ways into a room: its link, chat channels and hashtags, and EmotionML.
import { call, roomPath } from "../lib/api.js";
import { useAction, useRequest } from "../lib/requests.js";
import { html } from "../lib/ui.js";
import { networkOptions } from "../collection/sources.js";
import { DialogButton } from "../parts/dialog.js";
import { Copyable, Input, Select } from "../parts/fields.js";
import { Job } from "../parts/jobs.js";
import { Failure } from "../parts/states.js";

export function Invitation({ room }) {
  const code = (size) => html`
    <img class="qr ${size}" src="${roomPath(room.id)}/qr.svg" alt="QR code of the link to join" />`;
  return html`
    ${code("")}
    <${DialogButton} label="Show it large" title="Scan to join">${() => code("large")}<//>
    <${Copyable} label="Link to join" value=${room.join_url} />
    ${room.local_only && html`
      <p class="message">
        Only this computer can join. For phones, start the server with <code>--host 0.0.0.0</code>.
      </p>`}`;
}

export function Sources({ room, onChange }) {
  const networks = useRequest("/v1/networks").answer?.networks.filter(({ kinds }) => kinds.includes("live"));
  const follow = useAction(async (json, form) => {
    await call(`${roomPath(room.id)}/feeds`, { json });
    form.elements.value.value = "";
    onChange();
  });
  return html`
    ${room.feeds.map((job) => html`<${Job} key=${job.id} job=${job} onChange=${onChange} />`)}
    ${networks && html`
      <form class="row fields" onSubmit=${follow.submit}>
        <${Input} label="Channel or hashtag" name="value" grow required />
        <${Select} label="Network" name="network" grow options=${networkOptions(networks)} initial="twitch" />
        <button class="button" disabled=${follow.busy}>Follow</button>
      </form>`}
    <${Failure} error=${follow.error} />
    <details>
      <summary>EmotionML, such as from face analysis</summary>
      <div class="stack tight">
        <p class="note">POST documents to this address, with the key as a Bearer token.</p>
        <${Copyable} label="Address" value=${new URL(`${roomPath(room.id)}/emotionml`, room.join_url).href} />
        <${Copyable} label="Key" value=${room.sensor_key} />
      </div>
    </details>
    <details>
      <summary>Stream overlay</summary>
      <div class="stack tight">
        <p class="note">The bare view on a transparent page. It shows no messages.</p>
        <${Copyable} label="Overlay link" value="${room.overlay_url}&clear&theme=dark" />
      </div>
    </details>`;
}
