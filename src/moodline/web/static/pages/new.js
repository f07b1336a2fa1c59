// Starting a collection: from a table, from a network, or empty, as a forum.
import { amend, go } from "../lib/address.js";
import { call } from "../lib/api.js";
import { useAction } from "../lib/requests.js";
import { html } from "../lib/ui.js";
import { CollectForm, UploadForm } from "../collection/sources.js";
import { Choice, Input } from "../parts/fields.js";
import { Card, Heading } from "../parts/layout.js";
import { Failure } from "../parts/states.js";

function ForumForm({ onDone }) {
  const create = useAction(async ({ name }) => {
    const made = await call("/v1/collections", { json: { name: name.trim(), kind: "forum" } });
    onDone(made.name, "forum");
  });
  return html`
    <form class="stack" onSubmit=${create.submit}>
      <p class="muted">An empty collection to write in, with an emotion suggested for each post.</p>
      <${Input} label="Name" name="name" required maxlength="100" />
      <${Failure} error=${create.error} />
      <div><button class="button primary" disabled=${create.busy}>Start the forum</button></div>
    </form>`;
}

const FORMS = { table: UploadForm, network: CollectForm, forum: ForumForm };
const SOURCES = [["table", "Upload a table"], ["network", "From a network"], ["forum", "A forum"]];

export default function NewCollection({ query }) {
  const from = Object.hasOwn(FORMS, query.from) ? query.from : "table";
  return html`
    <div class="narrow stack">
      <${Heading} title="New collection" about="Posts are analysed as they arrive, and kept on this server." />
      <${Card}>
        <${Choice} name="Source" options=${SOURCES} value=${from}
          onPick=${(from) => amend({ from }, { replace: true })} />
        <${FORMS[from]} onDone=${(name, tab = "overview") => go(["c", name, tab])} />
      <//>
    </div>`;
}
