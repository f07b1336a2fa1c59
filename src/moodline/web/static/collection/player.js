// A slider through a timeline's buckets, with a button that plays them in turn.
import { amend } from "../lib/address.js";
import { useInterval } from "../lib/requests.js";
import { html, useLayoutEffect, useState } from "../lib/ui.js";
import { Icon } from "../parts/icon.js";
import { useScope } from "./scope.js";

const FRAME_MS = 700;

/** The bucket that the address's `at` names. Past the last one, the slider means "everything". */
export function useBucket(buckets) {
  const at = Date.parse(useScope().query.at);
  return buckets.find(({ since, until }) => Date.parse(since) <= at && at < Date.parse(until));
}

/** It waits while the view is `busy`, so that a slow server is never flooded. */
export function Player({ buckets, bucket, verb, words, busy }) {
  const [playing, setPlaying] = useState(false);
  const position = bucket ? buckets.indexOf(bucket) : buckets.length;
  // While the thumb is held, nothing is asked of the server.
  const [held, setHeld] = useState(null);
  useLayoutEffect(() => setHeld(null), [position]);
  function move(to) {
    amend({ at: buckets[to]?.since }, { replace: true });
    if (to >= buckets.length) setPlaying(false);
  }
  const drawing = () => busy || document.querySelector('.plot[aria-busy="true"], dialog[open]');
  useInterval(() => drawing() || move(position + 1), playing && FRAME_MS);
  function toggle() {
    if (!playing && !bucket) move(0);
    setPlaying(!playing);
  }
  return html`
    <div class="row player">
      <button class="button" disabled=${buckets.length < 2} onClick=${toggle}>
        <${Icon} name=${playing ? "pause" : "play"} />${playing ? "Pause" : verb}
      </button>
      <input class="grow" type="range" aria-label="Time" aria-valuetext=${words} max=${buckets.length}
        value=${held ?? position} onInput=${({ target }) => setHeld(target.valueAsNumber)}
        onChange=${({ target }) => move(target.valueAsNumber)} />
      <span class="note">${words}</span>
    </div>`;
}
