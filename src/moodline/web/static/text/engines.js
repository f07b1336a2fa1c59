// Every engine's reading of one text, side by side. It is asked for, since each engine must load.
import { amend } from "../lib/address.js";
import { signed } from "../lib/format.js";
import { useRequest } from "../lib/requests.js";
import { html } from "../lib/ui.js";
import { Card, Table } from "../parts/layout.js";
import { Strip, Tag } from "../parts/mood.js";
import { Answered } from "../parts/states.js";

const COLUMNS = ["Engine", "Emotion", "Relative scores", "Sentiment", "#Valence", "#Surety"];

function Cells({ analysis, error }) {
  if (!analysis?.engine) {
    return html`<td class="note" colspan=${COLUMNS.length - 1}>${error ?? "It cannot read this language."}</td>`;
  }
  const { emotion, shares, sentiment, valence, surety } = analysis;
  return html`
    <td>${emotion ? html`<${Tag} label=${emotion} />` : "–"}</td>
    <td>${shares ? html`<${Strip} amounts=${shares} />` : "–"}</td>
    <td>${sentiment ? html`<${Tag} label=${sentiment} />` : "–"}</td>
    <td class="number">${valence === null ? "–" : signed(valence)}</td>
    <td class="number">${surety?.toFixed(1) ?? "–"}</td>`;
}

export function Engines({ text, wanted }) {
  const request = useRequest(wanted ? "/v1/documents/engines" : null, { json: { text } });
  return html`
    <${Card} title="Engines side by side" about="Where they disagree, read the text yourself."
      tools=${!wanted && html`
        <button class="button" onClick=${() => amend({ compare: "engines" })}>Compare the engines</button>`}>
      ${wanted && html`
        <${Answered} request=${request}>${({ results }) => html`
          <${Table} name="Engines" columns=${COLUMNS}>
            ${results.map((result) => html`<tr><th scope="row">${result.name}</th><${Cells} ...${result} /></tr>`)}
          <//>`}
        <//>`}
    <//>`;
}
