// The forms that bring posts in. Each adds to the collection `into`, or without that starts one.
import { call, collectionPath, withQuery } from "../lib/api.js";
import { capitalised } from "../lib/format.js";
import { useAction, useRequest } from "../lib/requests.js";
import { html, useState } from "../lib/ui.js";
import { DropArea, EngineSelect, FilePicker, Input, Select, ZoneSelect } from "../parts/fields.js";
import { Answered, Failure } from "../parts/states.js";

const READING = {
  column: "Text column", author_column: "Author column", time_column: "Time column",
  place_column: "Place column", latitude_column: "Latitude column", longitude_column: "Longitude column",
  id_column: "Id column", sheet: "Sheet", encoding: "Encoding",
};
const LABELS = { ...READING, date_order: "Order of dates", time_zone: "Zone of times that name none" };
const DATE_ORDERS = [["", "Work it out"], ["day-first", "Day first"], ["month-first", "Month first"]];

// A kind of collecting: its words in the list, and the label of what the user gives.
const KINDS = {
  user: ["One user’s posts", "User name"],
  following: ["Those whom a user follows", "User name"],
  search: ["A search", "Query"],
  hashtag: ["A hashtag", "Hashtag"],
  near: ["Near a point", "Latitude, longitude, radius in km"],
  live: ["Live, until stopped", "Channel, hashtag or words"],
  cities: ["A list of cities"],
  seeds: ["Posts with emotion words"],
};
const FIRST_TAB = { user: "person", following: "friends", cities: "map", live: "show" };

/** Posts would be mixed, past undoing, into a collection that happens to have a new one's name. */
async function freeName(given) {
  const name = given.trim();
  const { collections } = await call("/v1/collections");
  if (!name || name.includes("/")) throw new Error("Give the collection a name, with no slash in it.");
  if (collections.some((one) => one.name.toLowerCase() === name.toLowerCase())) {
    throw new Error(`There is already a collection named “${name}”. Choose another name, or add posts from its page.`);
  }
  return name;
}

/** The server's advice names its parameters, which here are labelled fields. */
function inFormWords(error) {
  const parameter = /(?<=with )(column|sheet|encoding)\b|(?<= )[a-z]+_[a-z]+\b/g;
  throw new Error(error.message.replace(parameter, (name) => (LABELS[name] ? `“${LABELS[name]}”` : name)));
}

const Naming = (input) => html`
  <div class="row fields">
    <${Input} label="Collection name" name="name" grow required maxlength="100" ...${input} />
    <${EngineSelect} />
  </div>`;

export function UploadForm({ into, onDone }) {
  const [file, setFile] = useState(null);
  const [typed, setTyped] = useState(null);
  const upload = useAction(async ({ name: given, ...options }) => {
    const name = into ?? (await freeName(given));
    const path = withQuery(`${collectionPath(name)}/upload`, { ...options, name: file.name });
    await call(path, { file }).catch(inFormWords);
    onDone(name);
  });
  return html`
    <form class="stack" onSubmit=${upload.submit}>
      <${DropArea} onFile=${setFile}>
        <${FilePicker} class="drop" onFile=${setFile}>
          <b class="prose">${file?.name ?? "Drop a file here, or choose one"}</b>
          <span class="note">CSV, Excel, JSON, Parquet, an X archive or a Zoom chat</span>
        <//>
      <//>
      ${!into && html`
        <${Naming} value=${typed ?? file?.name.replace(/\.[^.]*$/, "").slice(0, 100) ?? ""}
          onInput=${(event) => setTyped(event.target.value)} />`}
      <details ref=${(details) => details && upload.error && (details.open = true)}>
        <summary>Columns and dates</summary>
        <div class="row fields">
          ${Object.entries(READING).map(([name, words]) => html`
            <${Input} label=${words} name=${name} placeholder="Work it out" grow />`)}
          <${Select} label=${LABELS.date_order} name="date_order" options=${DATE_ORDERS} grow />
          <${ZoneSelect} label=${LABELS.time_zone} name="time_zone" grow />
          <label class="check"><input type="checkbox" name="keep_reposts" />Keep reposts (“RT @name:”)</label>
        </div>
      </details>
      <${Failure} error=${upload.error} />
      <div>
        <button class="button primary" disabled=${!file || upload.busy}>
          ${upload.busy ? "Uploading…" : "Upload and analyse"}
        </button>
      </div>
    </form>`;
}

const Cities = ({ cities }) => html`
  <fieldset>
    <legend>Cities</legend>
    <div class="columns">
      ${cities.map((city) => html`
        <label class="check"><input type="checkbox" name="cities" value=${city} defaultChecked />${city}</label>`)}
    </div>
  </fieldset>`;

export const networkOptions = (networks) =>
  networks.map(({ name }) => [name, name === "irc" ? "IRC" : capitalised(name)]);

function NetworkForm({ networks, cities, into, onDone }) {
  const [network, setNetwork] = useState(networks.find(({ name }) => name === "bluesky") ?? networks[0]);
  const [wanted, setKind] = useState();
  const [plan, setPlan] = useState(null);
  const kind = network.kinds.includes(wanted) ? wanted : network.kinds[0];
  const [, asked] = KINDS[kind] ?? [kind, "What to collect"];
  const missing = network.missing[kind];
  const start = useAction(async ({ name: given, value = "", limit, engine }, form) => {
    if (kind === "cities") value = new FormData(form).getAll("cities").join();
    if (kind === "cities" && !value) throw new Error("Tick at least one city.");
    const json = { network: network.name, kind, value, engine, limit: Number(limit) || undefined };
    const name = into ?? (await freeName(given));
    // X charges for each post, so its cap and price are shown before anything is fetched.
    if (network.name === "x" && !plan) return setPlan(await call("/v1/networks/plan", { json }));
    await call(`${collectionPath(name)}/collect`, { json });
    onDone(name, FIRST_TAB[kind]);
  });
  return html`
    <form class="stack" onSubmit=${start.submit} onInput=${() => setPlan(null)}>
      <div class="row fields">
        <${Select} label="Network" options=${networkOptions(networks)} value=${network.name}
          onPick=${(name) => setNetwork(networks.find((one) => one.name === name))} />
        <${Select} label="Collect" grow value=${kind} onPick=${setKind}
          options=${network.kinds.map((one) => [one, KINDS[one]?.[0] ?? one])} />
      </div>
      ${missing.length > 0 && html`
        <p class="message">For this, set ${missing.join(" and ")}, and start the server again.</p>`}
      ${kind === "cities" && html`<${Cities} cities=${cities} />`}
      <div class="row fields">
        ${asked && html`<${Input} label=${asked} name="value" grow required=${kind !== "live"} />`}
        <${Input} label="Most posts" name="limit" type="number" min="1" class="short" placeholder="Default" />
      </div>
      ${!into && html`<${Naming} />`}
      ${plan && html`<p class="message" role="status"><b>${plan.about}.</b> ${plan.notes.join(" ")}</p>`}
      <${Failure} error=${start.error} />
      <div>
        <button class="button primary" disabled=${start.busy || missing.length > 0}>
          ${network.name === "x" && !plan ? "See the price" : "Start collecting"}
        </button>
      </div>
    </form>`;
}

export const CollectForm = (props) => html`
  <${Answered} request=${useRequest("/v1/networks")}>
    ${(offered) => html`<${NetworkForm} ...${offered} ...${props} />`}
  <//>`;
