// The map, and its places as a list.
import { counted, number } from "../lib/format.js";
import { DAY_MS, writtenSpan } from "../lib/time.js";
import { html } from "../lib/ui.js";
import { Card } from "../parts/layout.js";
import { Label, Strip } from "../parts/mood.js";
import { Answered, Empty } from "../parts/states.js";
import { amountsOf } from "./facts.js";
import { Player, useBucket } from "./player.js";
import { Narrowed, ViewChart, usePick, useScope, useView } from "./scope.js";

const LISTED = 50;
// The longest stretch, in days, that the slider goes through by each step.
const STEPS = { hour: 2, day: 60, week: 420, month: 3650, year: Infinity };

function stepOf({ info, where }) {
  const days = (Date.parse(where.until ?? info.last) - Date.parse(where.since ?? info.first)) / DAY_MS;
  return Object.keys(STEPS).find((step) => days <= STEPS[step]);
}

function Places({ places, total, unplaced }) {
  const pick = usePick();
  return html`
    <ol class="places">
      ${places.slice(0, LISTED).map((place) => html`
        <li key=${place.name}>
          <button class="period" onClick=${() => pick({ filter: { place: place.name }, title: place.name })}>
            <span class="row spread">
              <span>
                <bdi>${place.name}</bdi>
                <span class="note"> ${number(place.posts)}${place.latitude === null && " · not on the map"}</span>
              </span>
              ${place.leading && html`<span class="note"><${Label} label=${place.leading} /></span>`}
            </span>
            <${Strip} amounts=${amountsOf(place)} uncertain=${place.posts < 5} />
          </button>
        </li>`)}
    </ol>
    <p class="note">
      ${total > LISTED ? `The ${LISTED} largest of ${number(total)} places.` : `${counted(total, "place")}.`}
      ${unplaced > 0 && ` ${counted(unplaced, "post")} with no place.`}
    </p>`;
}

function Located({ player }) {
  const { field } = useScope();
  const request = useView("places");
  return html`
    <div class="cards">
      <${Card} span="8" title="Map"
        about="A circle a city, coloured by its leading ${field}. Click one for its distribution and posts.">
        ${player && html`<${Player} ...${player} verb="Play" busy=${request.loading} />`}
        <${ViewChart} request=${request} name="map">No post in this stretch of time has a known place.<//>
      <//>
      <${Card} span="4" title="Places" about="Most posts first.">
        <${Answered} request=${request}>${({ data }) => html`<${Places} ...${data} />`}<//>
      <//>
    </div>`;
}

export default function PlacesMap() {
  const scope = useScope();
  const { info, zone } = scope;
  const step = stepOf(scope);
  const timeline = useView(info.has_places && info.first ? "timeline" : null, { step });
  const buckets = timeline.answer?.data.buckets ?? [];
  const bucket = useBucket(buckets);
  if (!info.has_places) {
    return html`
      <${Card}><${Empty} icon="map" title="These posts have no places">
        Only X and files carry places. Collect a list of cities from X, or upload a table with a
        column of places, or of latitudes and longitudes.
      <//><//>`;
  }
  const { since, until } = bucket ?? {};
  const style = step === "hour" ? "moment" : "date";
  const words = bucket ? writtenSpan(since, Date.parse(until) - 1, zone, style) : "The whole period";
  return html`
    <${Narrowed} filter=${{ since, until }}><${Located} player=${info.first && { buckets, bucket, words }} /><//>`;
}
