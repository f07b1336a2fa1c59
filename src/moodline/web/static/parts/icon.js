import { html } from "../lib/ui.js";

// Strokes on a grid of 24.
const PATHS = {
  text: "M6 3h8l4 4v14H6zM14 3v4h4M9 12h6M9 16h6",
  collection: "M4 20V11M9.3 20V4M14.7 20v-7M20 20V8",
  person: "M8 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0M4.5 21a7.5 6 0 0 1 15 0",
  map: "M12 21c-4-4-7-7.5-7-11a7 7 0 0 1 14 0c0 3.5-3 7-7 11M10 10a2 2 0 1 0 4 0a2 2 0 1 0-4 0",
  live: "M3.5 18a9.5 9.5 0 1 1 17 0M12 15l4-6",
  forum: "M4 5h16v11H11l-4 4v-4H4zM8 9h8M8 12.5h5",
  show: "M3 14h4l3-9l4 14l2.5-7H21",
  search: "M4 10.5a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0M15.5 15.5L20 20",
  filter: "M4 7h16M7 12h10M10 17h4",
  upload: "M12 15V4M7.5 8.5L12 4l4.5 4.5M4 15v5h16v-5",
  download: "M12 4v11M7.5 10.5L12 15l4.5-4.5M4 15v5h16v-5",
  plus: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  done: "M5 12.5l4.5 4.5L19 7",
  play: "M7 4.5v15L19 12z",
  pause: "M8.5 5v14M15.5 5v14",
  theme: "M20 14.5A8.5 8.5 0 1 1 9.5 4A7 7 0 0 0 20 14.5",
  warning: "M12 4l9.5 16h-19zM12 10v4.5M12 17.3v.1",
};

export const Icon = ({ name }) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
