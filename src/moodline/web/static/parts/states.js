// What stands in for content that is on its way, missing or refused.
import { html } from "../lib/ui.js";
import { Icon } from "./icon.js";
import { Card, Heading } from "./layout.js";

export const Empty = ({ icon = "search", title, action, children }) => html`
  <div class="empty">
    <${Icon} name=${icon} />
    <b>${title}</b>
    <p>${children}</p>
    ${action}
  </div>`;

export const Failure = ({ error, children }) =>
  error && html`<div class="message failure row spread" role="alert">${error.message} ${children}</div>`;

export const Loading = () => html`<div class="loading" role="status" aria-busy="true">Loading…</div>`;

/** `children` is a function of the request's answer. */
export function Answered({ request: { answer, error, loading, reload }, children }) {
  return html`
    <${Failure} error=${error}><button class="button" onClick=${reload}>Try again</button><//>
    ${answer === undefined
      ? !error && html`<${Loading} />`
      : html`<div class="stack ${loading ? "stale" : ""}" aria-busy=${loading}>${children(answer)}</div>`}`;
}

/** A whole page that is not there. */
export const Missing = ({ title, back = "#/", children }) => html`
  <${Heading} title=${title} />
  <${Card}>
    <${Empty} icon="warning" title="Check the address" action=${html`<a class="button"
      href=${back}>See what there is</a>`}>
      ${children}
    <//>
  <//>`;
