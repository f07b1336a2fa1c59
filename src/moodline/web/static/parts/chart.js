// A Vega-Lite chart. The script that draws it is the one that reports use.
import { useLatest } from "../lib/requests.js";
import { html, useLayoutEffect, useMemo, useRef, useState } from "../lib/ui.js";
import { Failure } from "./states.js";

let loaded;

const script = (path) =>
  new Promise((onload, onerror) => {
    const element = document.createElement("script");
    const src = import.meta.resolve(path);
    document.head.append(Object.assign(element, { src, async: false, onload, onerror }));
  });

/** Vega is large, so it loads beside a page's data and only on the pages that draw. */
export function loadCharts() {
  loaded ??= Promise.all(["../charts/vega.js", "../charts/chart.js"].map(script)).then(
    () => true,
    () => (loaded = undefined),
  );
  return loaded;
}

export function Chart({ spec, onPick }) {
  const frame = useRef();
  const picked = useLatest(onPick);
  const shown = useRef();
  const [drawn, setDrawn] = useState({});
  const content = useMemo(() => JSON.stringify(spec), [spec]);

  useLayoutEffect(() => {
    let wanted = true;
    // The new chart is drawn unseen and then swapped in, so that a live one does not flicker.
    const element = Object.assign(document.createElement("div"), { className: "drawing" });
    async function draw() {
      if (!(await loadCharts())) throw new Error("its script did not load");
      if (!wanted) return;
      frame.current.append(element);
      const options = { onPick: (datum) => picked.current(datum), previous: shown.current?.view };
      const view = await moodlineChart.draw(element, spec, options);
      const discard = () => (view.finalize(), element.remove());
      if (!wanted) return discard();
      shown.current?.discard();
      shown.current = { view, discard };
      element.classList.remove("drawing");
      setDrawn({ content });
    }
    draw().catch(({ message }) => {
      element.remove();
      setDrawn({ content, error: new Error(`The chart could not be drawn (${message}). Reload the page.`) });
    });
    return () => (wanted = false);
  }, [content]);
  useLayoutEffect(() => () => shown.current?.discard(), []);

  const height = drawn.content || typeof spec.height !== "number" ? null : `${spec.height + 50}px`;
  return html`
    <${Failure} error=${drawn.error} />
    <div class="plot" ref=${frame} style=${{ minHeight: height }} aria-busy=${drawn.content !== content} />`;
}
