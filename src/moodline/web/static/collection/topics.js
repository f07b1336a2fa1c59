// What each emotion is about: its distinctive words, and the things that its posts judge.
import { capitalised, counted, number } from "../lib/format.js";
import { tint } from "../lib/palette.js";
import { html } from "../lib/ui.js";
import { Card } from "../parts/layout.js";
import { Label } from "../parts/mood.js";
import { Answered, Failure } from "../parts/states.js";
import { NothingFound, usePick, useScope, useView } from "./scope.js";

const PARTS = { words: "Distinctive words", entities: "Entities", aspects: "Aspects" };

function Topic({ topic }) {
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
    <//>`;
}

export function Topics() {
  const words = useView("topics");
  // Parsing for entities and aspects is far slower, so the words are shown first.
  const parsed = useView(words.answer && !words.loading ? "topics" : null, { opinions: true });
  const whole = !parsed.loading && parsed.answer;
  return html`
    <${Answered} request=${words}>${(first) => {
      const { topics, opinions } = (whole || first).data;
      if (!topics.length) return html`<${Card}><${NothingFound}>No post here has an emotion.<//><//>`;
      return html`
        <p class="note" role="status">
          The words that each emotion’s posts use more than the others do, with how many use them.
          ${parsed.loading && " Looking for entities and aspects…"}
          ${whole && !opinions && html` For entities and aspects, install <code>moodline[rules]</code>.`}
        </p>
        <${Failure} error=${parsed.error} />
        <div class="cards">${topics.map((topic) => html`<${Topic} key=${topic.label} topic=${topic} />`)}</div>`;
    }}<//>`;
}
