// What can be done to a collection as a whole.
import { go } from "../lib/address.js";
import { call, collectionPath } from "../lib/api.js";
import { counted } from "../lib/format.js";
import { html, useState } from "../lib/ui.js";
import { Confirmed, DialogButton } from "../parts/dialog.js";
import { Choice } from "../parts/fields.js";
import { Icon } from "../parts/icon.js";
import { routeOf, useScope } from "./scope.js";
import { CollectForm, UploadForm } from "./sources.js";
import { conditionsOf } from "./where.js";

const SOURCES = [[UploadForm, "Upload a table"], [CollectForm, "From a network"]];
const FORMATS = { csv: "CSV", xlsx: "Excel", jsonl: "JSON lines", parquet: "Parquet", emotionml: "EmotionML" };

export const Download = ({ href, children }) =>
  html`<a class="button" href=${href} download=""><${Icon} name="download" />${children}</a>`;

export function AddPosts() {
  const { info, reread } = useScope();
  const [Form, setForm] = useState(() => UploadForm);
  return html`
    <${DialogButton} label="Add posts" icon="plus">${(close) => html`
      <${Choice} name="Source" options=${SOURCES} value=${Form} onPick=${(form) => setForm(() => form)} />
      <${Form} into=${info.name} onDone=${() => (close(), reread())} />`}
    <//>`;
}

export function Export() {
  const scope = useScope();
  const conditions = conditionsOf(scope.where, scope.zone).map(({ words }) => words);
  return html`
    <${DialogButton} label="Export" icon="download">${() => html`
      <p class="muted">
        ${conditions.length ? `Only the posts that match: ${conditions.join("; ")}.` : "All of the collection’s posts."}
      </p>
      <h3>The charts, as one page that needs no server</h3>
      <div><${Download} href=${routeOf(scope, "report")}>Report<//></div>
      <h3>The posts, with their analyses</h3>
      <div class="row">
        ${Object.entries(FORMATS).map(([format, words]) => html`
          <${Download} href=${routeOf(scope, "export", { format })}>${words}<//>`)}
      </div>`}
    <//>`;
}

export function Delete() {
  const { name, posts } = useScope().info;
  const remove = () => call(collectionPath(name), { method: "DELETE" }).then(() => go([]));
  return html`
    <${Confirmed} label="Delete" title="Delete “${name}”?" act=${remove}>
      Its ${counted(posts, "post")} and any corrections will be deleted. This cannot be undone.
    <//>`;
}
