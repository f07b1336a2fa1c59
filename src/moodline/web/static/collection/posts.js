// Posts, and pages of them.
import { call, collectionPath } from "../lib/api.js";
import { counted, number } from "../lib/format.js";
import { useAction } from "../lib/requests.js";
import { written } from "../lib/time.js";
import { html, useRef, useState } from "../lib/ui.js";
import { Select } from "../parts/fields.js";
import { LabelChips, Tag } from "../parts/mood.js";
import { Answered, Failure } from "../parts/states.js";
import { NothingFound, usePersonAddress, useScope, useView } from "./scope.js";

const ORDERS = [["newest", "Newest first"], ["oldest", "Oldest first"], ["strongest", "Strongest first"]];
const SHOWN_CHARACTERS = 600;

function PostText({ text }) {
  const [whole, setWhole] = useState(false);
  const cut = !whole && text.length > SHOWN_CHARACTERS;
  // The cut must not leave half of an emoji's surrogate pair.
  const shown = cut ? `${text.slice(0, SHOWN_CHARACTERS).replace(/[\ud800-\udbff]$/, "")}… ` : text;
  return html`
    <p class="prose" dir="auto">
      ${shown}${cut && html`<button class="link" onClick=${() => setWhole(true)}>Show all</button>`}
    </p>`;
}

/** With `choosing`, the labels are on show from the start, as in the review queue. */
export function Post({ post, choosing = false, onCorrected }) {
  const { info, zone, field, labels, noteEdit } = useScope();
  const personAddress = usePersonAddress();
  const [open, setOpen] = useState(choosing);
  const opener = useRef();
  const correct = useAction(async (label) => {
    const path = `${collectionPath(info.name)}/posts/${post.number}/correction`;
    const corrected = await call(path, { method: "PUT", json: { [field]: label } });
    setOpen(choosing);
    opener.current?.focus();
    (onCorrected ?? noteEdit)(corrected);
  });
  const label = post.emotion ?? post.sentiment;
  const verdict = post.correction
    ? post.correction[`engine_${field}`] === label ? "confirmed" : "corrected"
    : post.surety !== null && `surety ${post.surety.toFixed(1)}`;
  return html`
    <li class="post">
      <${PostText} text=${post.text} />
      <p class="byline note">
        ${post.author && html`<a href=${personAddress(post.author)}><bdi>${post.author}</bdi></a>`}
        ${post.time && html`<time datetime=${post.time}>${written(post.time, zone)}</time>`}
        ${post.place && html`<bdi>${post.place}</bdi>`}
      </p>
      <p class="verdict note">
        ${label ? html`<${Tag} label=${label} />` : "Not analysed"}
        <span>${verdict}</span>
        ${!choosing && html`
          <button class="link" ref=${opener} aria-expanded=${open} onClick=${() => setOpen(!open)}>Change</button>`}
      </p>
      ${open && html`
        <div class="correcting row">
          <${LabelChips} name="The right ${field}" labels=${labels} chosen=${post.correction && label}
            onPick=${correct.run} />
          ${post.correction && html`<button class="link note" onClick=${() => correct.run(null)}>Undo</button>`}
          <${Failure} error=${correct.error} />
        </div>`}
    </li>`;
}

/** An offset that goes back to 0 when the posts in scope, or anything in `others`, change. */
export function useOffset(...others) {
  const selection = JSON.stringify([useScope().where, others]);
  const [state, setState] = useState({});
  return [state.selection === selection ? state.offset : 0, (offset) => setState({ selection, offset })];
}

export function Pager({ offset, size, total, onTurn }) {
  function turn(event, to) {
    event.target.closest(".stack").scrollIntoView({ block: "start" });
    onTurn(to);
  }
  const shown = [offset + 1, offset + size].map((place) => number(Math.min(place, total))).join("–");
  return (total > size || offset > 0) && html`
    <div class="row spread">
      <span class="note">${shown} of ${number(total)}</span>
      <div class="row">
        <button class="button" disabled=${offset === 0} onClick=${(event) => turn(event, offset - size)}>
          Previous
        </button>
        <button class="button" disabled=${offset + size >= total}
          onClick=${(event) => turn(event, offset + size)}>Next</button>
      </div>
    </div>`;
}

/** The posts in scope. `children` say what to do if there are none. */
export function PostList({ size = 10, order: initial = "newest", children }) {
  const [order, setOrder] = useState(initial);
  const [offset, setOffset] = useOffset(order);
  return html`
    <${Answered} request=${useView("posts", { order, offset, limit: size })}>${({ total, posts }) =>
      total === 0 ? html`<${NothingFound} children=${children} />` : html`
        <div class="row spread">
          <b class="total">${counted(total, "post")}</b>
          <${Select} label="Order" unseen options=${ORDERS} value=${order} onPick=${setOrder} />
        </div>
        <ol class="posts">${posts.map((post) => html`<${Post} key=${post.number} post=${post} />`)}</ol>
        <${Pager} offset=${offset} size=${size} total=${total} onTurn=${setOffset} />`}
    <//>`;
}
