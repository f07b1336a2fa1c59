// Work that the server does in the background: its progress, a way to stop it, and how it ended.
import { call } from "../lib/api.js";
import { counted, number } from "../lib/format.js";
import { useAction } from "../lib/requests.js";
import { html } from "../lib/ui.js";
import { Failure } from "./states.js";

export const isRunning = (job) => job.state === "running";

export function Job({ job, onChange, onDismiss }) {
  const { about, state, seen, added, total, message, notes } = job;
  const stop = useAction(() => call(`/v1/jobs/${job.id}`, { method: "DELETE" }).then(onChange));
  const progress = total ? `${number(seen)} of ${number(total)} read` : `${counted(added, "post")} so far`;
  const ending = message ?? `${counted(added, "post")} added.`;
  return html`
    <div class="message stack tight ${state === "failed" ? "failure" : ""}">
      <div class="row spread">
        <p class="grow" role=${isRunning(job) ? null : "status"}>
          <b>${about}</b> ${isRunning(job) ? `· ${progress}` : `· ${state}. ${ending}`}
        </p>
        ${isRunning(job)
          ? html`<button class="button" disabled=${stop.busy} onClick=${stop.run}>Stop</button>`
          : onDismiss && html`<button class="link" onClick=${onDismiss}>Dismiss</button>`}
      </div>
      ${isRunning(job) && total && html`<progress aria-label=${about} max=${total} value=${seen} />`}
      ${[isRunning(job) && message, ...notes].filter(Boolean).map((note) => html`<p class="note">${note}</p>`)}
      <${Failure} error=${stop.error} />
    </div>`;
}
