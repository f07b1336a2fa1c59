// What is said about a collection wherever it is named.
import { counted } from "../lib/format.js";
import { writtenSpan } from "../lib/time.js";
import { html } from "../lib/ui.js";

export const factsOf = ({ posts, first, last }, zone) =>
  [counted(posts, "post"), first && writtenSpan(first, last, zone)].filter(Boolean).join(" · ");

export const Invented = ({ info }) =>
  info.invented && html`<span class="badge" title="These posts were made up, for the demo">Invented</span>`;

/** A tally's posts by emotion, or by sentiment if its engine gives no emotions. */
export const amountsOf = ({ emotions, sentiments }) =>
  Object.keys(emotions).length ? emotions : sentiments;

/** The field that a collection's posts are labelled in, and its labels. */
export function labellingOf({ labels, posts }) {
  return labels.length || !posts
    ? { field: "emotion", labels: [...new Set([...labels, "neutral"])] }
    : { field: "sentiment", labels: SENTIMENTS };
}

export const SENTIMENTS = ["negative", "neutral", "positive"];
