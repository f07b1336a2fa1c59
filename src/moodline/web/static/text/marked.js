// A text with its evidence marked. Offsets count code points, as Python's do.
import { tint } from "../lib/palette.js";
import { html, useLayoutEffect, useMemo, useRef } from "../lib/ui.js";

/** The characters from `start` to `end`, with those pieces of evidence that reach into them. */
function marked(characters, evidence, start, end) {
  const parts = [];
  let at = start;
  const take = (to) => characters.slice(at, (at = to)).join("");
  for (const { start: from, end: to, emotion, weight } of evidence) {
    if (Math.max(from, at) >= Math.min(to, end)) continue;
    parts.push(take(Math.max(from, at)));
    const title = `${emotion}, weight ${+weight.toFixed(2)}`;
    parts.push(html`<mark style=${tint(emotion)} title=${title}>${take(Math.min(to, end))}</mark>`);
  }
  return [...parts, take(end)];
}

/** `passage`, if there is one, is a start and an end to bring into view. */
export function Marked({ text, evidence, passage }) {
  const characters = useMemo(() => Array.from(text), [text]);
  const pane = useRef();
  // The sort is stable, so a word that drove two emotions shows its weightier one.
  const inOrder = evidence.toSorted((one, other) => one.start - other.start);
  const [start, end] = passage ?? [0, 0];
  useLayoutEffect(() => {
    if (!passage) return;
    pane.current.scrollTop = pane.current.querySelector(".passage").offsetTop - 48;
    pane.current.scrollIntoView({ block: "nearest" });
  }, [passage]);
  return html`
    <div class="reading-pane prose" dir="auto" ref=${pane} role="group"
      aria-label="The text, with its evidence marked" tabindex="0">
      ${marked(characters, inOrder, 0, start)}
      ${passage && html`<span class="passage">${marked(characters, inOrder, start, end)}</span>`}
      ${marked(characters, inOrder, end, characters.length)}
    </div>`;
}
