// A room's mood at this moment: the valence gauge, and an icon an emotion.
import { capitalised, counted, percent, signed } from "../lib/format.js";
import { colourOf, iconOf, tint } from "../lib/palette.js";
import { html } from "../lib/ui.js";
import { Bar } from "./mood.js";

const NEUTRAL_WITHIN = 0.2;
const STOPS = ["negative", "neutral", "positive"];

export function Gauge({ valence }) {
  const quiet = valence === null;
  const leaning = STOPS[1 + (Math.abs(valence) > NEUTRAL_WITHIN ? Math.sign(valence) : 0)];
  const words = quiet ? "No voices" : capitalised(leaning);
  return html`
    <div class="gauge ${quiet ? "quiet" : ""}" role="meter" aria-label="Valence" aria-valuemin="-1"
      aria-valuemax="1" aria-valuenow=${valence ?? 0} aria-valuetext="${words} ${quiet ? "" : signed(valence)}">
      <svg viewBox="-110 -106 220 118" aria-hidden="true">
        <linearGradient id="valence-scale">
          ${STOPS.map((label, at) => html`<stop offset=${at / 2} stop-color=${colourOf(label)} />`)}
        </linearGradient>
        <path class="scale" d="M-94 0A94 94 0 0 1 94 0" stroke="url(#valence-scale)" />
        <g class="needle" style=${{ rotate: `${(valence ?? 0) * 90}deg` }}>
          <path d="M0 -86l6 14h-12z" /><circle cy="-94" r="5" />
        </g>
        <text class="reading" y="-24">${quiet ? "–" : signed(valence)}</text>
        <text class="leaning" y="-2">${words}</text>
      </svg>
    </div>`;
}

/** With `onPick`, each icon is a button. */
export function Faces({ mood: { shares, emotion }, chosen, onPick }) {
  const element = onPick ? "button" : "div";
  return html`
    <div class="faces" role="group" aria-label="Emotions">
      ${Object.entries(shares).map(([label, share]) => html`
        <${element} key=${label} class="face ${label === emotion ? "leading" : ""}"
          style=${{ ...tint(label), "--size": Math.sqrt(share) }}
          aria-pressed=${onPick && label === chosen} onClick=${onPick && (() => onPick(label))}>
          <span class="emoji" aria-hidden="true"><span>${iconOf(label)}</span></span>
          <${Bar} label=${label} share=${share} />
          <b>${percent(share)}</b>
          <span class="name">${capitalised(label)}</span>
        <//>`)}
    </div>`;
}

export const windowOf = (seconds) =>
  seconds > 60 && seconds % 60 === 0 ? `${seconds / 60} minutes` : counted(seconds, "second");

export const voicesOf = ({ voices, seconds }) =>
  `${counted(voices, "voice")} in the last ${windowOf(seconds)}`;

export const Connection = ({ connected }) => html`
  <span class="connection ${connected ? "on" : ""}" role="status">${connected ? "Live" : "Connecting…"}</span>`;
