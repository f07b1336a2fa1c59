// A room's valence over the last few minutes, as a line.
import { signed } from "../lib/format.js";
import { MINUTE_MS, OWN_ZONE, written } from "../lib/time.js";
import { html } from "../lib/ui.js";

export function Trace({ moods }) {
  const heard = moods.filter(({ valence }) => valence !== null);
  if (heard.length < 2) return null;
  const end = Date.parse(moods.at(-1).time);
  const start = Math.min(Date.parse(heard[0].time), end - MINUTE_MS);
  const points = moods.map(({ time, valence }, at) => {
    if (valence === null) return "";
    const joined = moods[at - 1]?.valence != null;
    return `${joined ? "L" : "M"}${((Date.parse(time) - start) / (end - start)).toFixed(4)} ${-valence}`;
  });
  return html`
    <figure>
      <svg class="trace" viewBox="0 -1 1 2" preserveAspectRatio="none" role="img"
        aria-label="Valence went from ${signed(heard[0].valence)} to ${signed(heard.at(-1).valence)}">
        <line x2="1" /><path d=${points.join("")} />
      </svg>
      <figcaption class="row spread note">
        <span>Valence since ${written(start, OWN_ZONE, "clock")}</span><span>Now</span>
      </figcaption>
    </figure>`;
}
