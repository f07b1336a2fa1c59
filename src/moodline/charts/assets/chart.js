// Draws moodline's Vega-Lite specs, for the pages and the report. It needs vega.js and chart.css.
//
//   const view = await moodlineChart.draw(element, spec, { onPick(datum) {} });
//   view.finalize();
//
// A map takes `previous`, an earlier map's view, to keep its place, and `land` in place of a request.
"use strict";

globalThis.moodlineChart = (() => {
  const MARKS = '.role-mark[class*="picks"] > *';
  const MAP_SIGNALS = ["frame", "zoom", "pan"];
  const ZOOM = { least: 0.2, most: 400, step: 1.6 };
  const DRAG_PIXELS = 4;
  const here = document.currentScript.src;
  let coastlines;

  function make(tag, className, text = "") {
    return Object.assign(document.createElement(tag), { className, textContent: text });
  }

  const datumOf = (node) => (node.matches?.(MARKS) ? node.__data__.datum : null);

  function loadCoastlines() {
    coastlines ??= fetch(new URL("land.json", here)).then((reply) => reply.json());
    coastlines.catch(() => (coastlines = undefined));
    return coastlines;
  }

  async function draw(element, spec, { onPick, land, previous } = {}) {
    const frame = make("div", "ml-chart");
    const drawing = frame.appendChild(make("div", "ml-drawing"));
    element.replaceChildren(frame);
    const isMap = "projection" in spec;
    const datasets = isMap ? { land: land ?? (await loadCoastlines()) } : {};
    // Vega writes on its data. The interpreter (`ast`) spares the page's policy from eval.
    const own = structuredClone({ ...spec, datasets, width: drawing.clientWidth || 320 });
    await document.fonts.ready; // Vega measures its labels.
    own.config.font = getComputedStyle(frame).fontFamily || "sans-serif";
    for (const param of own.params) {
      if (param.name === "outerWidth") param.value = own.width;
      if (previous && MAP_SIGNALS.includes(param.name)) param.value = previous.signal(param.name);
    }
    const options = { renderer: "svg", ast: true, actions: false, tooltip() {}, hover: false };
    const { view } = await vegaEmbed(drawing, own, { ...options, defaultStyle: false });

    frame.classList.toggle("ml-picking", Boolean(onPick));
    const pick = (datum) => datum.posts !== 0 && onPick?.(datum);
    addTooltips(frame);
    addKeys(frame, spec.description, pick);
    const wasDragged = isMap ? addPanAndZoom(frame, drawing, view) : () => false;
    drawing.addEventListener("click", ({ target }) => {
      if (datumOf(target) && !wasDragged()) pick(datumOf(target));
    });
    followWidth(drawing, view, own.width);
    return view;
  }

  function followWidth(drawing, view, width) {
    const observer = new ResizeObserver(() => {
      if (drawing.clientWidth && drawing.clientWidth !== width) {
        width = drawing.clientWidth;
        requestAnimationFrame(() => view.signal("outerWidth", width).width(width).resize().runAsync());
      }
    });
    observer.observe(drawing);
    const finalize = view.finalize.bind(view);
    view.finalize = () => (observer.disconnect(), finalize());
  }

  function addTooltips(frame) {
    const tip = frame.appendChild(make("div", "ml-tip"));
    const hide = () => (tip.hidden = true);
    function show({ target, clientX, clientY }) {
      const datum = datumOf(target);
      if (!datum) return hide();
      tip.replaceChildren(make("b", "", datum.title), datum.detail);
      tip.hidden = false;
      const [box, mark] = [frame, target].map((node) => node.getBoundingClientRect());
      const x = (clientX ?? mark.left + mark.width / 2) - box.left - tip.offsetWidth / 2;
      const y = (clientY ?? mark.top) - box.top;
      tip.style.left = `${Math.max(0, Math.min(x, box.width - tip.offsetWidth))}px`;
      tip.style.top = `${y > tip.offsetHeight + 12 ? y - tip.offsetHeight - 12 : y + 24}px`;
    }
    hide();
    for (const type of ["pointermove", "focusin"]) frame.addEventListener(type, show);
    for (const type of ["pointerleave", "focusout", "click"]) frame.addEventListener(type, hide);
  }

  // A chart is one tab stop. Arrow keys move among its marks, and Enter picks one.
  function addKeys(frame, description, pick) {
    Object.assign(frame, { tabIndex: 0, role: "group" });
    frame.ariaLabel = `${description}. Arrow keys move among its marks.`;
    frame.addEventListener("keydown", (event) => {
      const marks = [...frame.querySelectorAll(MARKS)];
      const at = marks.indexOf(event.target);
      const moves = { ArrowRight: at + 1, ArrowDown: at + 1, ArrowLeft: at - 1, ArrowUp: at - 1 };
      const next = { ...moves, Home: 0, End: marks.length - 1 }[event.key];
      if (next !== undefined) {
        marks[next]?.setAttribute("tabindex", "-1");
        marks[next]?.focus();
      } else if (at >= 0 && (event.key === "Enter" || event.key === " ")) {
        pick(datumOf(event.target));
      } else return;
      event.preventDefault();
    });
  }

  // The map's spec has the signals `zoom` and `pan`. Returns whether the last press was a drag.
  function addPanAndZoom(frame, drawing, view) {
    let [zoom, pan, moved, waiting] = [view.signal("zoom"), view.signal("pan"), 0, false];
    const pointers = new Map();

    function redraw() {
      if (waiting) return;
      waiting = true;
      requestAnimationFrame(() => {
        waiting = false;
        view.signal("zoom", zoom).signal("pan", pan).runAsync();
      });
    }
    function zoomBy(factor, about = [0, 0]) {
      const next = Math.min(ZOOM.most, Math.max(ZOOM.least, zoom * factor));
      pan = pan.map((offset, axis) => about[axis] + ((offset - about[axis]) * next) / zoom);
      zoom = next;
      redraw();
    }
    function fromCentre({ clientX, clientY }) {
      const box = drawing.getBoundingClientRect();
      return [clientX - box.left - box.width / 2, clientY - box.top - view.height() / 2];
    }
    function drag(event) {
      const before = pointers.get(event.pointerId);
      if (!before || !event.buttons) return void pointers.delete(event.pointerId);
      const now = fromCentre(event);
      const other = [...pointers.values()].find((pointer) => pointer !== before);
      const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
      pointers.set(event.pointerId, now);
      moved += distance(now, before);
      pan = pan.map((offset, axis) => offset + (now[axis] - before[axis]) / pointers.size);
      const middle = now.map((value, axis) => (value + (other ?? now)[axis]) / 2);
      zoomBy(other ? distance(now, other) / (distance(before, other) || 1) : 1, middle);
    }

    frame.classList.add("ml-map");
    drawing.addEventListener("pointerdown", (event) => {
      pointers.set(event.pointerId, fromCentre(event));
      moved = 0;
    });
    drawing.addEventListener("pointermove", drag);
    for (const type of ["pointerup", "pointercancel", "pointerleave"]) {
      drawing.addEventListener(type, ({ pointerId }) => pointers.delete(pointerId));
    }
    drawing.addEventListener("dblclick", (event) => zoomBy(2, fromCentre(event)));
    // Scrolling down the page must not be caught by the map, so it wants a click or Ctrl first.
    drawing.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !frame.contains(document.activeElement)) return;
      event.preventDefault();
      zoomBy(Math.exp(-Math.max(-60, Math.min(60, event.deltaY)) / 150), fromCentre(event));
    }, { passive: false });
    frame.addEventListener("focusin", ({ target }) => {
      if (!datumOf(target) || !target.matches(":focus-visible")) return;
      const { x, y } = target.__data__;
      if (x > 0 && x < view.width() && y > 0 && y < view.height()) return;
      pan = [pan[0] + view.width() / 2 - x, pan[1] + view.height() / 2 - y];
      redraw();
    });

    const buttons = frame.appendChild(make("div", "ml-zoom"));
    for (const [sign, ariaLabel, onclick] of [
      ["+", "Zoom in", () => zoomBy(ZOOM.step)],
      ["−", "Zoom out", () => zoomBy(1 / ZOOM.step)],
      ["↺", "Reset the map", () => (([zoom, pan] = [1, [0, 0]]), redraw())],
    ]) {
      const button = buttons.appendChild(make("button", "", sign));
      Object.assign(button, { type: "button", title: ariaLabel, ariaLabel, onclick });
    }
    return () => moved > DRAG_PIXELS;
  }

  return { draw };
})();
