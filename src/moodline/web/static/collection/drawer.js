// The posts behind whatever was clicked, with their distribution.
import { amend, parseQuery } from "../lib/address.js";
import { number, percent } from "../lib/format.js";
import { html, useState } from "../lib/ui.js";
import { Dialog } from "../parts/dialog.js";
import { Icon } from "../parts/icon.js";
import { Bar, Label } from "../parts/mood.js";
import { Answered } from "../parts/states.js";
import { Download } from "./actions.js";
import { amountsOf } from "./facts.js";
import { PostList } from "./posts.js";
import { Narrowed, Scope, routeOf, useScope, useView } from "./scope.js";
import { NO_FILTERS, filtersIn } from "./where.js";

const CLOSED = { posts: null, behind: null };

/** Closing undoes the click that opened it, and leaves no dead step for the Back button. */
const close = () => (history.state === "picked" ? history.back() : amend(CLOSED, { replace: true }));

const Distribution = ({ chosen, onPick }) => html`
  <${Answered} request=${useView("distribution")}>${({ data }) => html`
    <div class="shares" role="group" aria-label="Distribution">
      ${Object.entries(amountsOf(data)).map(([label, posts]) => html`
        <button aria-pressed=${label === chosen} disabled=${!posts}
          onClick=${() => onPick(label === chosen ? null : label)}>
          <${Label} label=${label} />
          <${Bar} label=${label} share=${posts / (data.posts || 1)} />
          <span class="number">${percent(posts / (data.posts || 1))}</span>
          <span class="number muted">${number(posts)}</span>
        </button>`)}
    </div>`}
  <//>`;

function Selection() {
  const scope = useScope();
  const { where, field } = scope;
  const [label, setLabel] = useState(null);
  const chosen = label ? { [field]: label } : {};
  return html`
    ${!where[field] && html`<${Distribution} chosen=${label} onPick=${setLabel} />`}
    <div class="row">
      <button class="button" onClick=${() => amend({ ...NO_FILTERS, ...where, ...chosen, ...CLOSED, at: null })}>
        <${Icon} name="filter" />Filter to these
      </button>
      <${Download} href=${routeOf(scope, "export", { ...chosen, format: "csv" })}>CSV<//>
    </div>
    <${Narrowed} filter=${chosen}><${PostList} size=${20} order="strongest" /><//>`;
}

export function Drawer() {
  const scope = useScope();
  const { posts: title, behind } = scope.query;
  return html`
    <${Dialog} kind="drawer" title=${title} onClose=${close}>
      <${Scope.Provider} value=${{ ...scope, where: filtersIn(parseQuery(behind)) }}><${Selection} key=${behind} /><//>
    <//>`;
}
