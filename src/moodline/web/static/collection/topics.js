// What each emotion is about: its distinctive words, and the things that its posts judge.
import { capitalised, counted, number } from "../lib/format.js";
import { tint } from "../lib/palette.js";
import { html } from "../lib/ui.js";
import { Card } from "../parts/layout.js";
import { Label } from "../parts/mood.js";
import { Answered, Failure } from "../parts/states.js";
import { NothingFound, usePick, useScope, useView } from "./scope.js";

const PARTS = { words: "Distinctive words", entities: "Entities", aspects: "Aspects" };

function Topic({ topic, children }) {
  const { field } = useScope();
  const pick = usePick();
  const { label, posts, sampled } = topic;
  const about = sampled < posts ? "about " : "";
  const parts = Object.entries(PARTS).filter(([part]) => topic[part].length);
  const all = () => pick({ filter: { [field]: label }, title: capitalised(label) });
  return html`
    <${Card} span="6" title=${html`<${Label} label=${label} />`}
      tools=${html`<button class="link note" onClick=${all}>${counted(posts, "post")}</button>`}>
      ${parts.map(([part, heading]) => html`
        <div class="stack tight" key=${part}>
          <h3 class="note">${heading}</h3>
          <div class="row chips">
            ${topic[part].map(({ text, posts, filter }) => html`
              <button class="chip term" style=${tint(label)} aria-label="${text}: ${about}${counted(posts, "post")}"
                onClick=${() => pick({ filter, title: `${capitalised(label)}: “${text}”` })}>
                <bdi>${text}</bdi><span class="muted">${about && "~"}${number(posts)}</span>
              </button>`)}
          </div>
        </div>`)}
      ${!parts.length && html`<p class="muted">No word stands out. That takes more posts, or a wider filter.</p>`}
      ${children}
    <//>`;
}

/** Parsing is far slower than counting words, so each card's turn comes when the one before is whole. */
function InTurn({ topics: [topic, ...later], isDue }) {
  const { field } = useScope();
  const { answer, error, loading } = useView(isDue ? "topics" : null, { opinions: true, [field]: topic.label });
  const parsed = !loading && answer?.data;
  const { entities = [], aspects = [] } = parsed?.topics?.[0] ?? {};
  return html`
    <${Topic} topic=${{ ...topic, entities, aspects }}>
      ${loading && html`<p class="note" role="status">Looking for entities and aspects…</p>`}
      ${parsed && !parsed.opinions && html`
        <p class="note">For entities and aspects, install <code>moodline[rules]</code>.</p>`}
      <${Failure} error=${error} />
    <//>
    ${later.length > 0 && html`<${InTurn} topics=${later} isDue=${parsed?.opinions} />`}`;
}

export default function Topics() {
  const words = useView("topics");
  return html`
    <${Answered} request=${words}>${({ data: { topics } }) =>
      !topics.length ? html`<${Card}><${NothingFound}>No post here has an emotion.<//><//>` : html`
        <p class="note">The words that each emotion’s posts use more than the others do, with how many use them.</p>
        <div class="cards"><${InTurn} topics=${topics} isDue=${!words.loading} /></div>`}
    <//>`;
}
