// The search and filters above every view. They live in the address.
import { amend } from "../lib/address.js";
import { capitalised } from "../lib/format.js";
import { MINUTE_MS, fromInput, isoOf, toInput } from "../lib/time.js";
import { html, useLayoutEffect, useState } from "../lib/ui.js";
import { DialogButton } from "../parts/dialog.js";
import { Input, Select, ZoneSelect } from "../parts/fields.js";
import { Icon } from "../parts/icon.js";
import { SENTIMENTS } from "./facts.js";
import { useScope, useView } from "./scope.js";
import { NO_FILTERS, conditionsOf } from "./where.js";

const PERIODS = { "Last hour": 1, "Last day": 24, "Last 7 days": 168, "Last 30 days": 720, "Last 90 days": 2160 };

const optionsOf = (any, labels) => [["", any], ...labels.map((label) => [label, capitalised(label)])];

/** Periods end at the newest post, so that they suit an old collection too. */
function Period() {
  const { info, where } = useScope();
  const starts = Object.entries(PERIODS)
    .map(([words, hours]) => [isoOf(Date.parse(info.last) - hours * 60 * MINUTE_MS), words])
    .filter(([start]) => Date.parse(start) > Date.parse(info.first));
  const options = [["", "All time"], ...starts];
  const listed = !where.until && options.some(([start]) => start === (where.since ?? ""));
  return html`
    <${Select} label="Period" unseen value=${listed ? where.since ?? "" : "chosen"}
      options=${listed ? options : [...options, ["chosen", "Chosen period"]]}
      onPick=${(since) => amend({ since, until: null, at: null })} />`;
}

/** An input that suggests the commonest values in the whole collection. */
function ValueInput({ by, ...input }) {
  const { answer } = useView("groups", { ...NO_FILTERS, by, limit: 100 });
  const values = answer?.data.groups.map(({ value }) => value) ?? [];
  return html`<${Input} grow suggestions=${values} ...${input} />`;
}

function MoreFilters({ onDone }) {
  const { info, where, zone, query, field } = useScope();
  const [column, setColumn] = useState(info.fields[0]);
  function apply(event) {
    event.preventDefault();
    const { value, since, until, ...given } = Object.fromEntries(new FormData(event.target));
    // The inputs hold no seconds, so a time that was left alone is kept as it was.
    const instant = (typed, was) =>
      typed === toInput(was, zone) && given.zone === zone ? was : fromInput(typed, given.zone);
    const others = [where.field ?? []].flat().filter((pair) => !pair.startsWith(`${column}=`));
    amend({
      ...given,
      since: instant(since, where.since),
      until: instant(until, where.until),
      field: value ? [...others, `${column}=${value}`] : where.field,
      zone: given.zone === zone ? query.zone : given.zone,
    });
    onDone();
  }
  return html`
    <form class="stack" onSubmit=${apply}>
      ${info.first && html`
        <div class="row fields">
          <${Input} label="From" name="since" type="datetime-local" grow defaultValue=${toInput(where.since, zone)} />
          <${Input} label="Before" name="until" type="datetime-local" grow defaultValue=${toInput(where.until, zone)} />
          <${ZoneSelect} name="zone" grow initial=${zone} />
        </div>`}
      <div class="row fields">
        ${info.has_authors && html`
          <${ValueInput} label="Author" by="author" name="author" defaultValue=${where.author} />`}
        ${info.has_places && html`<${ValueInput} label="Place" by="place" name="place" defaultValue=${where.place} />`}
        <${ValueInput} label="Language code" by="language" name="language" defaultValue=${where.language} />
        ${field === "emotion" && html`
          <${Select} label="Sentiment" name="sentiment" grow options=${optionsOf("Any", SENTIMENTS)}
            initial=${where.sentiment} />`}
      </div>
      ${column && html`
        <div class="row fields">
          <${Select} label="Column" grow options=${info.fields} value=${column} onPick=${setColumn} />
          <${ValueInput} label="Its value" by="fields.${column}" name="value" />
        </div>`}
      <div><button class="button primary">Apply</button></div>
    </form>`;
}

function Search({ applied = "" }) {
  const [typed, setTyped] = useState(applied);
  useLayoutEffect(() => setTyped(applied), [applied]);
  function edit({ target: { value } }) {
    setTyped(value);
    if (!value) amend({ search: null });
  }
  return html`
    <form class="search grow" role="search"
      onSubmit=${(event) => (event.preventDefault(), amend({ search: typed.trim() }))}>
      <${Icon} name="search" />
      <input type="search" aria-label="Search the posts" placeholder="Search the posts" dir="auto"
        value=${typed} onInput=${edit} />
    </form>`;
}

export function FilterBar() {
  const { info, where, zone, field, labels } = useScope();
  const conditions = conditionsOf(where, zone);
  return html`
    <div class="row filters">
      <${Search} applied=${where.search} />
      ${info.first && html`<${Period} />`}
      <${Select} label=${capitalised(field)} unseen options=${optionsOf(`Any ${field}`, labels)}
        value=${where[field] ?? ""} onPick=${(label) => amend({ [field]: label })} />
      <${DialogButton} label="Filters" icon="filter">${(close) => html`<${MoreFilters} onDone=${close} />`}<//>
    </div>
    ${conditions.length > 0 && html`
      <div class="row chips" role="group" aria-label="Filters in use">
        ${conditions.map(({ words, lifted }) => html`
          <button class="chip" aria-label="Remove the filter ${words}" onClick=${() => amend(lifted)}>
            <bdi>${words}</bdi><${Icon} name="close" />
          </button>`)}
        ${conditions.length > 1 && html`
          <button class="link note" onClick=${() => amend(NO_FILTERS)}>Clear all</button>`}
      </div>`}`;
}
