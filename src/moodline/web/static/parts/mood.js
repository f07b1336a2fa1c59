// Small ways to show a label or a mix of labels. Colour never stands alone: a name goes with it.
import { capitalised, percent } from "../lib/format.js";
import { iconOf, tint } from "../lib/palette.js";
import { html } from "../lib/ui.js";

export const Label = ({ label }) => html`
  <span class="label"><span aria-hidden="true">${iconOf(label)}</span> ${capitalised(label)}</span>`;

export const Tag = ({ label }) =>
  html`<span class="tag" style=${tint(label)}><${Label} label=${label} /></span>`;

/** `share` runs from 0 to 1. */
export const Bar = ({ label, share }) => html`
  <span class="bar" style=${{ ...tint(label), "--share": share }} aria-hidden="true" />`;

/** One strip, divided among labels by their `amounts`. Neutral is pale, as is all of an `uncertain` one. */
export function Strip({ amounts, uncertain }) {
  const parts = Object.entries(amounts).filter(([, amount]) => amount > 0);
  const total = parts.reduce((sum, [, amount]) => sum + amount, 0);
  const words = parts.map(([label, amount]) => `${label} ${percent(amount / total)}`);
  return html`
    <span class="strip ${uncertain ? "pale" : ""}" role="img" aria-label=${words.join(", ") || "nothing"}>
      ${parts.map(([label, amount], at) => html`
        <span class=${label === "neutral" ? "pale" : null} style=${{ ...tint(label), flexGrow: amount / total }}
          title=${words[at]} />`)}
    </span>`;
}

/** A button a label, of which the `chosen` one is pressed. */
export const LabelChips = ({ name, labels, chosen, onPick, children }) => html`
  <div class="row chips" role="group" aria-label=${name}>
    ${children}
    ${labels.map((label) => html`
      <button class="chip" type="button" style=${tint(label)} aria-pressed=${label === chosen}
        onClick=${() => onPick(label)}><${Label} label=${label} /></button>`)}
  </div>`;
