// The first page: the collections, and a way in to each application.
import { addressOf } from "../lib/address.js";
import { collectionPath } from "../lib/api.js";
import { learnPalette } from "../lib/palette.js";
import { useRequest } from "../lib/requests.js";
import { OWN_ZONE } from "../lib/time.js";
import { html } from "../lib/ui.js";
import { Invented, amountsOf, factsOf } from "../collection/facts.js";
import { homeOf } from "../collection/tabs.js";
import { Icon } from "../parts/icon.js";
import { Card, Heading } from "../parts/layout.js";
import { Label, Strip } from "../parts/mood.js";
import { Answered, Empty } from "../parts/states.js";

// Beyond these, a tile shows no mood: each costs a summary.
const WITH_MOOD = 12;

// An application opens on a collection of its `kind`, or else on one that has what it `needs`.
const APPLICATIONS = [
  { icon: "text", name: "Text and documents", href: "#/text",
    about: "Paste a text or drop a document. See its emotions, the words behind them and its arc." },
  { icon: "collection", name: "A collection", tab: "overview", kind: "posts", needs: "posts",
    about: "How a table or a search feels, how that moves, and what each emotion is about." },
  { icon: "person", name: "One person", tab: "person", kind: "person", needs: "has_authors",
    about: "Someone’s mood swings and weekly rhythm, and their friends against their own usual." },
  { icon: "map", name: "Map", tab: "map", needs: "has_places",
    about: "A circle a city, coloured by its leading emotion, for any stretch of time." },
  { icon: "live", name: "Live audience", href: "#/rooms",
    about: "People join by a QR code and type. A gauge follows the room as you speak." },
  { icon: "forum", name: "Forum tagging", tab: "forum", kind: "forum", from: "forum",
    about: "An emotion is suggested as people write. Their corrections become training data." },
  { icon: "show", name: "A show or event", tab: "show", kind: "show", needs: "first", from: "network",
    about: "Minute by minute, live or replayed, with the moments where an emotion jumps." },
];

const newestFirst = (one, other) => Date.parse(other.last ?? other.created) - Date.parse(one.last ?? one.created);

function entrance({ href, tab, kind, needs, from }, collections) {
  const suited =
    collections.find((one) => one.kind === kind) ?? collections.find((one) => one[needs]);
  return href ?? (suited ? addressOf(["c", suited.name, tab]) : addressOf(["new"], { from }));
}

function Tile({ info, withMood }) {
  const asked = withMood && info.posts ? `${collectionPath(info.name)}/distribution` : null;
  const { answer, loading } = useRequest(asked);
  const mood = answer?.data;
  learnPalette(info);
  return html`
    <a class="card stack tile" href=${addressOf(["c", info.name, homeOf(info)])} aria-busy=${loading}>
      <div class="row spread"><h3 dir="auto">${info.name}</h3><${Invented} info=${info} /></div>
      <p class="note">${factsOf(info, OWN_ZONE)}</p>
      ${withMood && html`
        <${Strip} amounts=${mood ? amountsOf(mood) : {}} />
        <p class="note">${mood?.leading ? html`<${Label} label=${mood.leading} /> leads` : "\u00a0"}</p>`}
    </a>`;
}

const Collections = ({ collections }) =>
  collections.length
    ? html`<div class="tiles">
        ${collections.toSorted(newestFirst).map((info, at) => html`
          <${Tile} key=${info.name} info=${info} withMood=${at < WITH_MOOD} />`)}
      </div>`
    : html`<${Card}>
        <${Empty} icon="collection" title="No collections yet"
          action=${html`<a class="button" href="#/new">Upload a table</a>`}>
          Upload a table of posts, or collect some from a network. To look around first, start the
          server with <code>moodline serve --demo</code>.
        <//>
      <//>`;

export default function Home() {
  const request = useRequest("/v1/collections");
  return html`
    <${Heading} title="Collections" about="How people feel in what they write.">
      <a class="button primary" href="#/new"><${Icon} name="plus" />New collection</a>
    <//>
    <${Answered} request=${request}>${({ collections }) => html`
      <h2 class="unseen">Your collections</h2>
      <${Collections} collections=${collections} />
      <h2 class="section">What you can do</h2>
      <div class="tiles">
        ${APPLICATIONS.map((one) => html`
          <a class="card stack" href=${entrance(one, collections)}>
            <h3 class="row"><${Icon} name=${one.icon} />${one.name}</h3>
            <p class="note">${one.about}</p>
          </a>`)}
      </div>`}
    <//>`;
}
