// A collection's views. One that `drawsCharts` starts loading Vega before its data has come.

export const TABS = new Map([
  ["overview", { name: "Overview", load: () => import("./overview.js"), drawsCharts: true }],
  ["topics", { name: "Topics", load: () => import("./topics.js") }],
  ["compare", { name: "Compare", load: () => import("./compare.js"), drawsCharts: true }],
  ["person", { name: "Person", load: () => import("./person.js"), drawsCharts: true }],
  ["friends", { name: "Friends", load: () => import("./friends.js") }],
  ["map", { name: "Map", load: () => import("./map.js"), drawsCharts: true }],
  ["show", { name: "Show", load: () => import("./show.js"), drawsCharts: true }],
  ["forum", { name: "Forum", load: () => import("./forum.js"), whenEmpty: true }],
  ["review", { name: "Review", load: () => import("./review.js") }],
]);

/** The view that a collection opens on. */
export const homeOf = ({ kind }) => (kind === "room" ? "show" : TABS.has(kind) ? kind : "overview");
