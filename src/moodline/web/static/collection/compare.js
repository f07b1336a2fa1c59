// Two periods or two groups, side by side.
import { amend } from "../lib/address.js";
import { collectionPath } from "../lib/api.js";
import { capitalised, counted, percent, signed } from "../lib/format.js";
import { useRequest } from "../lib/requests.js";
import { DAY_MS, MINUTE_MS, fromInput, isTime, toInput } from "../lib/time.js";
import { html } from "../lib/ui.js";
import { Input, Select } from "../parts/fields.js";
import { Card, Table } from "../parts/layout.js";
import { Label } from "../parts/mood.js";
import { Answered, Empty } from "../parts/states.js";
import { ViewChart, usePick, useScope, useView } from "./scope.js";
import { asJson, narrowed } from "./where.js";

const SIDES = ["first", "second"];
const UNCHOSEN = Object.fromEntries(
  SIDES.flatMap((side) => [side, `${side}_since`, `${side}_until`]).map((name) => [name, null]),
);

const groupingsOf = (info) => [
  ...(info.first ? [["period", "Period"]] : []),
  ...info.fields.map((name) => [`fields.${name}`, name]),
  ...(info.has_places ? [["place", "Place"]] : []),
  ...(info.has_authors ? [["author", "Author"]] : []),
  ["language", "Language"],
];

/** The chosen periods. At first they are the two halves of the time in scope. */
function periodSides({ info, where, query, zone }) {
  const start = Date.parse(isTime(where.since) ? where.since : info.first);
  const end = Date.parse(isTime(where.until) ? where.until : info.last);
  const byDays = end - start > 4 * DAY_MS;
  const edges = [start, (start + end) / 2, end + (byDays ? DAY_MS : MINUTE_MS)].map((time) =>
    fromInput(byDays ? `${toInput(time, zone).slice(0, 10)}T00:00` : toInput(time, zone), zone),
  );
  return SIDES.map((side, at) => ({
    name: `${capitalised(side)} period`,
    filter: { since: query[`${side}_since`] ?? edges[at], until: query[`${side}_until`] ?? edges[at + 1] },
  }));
}

/** The chosen groups. At first they are the two largest. */
function groupSides({ query }, by, values) {
  const column = by.match(/^fields\.(.*)/s)?.[1];
  return SIDES.map((side, at) => query[side] ?? values[at]).map(
    (name) => name && { name, filter: column ? { fields: { [column]: name } } : { [by]: name } },
  );
}

function PeriodFields({ side, name, filter }) {
  const { zone } = useScope();
  const input = (edge, label) => html`
    <${Input} key=${toInput(filter[edge], zone)} label="${name}: ${label}" type="datetime-local" grow
      defaultValue=${toInput(filter[edge], zone)} name="${side}_${edge}" required />`;
  return [input("since", "from"), input("until", "before")];
}

function Differences({ data, sides }) {
  const { field } = useScope();
  const pick = usePick();
  const differences = field === "emotion" ? data.emotions : data.sentiments;
  const difference = ({ value, low, high }, scale, digits) => html`
    <td class="number ${low > 0 || high < 0 ? "clear" : "muted"}">
      ${low > 0 || high < 0 ? "* " : ""}${signed(value * scale, digits)}
      <div class="note">${signed(low * scale, digits)} to ${signed(high * scale, digits)}</div>
    </td>`;
  const share = (label) => (side, at) => {
    const { name, filter } = sides[at];
    const open = () => pick({ filter: { ...filter, [field]: label }, title: `${name}: ${label}` });
    const estimate = data[side][`${field}_shares`][label];
    return html`
      <td class="number">
        ${estimate && html`<button class="link" onClick=${open}>${percent(estimate.value)}</button>`}
      </td>`;
  };
  return html`
    <${Table} name="Differences" columns=${[capitalised(field), ...sides.map(({ name }) => `#${name}`), "#Change"]}>
      ${Object.entries(differences).map(([label, estimate]) => html`
        <tr>
          <th scope="row"><${Label} label=${label} /></th>
          ${SIDES.map(share(label))}
          ${difference(estimate, 100, 1)}
        </tr>`)}
      ${data.valence && html`
        <tr>
          <th scope="row">Valence</th>
          ${SIDES.map((side) => html`<td class="number">${signed(data[side].valence.value)}</td>`)}
          ${difference(data.valence, 1, 2)}
        </tr>`}
    <//>`;
}

function Comparison({ sides, once }) {
  const { info, where, zone, revision } = useScope();
  const [first, second] = sides.map(({ filter }) => asJson({ ...narrowed(where, filter), zone }, info.fields));
  const json = { first, second, names: sides.map(({ name }) => name), once_per_author: Boolean(once) };
  const request = useRequest(`${collectionPath(info.name)}/compare`, { json, revision });
  return html`
    <${Answered} request=${request}>${({ data }) => {
      const empty = sides.find((_, at) => !data[SIDES[at]].posts);
      if (empty) {
        return html`
          <${Card}><${Empty} title="No posts in “${empty.name}”">Choose another, or widen the filters.<//><//>`;
      }
      const sizes = SIDES.map((side, at) => `${sides[at].name}: ${counted(data[side].posts, "post")}`);
      return html`
        <div class="cards">
          <${Card} span="6" title="Side by side" about="${sizes.join(". ")}.">
            <${ViewChart} request=${request} name="comparison" />
          <//>
          <${Card} span="6" title="Differences"
            about="Second minus first, in points. A star means that the 95% interval leaves out zero.">
            <${Differences} data=${data} sides=${sides} />
          <//>
        </div>`;
    }}<//>`;
}

export default function Compare() {
  const scope = useScope();
  const { info, query, zone } = scope;
  const groupings = groupingsOf(info);
  const [by, words] = groupings.find(([name]) => name === query.by) ?? groupings[0];
  const periods = by === "period";
  const groups = useView(periods ? null : "groups", { by, once_per_author: query.once, limit: 15 });
  const values = (!groups.loading && groups.answer?.data.groups.map(({ value }) => value)) || [];
  const sides = periods ? periodSides(scope) : groupSides(scope, by, values);
  function apply(event) {
    event.preventDefault();
    const typed = [...new FormData(event.target)];
    amend(Object.fromEntries(typed.map(([name, value]) => [name, periods ? fromInput(value, zone) : value])));
  }
  return html`
    <${Card}>
      <div class="row fields spread">
        <${Select} label="Compare by" inline options=${groupings} value=${by}
          onPick=${(by) => amend({ by, ...UNCHOSEN })} />
        ${info.has_authors && html`
          <label class="check">
            <input type="checkbox" checked=${Boolean(query.once)}
              onChange=${({ target }) => amend({ once: target.checked || null })} />
            Count each author once
          </label>`}
      </div>
      <form class="row fields" onSubmit=${apply}>
        ${SIDES.map((side, at) => periods
          ? html`<${PeriodFields} side=${side} ...${sides[at]} />`
          : html`
            <${Input} key="${side} ${sides[at]?.name}" label="${capitalised(side)} group" name=${side} grow required
              suggestions=${values} defaultValue=${sides[at]?.name} />`)}
        <button class="button">Compare</button>
      </form>
    <//>
    ${sides.every(Boolean) ? html`<${Comparison} sides=${sides} once=${query.once} />`
      : groups.answer && !groups.loading && html`
        <${Card}><${Empty} title="There are not two groups">Compare by something else, or widen the filters.<//><//>`}
    ${!periods && html`
      <${Card} title="The largest groups" about="By ${words}."><${ViewChart} request=${groups} name="groups" /><//>`}`;
}
