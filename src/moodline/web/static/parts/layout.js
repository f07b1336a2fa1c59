// The frames that pages are made of.
import { html, useEffect, useId } from "../lib/ui.js";

/** A page's heading, which also names the browser's tab. */
export function Heading({ title, tab = title, badge, about, children }) {
  useEffect(() => void (document.title = `${tab} · moodline`), [tab]);
  return html`
    <header class="heading">
      <div class="grow">
        <div class="row"><h1 dir="auto">${title}</h1>${badge}</div>
        ${about && html`<p class="muted">${about}</p>`}
      </div>
      <div class="row">${children}</div>
    </header>`;
}

/** `span` is its width on a wide screen, in twelfths. One with no `title` can have an unseen `name`. */
export function Card({ title, name, about, tools, span = 12, children }) {
  const id = useId();
  return html`
    <section class="card stack" style=${{ "--span": span }} aria-labelledby=${title && id} aria-label=${name}>
      ${title && html`
        <header class="row spread">
          <div class="grow"><h2 id=${id}>${title}</h2>${about && html`<p class="note">${about}</p>`}</div>
          ${tools}
        </header>`}
      ${children}
    </section>`;
}

export const Figure = ({ name, about, children }) => html`
  <div class="figure">
    <dt class="note">${name}</dt>
    <dd class="value">${children}</dd>
    ${about && html`<dd class="note">${about}</dd>`}
  </div>`;

/** A table that scrolls sideways on a phone. A name that starts with # heads a column of numbers. */
export const Table = ({ name, columns, children }) => html`
  <div class="scrolls" role="group" aria-label=${name} tabindex="0">
    <table>
      <thead><tr>
        ${columns.map((column) => html`
          <th scope="col" class=${column.startsWith("#") ? "number" : null}>${column.replace(/^#/, "")}</th>`)}
      </tr></thead>
      <tbody>${children}</tbody>
    </table>
  </div>`;

/** The headings of the two pies, by the name of their chart. */
export const PIES = {
  relative: { title: "Relative scores", about: "Each emotion’s share of what is felt." },
  absolute: { title: "Absolute scores", about: "Each emotion’s score, in the engine’s own units." },
};
