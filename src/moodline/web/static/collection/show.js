// A show or event, live or replayed, with the moments where an emotion jumps.
import { capitalised, counted, percent } from "../lib/format.js";
import { tint } from "../lib/palette.js";
import { MINUTE_MS, written, writtenSpan } from "../lib/time.js";
import { html } from "../lib/ui.js";
import { Connection } from "../parts/gauge.js";
import { Card } from "../parts/layout.js";
import { Tag } from "../parts/mood.js";
import { Answered, Empty } from "../parts/states.js";
import { Player, useBucket } from "./player.js";
import { PostList } from "./posts.js";
import { Narrowed, StepSelect, Undated, ViewChart, useLive, usePick, useScope, useView } from "./scope.js";

// A show with no post for this long is over, and is not called live.
const QUIET_MS = 10 * MINUTE_MS;

function Moment({ moment, place }) {
  const { label, since, until, posts, share, usual, words, top_posts, filter } = moment;
  const span = writtenSpan(since, until, useScope().zone, "moment");
  const pick = usePick();
  const title = `${capitalised(label)}, ${span}`;
  return html`
    <li class="moment stack tight" style=${tint(label)}>
      <h3 class="row"><span class="place">${place}</span><${Tag} label=${label} />${span}</h3>
      <p>
        <b>${percent(share)}</b> of posts, against the usual ${percent(usual)}.${" "}
        <button class="link" onClick=${() => pick({ filter, title })}>${counted(posts, "post")}</button>
      </p>
      <div class="row chips">
        ${words.map((search) => html`
          <button class="chip term"
            onClick=${() => pick({ filter: { ...filter, search }, title: `${title}: “${search}”` })}>
            <bdi>${search}</bdi>
          </button>`)}
      </div>
      ${top_posts.map(({ text }) => html`<blockquote class="prose" dir="auto">${text}</blockquote>`)}
    </li>`;
}

const Moments = ({ moments }) =>
  moments.length
    ? html`
      <ol class="moments">${moments.map((moment, at) => html`<${Moment} moment=${moment} place=${at + 1} />`)}</ol>`
    : html`<${Empty} icon="show" title="No moment stands out">
        Nothing rose by more than chance allows for this many posts. A different step may find slower or quicker jumps.
      <//>`;

function Stage({ whole, step, player, connected }) {
  const replayed = useView(player.bucket ? "moments" : null, { step });
  const { last } = useScope().info;
  const isOn = !player.bucket && Date.now() - Date.parse(last) < QUIET_MS;
  const request = player.bucket ? { ...replayed, answer: replayed.answer ?? whole.answer } : whole;
  return html`
    <div class="cards ragged">
      <${Card} title="As it happened" about="Numbers mark the moments where an emotion jumps."
        tools=${html`
          <div class="row">${isOn && html`<${Connection} connected=${connected} />`}<${StepSelect} /></div>`}>
        <${Player} ...${player} verb="Replay" busy=${request.loading} />
        <${ViewChart} request=${request} name="timeline" />
      <//>
      <${Card} span="7" title="Moments"
        about="Jumps too large to be chance, allowing for how many people were posting.">
        <${Answered} request=${request}>${({ data }) => html`<${Moments} moments=${data.moments} />`}<//>
      <//>
      <${Card} span="5" name="Posts"><${PostList} size=${8} /><//>
    </div>`;
}

export default function Show() {
  const { info, query, zone } = useScope();
  const connected = useLive();
  const whole = useView(info.first && "moments", { step: query.step });
  // A replay keeps the whole show's step, and finds moments only in what had been posted by then.
  const step = whole.answer?.data.step;
  const timeline = useView(step ? "timeline" : null, { step });
  const buckets = timeline.answer?.data.buckets ?? [];
  const bucket = useBucket(buckets);
  if (!info.first) return html`<${Card}><${Undated} /><//>`;
  const words = bucket ? `Up to ${written(bucket.until, zone)}` : "Up to now";
  return html`
    <${Narrowed} filter=${{ until: bucket?.until }}>
      <${Stage} whole=${whole} step=${step} player=${{ buckets, bucket, words }} connected=${connected} />
    <//>`;
}
