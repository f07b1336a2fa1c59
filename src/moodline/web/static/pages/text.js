// Text and documents: paste or drop one, and see how it feels.
import { amend } from "../lib/address.js";
import { call, withQuery } from "../lib/api.js";
import { useAction, useRequest } from "../lib/requests.js";
import { useServer } from "../lib/server.js";
import { html, useState } from "../lib/ui.js";
import { loadCharts } from "../parts/chart.js";
import { DropArea, EngineSelect, FilePicker } from "../parts/fields.js";
import { Card, Heading } from "../parts/layout.js";
import { Answered, Empty, Failure } from "../parts/states.js";
import { Reading } from "../text/reading.js";

const DOCUMENTS = ".txt,.md,.markdown,.docx,.pdf";
const EXAMPLE = `We were so excited when we set off for the coast. The train left at nine.

Then the storm came in, and I was terrified that the ferry would go down. \
At the hotel the receptionist was rude, and the bathroom was disgusting. I was furious. \
That night I felt lonely and missed home.

In the morning, wow, my sister was standing in the lobby! I could not believe it. \
The breakfast was delicious, and I have never been happier 😊`;

// The text stays while the user looks at other pages. It is kept out of the address and of storage.
let kept = "";

export default function Text({ query }) {
  const { default_engine } = useServer();
  const engine = query.engine ?? default_engine;
  const [draft, setDraft] = useState(kept);
  const [text, setText] = useState(kept);
  const request = useRequest(text ? "/v1/documents" : null, { json: { text, engine } });
  function analyse(given) {
    setDraft((kept = given));
    setText(given.trim() ? given : "");
  }
  const open = useAction(async (file) => {
    analyse((await call(withQuery("/v1/documents/text", { name: file.name }), { file })).text);
  });
  loadCharts();
  return html`
    <${Heading} title="Text and documents" about="Nothing that you analyse here is stored." />
    <${Card}>
      <form class="stack" onSubmit=${(event) => (event.preventDefault(), analyse(draft))}>
        <${DropArea} onFile=${open.run}>
          <textarea rows="6" dir="auto" aria-label="Text" required value=${draft}
            placeholder="Paste a text, or drop a txt, Markdown, Word or PDF file here"
            onInput=${(event) => setDraft(event.target.value)}
            onKeyDown=${({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && analyse(draft)} />
        <//>
        <div class="row spread">
          <div class="row">
            <button class="button primary">Analyse</button>
            <${FilePicker} class="button" accept=${DOCUMENTS} onFile=${open.run}>
              ${open.busy ? "Reading…" : "Open a file"}
            <//>
          </div>
          <${EngineSelect} inline value=${engine} onPick=${(engine) => amend({ engine })} />
        </div>
        <${Failure} error=${open.error} />
      </form>
    <//>
    ${text
      ? html`<${Answered} request=${request}>${(answer) => html`
          <${Reading} key=${text} text=${text} ...${answer} stale=${request.loading}
            compared=${Boolean(query.compare)} />`}<//>`
      : html`<${Empty} icon="text" title="Its emotions will show here"
          action=${html`<button class="button" onClick=${() => analyse(EXAMPLE)}>Try an example</button>`}>
          You will see the words behind them, how they move from start to end, and the opinions.
        <//>`}`;
}
