// What every view of a collection shares: the collection, the filter, and the way to its posts.
import { addressOf, amend } from "../lib/address.js";
import { collectionPath, withQuery } from "../lib/api.js";
import { useEvents, useInterval, useRequest } from "../lib/requests.js";
import { createContext, html, useContext, useEffect, useRef, useState } from "../lib/ui.js";
import { Chart } from "../parts/chart.js";
import { Select } from "../parts/fields.js";
import { Answered, Empty } from "../parts/states.js";
import { NO_FILTERS, narrowed } from "./where.js";

const LIVE_MS = 1000;
const STEPS = [
  ["", "Automatic"], ["minute", "Minute"], ["five_minutes", "5 minutes"], ["quarter_hour", "15 minutes"],
  ["hour", "Hour"], ["six_hours", "6 hours"], ["day", "Day"], ["week", "Week"], ["month", "Month"],
  ["year", "Year"],
];

/**
 * `info` is the collection, and `where` the filter. Views ask again when `revision` changes: after
 * `noteEdit()`, or when `reread()` finds that posts have come or gone.
 */
export const Scope = createContext();
export const useScope = () => useContext(Scope);

/** Its children see only those posts that also match `filter`. */
export function Narrowed({ filter, children }) {
  const scope = useScope();
  const value = { ...scope, where: narrowed(scope.where, filter) };
  return html`<${Scope.Provider} value=${value}>${children}<//>`;
}

export const routeOf = ({ info, where, zone }, route, options) =>
  withQuery(`${collectionPath(info.name)}/${route}`, { ...where, zone, ...options });

/** A route's answer for the posts in scope, or none if `route` is null. */
export function useView(route, options) {
  const scope = useScope();
  return useRequest(route && routeOf(scope, route, options), { revision: scope.revision });
}

/** A function that opens the posts behind a part of a view: `{filter, title}`. */
export function usePick() {
  const { where } = useScope();
  return ({ filter, title }) => {
    amend({ posts: title || "Posts", behind: withQuery("", narrowed(where, filter)).slice(1) });
    history.replaceState("picked", "");
  };
}

export function usePersonAddress() {
  const { info, query } = useScope();
  return (author) => addressOf(["c", info.name, "person"], { author, zone: query.zone });
}

/**
 * Keeps the page up with posts as they arrive, and says if it is connected.
 *
 * A hidden tab lets its stream go, since a browser allows a server only six connections.
 */
export function useLive() {
  const { info, reread } = useScope();
  const [hidden, setHidden] = useState(document.hidden);
  const behind = useRef(false);
  const fallBehind = () => void (behind.current = true);
  const path = hidden ? null : `${collectionPath(info.name)}/events`;
  const connected = useEvents(path, { posts: fallBehind, refused: reread });
  // Posts may come while the stream is down.
  useEffect(() => (connected ? fallBehind : undefined), [connected]);
  useInterval(() => {
    setHidden(document.hidden);
    if (!behind.current || !connected) return;
    behind.current = false;
    reread();
  }, LIVE_MS);
  return connected;
}

export function NothingFound({ children }) {
  const filtered = Object.keys(useScope().query).some((name) => name in NO_FILTERS);
  const lift = () => amend({ ...NO_FILTERS, posts: null, behind: null });
  const clear = html`<button class="button" onClick=${lift}>Clear the filters</button>`;
  return filtered
    ? html`<${Empty} title="Nothing matches" action=${clear}>Try fewer words or a longer period.<//>`
    : html`<${Empty} title="Nothing to show">${children ?? "Add posts, and they will show here."}<//>`;
}

/** One of a view's charts, which clicks through to its posts. `children` say why it may be absent. */
export function ViewChart({ request, name, children }) {
  const pick = usePick();
  return html`
    <${Answered} request=${request}>${({ charts }) =>
      charts[name]
        ? html`<${Chart} spec=${charts[name]} onPick=${pick} />`
        : html`<${NothingFound} children=${children} />`}
    <//>`;
}

export const StepSelect = () => html`
  <${Select} label="Step" inline options=${STEPS} value=${useScope().query.step ?? ""}
    onPick=${(step) => amend({ step, at: null })} />`;

export const Undated = () => html`
  <${Empty} icon="show" title="These posts have no times">
    Upload a table with a column of dates, or name that column under “Columns and dates”.
  <//>`;
