// What an engine made of one text.
import { languageName, percent, signed } from "../lib/format.js";
import { html, useState } from "../lib/ui.js";
import { Chart } from "../parts/chart.js";
import { Card, Figure, PIES, Table } from "../parts/layout.js";
import { Label, LabelChips, Tag } from "../parts/mood.js";
import { Empty } from "../parts/states.js";
import { Engines } from "./engines.js";
import { Marked } from "./marked.js";

const SHOWN_OPINIONS = 200;

function Verdict({ analysis: { emotion, emotions, sentiment, valence, surety, language, engine } }) {
  const others = emotions?.slice(1).join(", ");
  return html`
    <dl class="figures">
      <${Figure} name="Emotion" about=${emotion ? others && `also ${others}` : "This engine gives none"}>
        ${emotion ? html`<${Label} label=${emotion} />` : "–"}
      <//>
      <${Figure} name="Sentiment" about=${valence !== null && `valence ${signed(valence)}`}>
        ${sentiment ? html`<${Label} label=${sentiment} />` : "–"}
      <//>
      <${Figure} name="Surety" about=${surety !== null && `${percent(surety / 6)} chance of being right`}>
        ${surety === null ? "–" : `${surety.toFixed(1)} of 6`}
      <//>
      <${Figure} name="Language" about="read by ${engine}">${language ? languageName(language) : "–"}<//>
    </dl>`;
}

function Opinions({ opinions, notes, onPick }) {
  if (!opinions) return html`<p class="muted">${notes.join(" ") || "Opinions are found only in English text."}</p>`;
  if (!opinions.length) return html`<p class="muted">No opinion about a particular thing was found.</p>`;
  return html`
    <${Table} name="Opinions" columns=${["About", "Sentiment", "In the words", "Held by", "When"]}>
      ${opinions.slice(0, SHOWN_OPINIONS).map((one) => html`
        <tr>
          <th scope="row">${[one.entity, one.aspect].filter(Boolean).join(": ") || "–"}</th>
          <td><${Tag} label=${one.sentiment} /></td>
          <td>
            ${one.expression_span && html`
              <button class="link" onClick=${() => onPick([...one.expression_span])}>${one.expression}</button>`}
          </td>
          <td>${one.holder}</td>
          <td>${one.time}</td>
        </tr>`)}
    <//>
    ${opinions.length > SHOWN_OPINIONS && html`
      <p class="note">The first ${SHOWN_OPINIONS} of ${opinions.length}.</p>`}`;
}

export function Reading({ text, analysis, charts, notes, stale, compared }) {
  const [only, setOnly] = useState(null);
  const [passage, setPassage] = useState(null);
  const engines = html`<${Engines} text=${text} wanted=${compared} />`;
  if (!analysis.engine) {
    const unread = analysis.language ? languageName(analysis.language) : "this text";
    return html`
      <${Card}><${Empty} icon="warning" title="This engine cannot read ${unread}">
        Choose another engine, or compare them all below.
      <//><//>
      ${engines}`;
  }
  // While a new text is being read, the offsets at hand are still the last one's.
  const evidence = (!stale && analysis.evidence) || [];
  const labels = [...new Set(evidence.map(({ emotion }) => emotion))];
  const chosen = labels.includes(only) ? only : null;
  function showFirst({ label }) {
    const first = evidence.find(({ emotion }) => emotion === label);
    setOnly(label);
    if (first) setPassage([first.start, first.end]);
  }
  const pies = Object.entries(PIES).filter(([name]) => charts[name]);
  return html`
    <div class="cards">
      <${Card}><${Verdict} analysis=${analysis} /><//>
      <${Card} span=${charts.arc ? 6 : 12} title="Evidence"
        about=${labels.length ? "The words that drove the result." : "No word stood out."}>
        ${labels.length > 0 && html`
          <${LabelChips} name="Mark only" labels=${labels} chosen=${chosen}
            onPick=${(label) => setOnly(label === chosen ? null : label)} />`}
        <${Marked} text=${text} passage=${passage}
          evidence=${evidence.filter(({ emotion }) => !chosen || emotion === chosen)} />
      <//>
      ${charts.arc && html`
        <${Card} span="6" title="Emotional arc" about="From start to end. Click a part to read it.">
          <${Chart} spec=${charts.arc} onPick=${({ start, end }) => setPassage([start, end])} />
        <//>`}
      ${pies.map(([name, pie]) => html`
        <${Card} key=${name} span=${12 / pies.length} ...${pie}>
          <${Chart} spec=${charts[name]} onPick=${showFirst} />
        <//>`)}
      <${Card} title="Opinions" about="Who feels what about which aspect of what.">
        <${Opinions} opinions=${analysis.opinions} notes=${notes} onPick=${setPassage} />
      <//>
      ${engines}
    </div>`;
}
