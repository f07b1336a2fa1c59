// A collection's page: its heading, jobs, tabs and filters, around one view.
import { addressOf } from "../lib/address.js";
import { collectionPath, withQuery } from "../lib/api.js";
import { recall, remember } from "../lib/remembered.js";
import { useCounter, useInterval, useRequest } from "../lib/requests.js";
import { OWN_ZONE, isZone } from "../lib/time.js";
import { html, useLayoutEffect, useRef } from "../lib/ui.js";
import { loadCharts } from "../parts/chart.js";
import { Job, isRunning } from "../parts/jobs.js";
import { Card, Heading } from "../parts/layout.js";
import { Lazy } from "../parts/lazy.js";
import { Answered, Empty, Missing } from "../parts/states.js";
import { AddPosts, Delete, Export } from "./actions.js";
import { Drawer } from "./drawer.js";
import { Invented, factsOf, labellingOf } from "./facts.js";
import { FilterBar } from "./filters.js";
import { Scope, useLive, useScope } from "./scope.js";
import { TABS, homeOf } from "./tabs.js";
import { filtersIn } from "./where.js";

const POLL_MS = 500;
// Summaries compete with a running job for the server, so they follow it less closely.
const REDRAW_MS = 3000;

function Jobs() {
  const { info, reads, reread } = useScope();
  const [polls, poll] = useCounter();
  const path = withQuery("/v1/jobs", { collection: info.name });
  const { answer, error } = useRequest(path, { revision: reads + polls });
  const jobs = answer?.jobs ?? [];
  const running = jobs.filter(isRunning).length;
  const ended = answer && jobs.length - running;
  useInterval(poll, error ? REDRAW_MS : running && POLL_MS);
  useInterval(reread, running && (info.posts ? REDRAW_MS : POLL_MS));
  // A job may have ended since the collection was last read.
  useLayoutEffect(() => void (ended && reread()), [ended]);

  const dismissed = JSON.parse(recall("dismissed jobs") ?? "[]");
  function dismiss({ id }) {
    remember("dismissed jobs", JSON.stringify([id, ...dismissed].slice(0, 200)));
    poll();
  }
  return jobs
    .filter(({ id }) => !dismissed.includes(id))
    .map((job) => html`<${Job} key=${job.id} job=${job} onChange=${poll} onDismiss=${() => dismiss(job)} />`);
}

function Tabs({ current }) {
  const { info, where, query } = useScope();
  const bar = useRef();
  useLayoutEffect(() => {
    const { offsetLeft, offsetWidth } = bar.current.querySelector("[aria-current]");
    bar.current.scrollLeft = offsetLeft - (bar.current.offsetWidth - offsetWidth) / 2;
  }, [current]);
  // The person who was looked at must not be the only one among the friends.
  const carried = (tab) => ({ ...where, zone: query.zone, ...(tab === "friends" && { author: null }) });
  return html`
    <nav class="tabs" aria-label="Views" ref=${bar}>
      ${[...TABS].map(([tab, { name }]) => html`
        <a href=${addressOf(["c", info.name, tab], carried(tab))}
          aria-current=${tab === current ? "page" : null}>${name}</a>`)}
    </nav>`;
}

function Waiting() {
  useLive();
  return html`
    <${Card}><${Empty} icon="collection" title="No posts yet">
      They show here as they arrive. Use “Add posts” to upload a table or collect from a network.
    <//><//>`;
}

function Frame({ tab }) {
  const { info, zone, query } = useScope();
  const { name, load, whenEmpty } = TABS.get(tab);
  return html`
    <${Heading} title=${info.name} tab="${name} · ${info.name}" badge=${html`<${Invented} info=${info} />`}
      about=${factsOf(info, zone)}>
      <${AddPosts} />${info.posts > 0 && html`<${Export} />`}<${Delete} />
    <//>
    <${Jobs} />
    <${Tabs} current=${tab} />
    ${info.posts > 0 && html`<${FilterBar} />`}
    ${info.posts > 0 || whenEmpty ? html`<${Lazy} load=${load} />` : html`<${Waiting} />`}
    ${query.posts && html`<${Drawer} />`}`;
}

export default function CollectionPage({ name, tab, query }) {
  const [reads, reread] = useCounter();
  const [edits, countEdit] = useCounter();
  const request = useRequest(collectionPath(name), { revision: reads });
  if (TABS.get(tab)?.drawsCharts) loadCharts();
  if (request.error?.status === 404) {
    return html`<${Missing} title="No such collection">${request.error.message}<//>`;
  }
  const scopeOf = (info) => ({
    info,
    ...labellingOf(info),
    query,
    where: filtersIn(query),
    zone: query.zone && isZone(query.zone) ? query.zone : OWN_ZONE,
    reads,
    reread,
    revision: [info.latest, info.posts, edits].join(),
    noteEdit: () => (countEdit(), reread()),
  });
  return html`
    <${Answered} request=${request}>${(info) => html`
      <${Scope.Provider} value=${scopeOf(info)}><${Frame} tab=${TABS.has(tab) ? tab : homeOf(info)} /><//>`}
    <//>`;
}
