// Each account's recent mood, against that account's own usual.
import { amend } from "../lib/address.js";
import { counted, signed } from "../lib/format.js";
import { written } from "../lib/time.js";
import { html } from "../lib/ui.js";
import { Select } from "../parts/fields.js";
import { Card } from "../parts/layout.js";
import { Label, Strip } from "../parts/mood.js";
import { Answered, Empty } from "../parts/states.js";
import { amountsOf } from "./facts.js";
import { Pager, useOffset } from "./posts.js";
import { NothingFound, Undated, usePersonAddress, usePick, useScope, useView } from "./scope.js";

const PAGE = 48;
const DAYS = [1, 3, 7, 14, 30].map((days) => [days, counted(days, "day")]);

/** How far the change's interval is from zero: 0 if chance could explain it. */
const clearness = ({ change }) => (change ? Math.max(0, change.low, -change.high) : 0);

function verdictOf(friend) {
  const { recent, usual, change } = friend;
  if (!recent.posts) return "No recent posts";
  if (!usual.posts) return "No earlier posts";
  if (!change) return "Too few posts to tell";
  if (!clearness(friend)) return "No clear change";
  return `${change.value > 0 ? "↑ Brighter" : "↓ Lower"} than usual`;
}

function Friend({ friend, since }) {
  const { name, recent, usual, change } = friend;
  const pick = usePick();
  const address = usePersonAddress()(name);
  const period = (words, tally, filter) => html`
    <button class="period" disabled=${!tally.posts}
      onClick=${() => pick({ filter: { author: name, ...filter }, title: `${name}: ${words.toLowerCase()}` })}>
      <span class="row spread note">
        <span>${words} · ${counted(tally.posts, "post")}</span>
        ${tally.leading && html`<${Label} label=${tally.leading} />`}
      </span>
      <${Strip} amounts=${amountsOf(tally)} uncertain=${tally.posts < 5} />
    </button>`;
  return html`
    <li class="card stack tight friend">
      <h3><a href=${address}><bdi>${name}</bdi></a></h3>
      <p class="row note">
        <span class=${clearness(friend) ? "badge" : null}>${verdictOf(friend)}</span>
        ${change && html`
          <span title="95%: ${signed(change.low)} to ${signed(change.high)}">valence ${signed(change.value)}</span>`}
      </p>
      ${period("Recent", recent, { since })}
      ${period("Usual", usual, { until: since })}
    </li>`;
}

export default function Friends() {
  const { info, query, zone } = useScope();
  const days = query.days ?? "7";
  const [offset, setOffset] = useOffset(days);
  const request = useView(info.has_authors && info.first ? "friends" : null, { days, offset, limit: PAGE });
  if (!info.has_authors) {
    return html`
      <${Card}><${Empty} icon="person" title="These posts name no authors">
        Collect the accounts that someone follows, or upload a table with a column of authors.
      <//><//>`;
  }
  if (!info.first) return html`<${Card}><${Undated} /><//>`;
  return html`
    <${Answered} request=${request}>${({ data: { total, since, authors } }) =>
      !total ? html`<${Card}><${NothingFound} /><//>` : html`
        <div class="row spread">
          <div class="grow">
            <h2>${counted(total, "account")}</h2>
            <p class="note">
              Each one’s mood since ${written(since, zone, "date")}, against its own usual before then.
            </p>
          </div>
          <${Select} label="Recent" inline options=${DAYS} value=${days} onPick=${(days) => amend({ days })} />
        </div>
        <ul class="tiles">
          ${authors.toSorted((one, other) => clearness(other) - clearness(one)).map((friend) => html`
            <${Friend} key=${friend.name} friend=${friend} since=${since} />`)}
        </ul>
        <${Pager} offset=${offset} size=${PAGE} total=${total} onTurn=${setOffset} />`}
    <//>`;
}
