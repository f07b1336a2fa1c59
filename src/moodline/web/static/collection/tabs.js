// A collection's views. One that `drawsCharts` starts loading Vega before its data has come.
import { Compare } from "./compare.js";
import { Forum } from "./forum.js";
import { Friends } from "./friends.js";
import { PlacesMap } from "./map.js";
import { Overview } from "./overview.js";
import { Person } from "./person.js";
import { Review } from "./review.js";
import { Show } from "./show.js";
import { Topics } from "./topics.js";

export const TABS = new Map([
  ["overview", { name: "Overview", View: Overview, drawsCharts: true }],
  ["topics", { name: "Topics", View: Topics }],
  ["compare", { name: "Compare", View: Compare, drawsCharts: true }],
  ["person", { name: "Person", View: Person, drawsCharts: true }],
  ["friends", { name: "Friends", View: Friends }],
  ["map", { name: "Map", View: PlacesMap, drawsCharts: true }],
  ["show", { name: "Show", View: Show, drawsCharts: true }],
  ["forum", { name: "Forum", View: Forum, whenEmpty: true }],
  ["review", { name: "Review", View: Review }],
]);

/** The view that a collection opens on. */
export const homeOf = ({ kind }) => (kind === "room" ? "show" : TABS.has(kind) ? kind : "overview");
