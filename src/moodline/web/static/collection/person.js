// One person: mood swings, lasting changes, both pies, and their week.
import { amend } from "../lib/address.js";
import { capitalised, counted, percent } from "../lib/format.js";
import { writtenSpan } from "../lib/time.js";
import { html } from "../lib/ui.js";
import { Input, ZoneSelect } from "../parts/fields.js";
import { Card, PIES } from "../parts/layout.js";
import { Tag } from "../parts/mood.js";
import { Answered } from "../parts/states.js";
import { Narrowed, NothingFound, StepSelect, Undated, ViewChart, usePick, useScope, useView } from "./scope.js";
import { NO_FILTERS } from "./where.js";

function Changes({ changes }) {
  const { zone } = useScope();
  const pick = usePick();
  if (!changes.length) return html`<p class="note">No lasting change from this person’s usual mood.</p>`;
  return html`
    <h3>Lasting changes from their own usual</h3>
    <ul class="stack tight" aria-label="Lasting changes">
      ${changes.map(({ label, since, until, before, after, posts, filter }) => {
        const span = writtenSpan(since, Date.parse(until) - 1, zone);
        const moved = after > before ? "Rose" : "Fell";
        const open = () => pick({ filter, title: `${capitalised(label)}, ${span}` });
        return html`
          <li>
            <${Tag} label=${label} />
            <span> ${moved} from ${percent(before)} to <b>${percent(after)}</b> of posts, ${span}. </span>
            <button class="link" onClick=${open}>${counted(posts, "post")}</button>
          </li>`;
      })}
    </ul>
    <p class="note">This describes what was written. It is no diagnosis.</p>`;
}

function Moods() {
  const { info, query, zone, field } = useScope();
  const distribution = useView("distribution");
  const changes = useView(info.first && "changes", { step: query.step });
  const rhythm = useView(info.first && "rhythm");
  const posts = distribution.answer?.data.posts;
  if (posts === 0) return html`<${Card}><${NothingFound} /><//>`;
  const pies = field === "emotion" ? Object.entries(PIES) : [];
  return html`
    <div class="cards">
      <${Card} title="Mood swings"
        about="Each ${field}’s share of ${posts ? counted(posts, "post") : "the posts"}, over time."
        tools=${info.first && html`<${StepSelect} />`}>
        ${info.first ? html`<${ViewChart} request=${changes} name="swings" />` : html`<${Undated} />`}
        ${changes.answer?.charts.swings && html`<${Changes} changes=${changes.answer.data.changes} />`}
      <//>
      ${pies.map(([name, pie]) => html`
        <${Card} span="6" ...${pie}>
          <${ViewChart} request=${distribution} name=${name}>None of these posts has an emotion.<//>
        <//>`)}
      ${info.first && html`
        <${Card} title="By hour and weekday" about="In ${zone} time.">
          <${ViewChart} request=${rhythm} name="rhythm" />
        <//>`}
    </div>`;
}

export default function Person() {
  const { info, where, zone } = useScope();
  const authors = useView(info.has_authors ? "groups" : null, { ...NO_FILTERS, by: "author", limit: 100 });
  const names = authors.answer?.data.groups.map(({ value }) => value) ?? [];
  const author = where.author ?? names[0];
  function choose(event) {
    event.preventDefault();
    amend({ author: event.currentTarget.elements.author.value.trim() });
  }
  const moods = () => html`<${Narrowed} filter=${{ author }}><${Moods} /><//>`;
  return html`
    <${Card}>
      <form class="row fields" onSubmit=${choose}
        onChange=${(event) => event.target.name === "author" && choose(event)}>
        ${info.has_authors
          ? html`
            <${Input} key=${author} label="Person" name="author" grow suggestions=${names} defaultValue=${author} />`
          : html`<p class="grow muted">These posts name no authors, so they are taken as one person’s.</p>`}
        ${info.first && html`<${ZoneSelect} grow value=${zone} onPick=${(zone) => amend({ zone })} />`}
      </form>
    <//>
    ${author || !info.has_authors ? moods() : html`<${Answered} request=${authors}>${moods}<//>`}`;
}
