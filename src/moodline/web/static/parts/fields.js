// Labelled form controls.
import { useServer } from "../lib/server.js";
import { ZONES } from "../lib/time.js";
import { html, useId, useState } from "../lib/ui.js";
import { Icon } from "./icon.js";

/** The label goes above the control, `inline` beside it, or is `unseen` but for screen readers. */
function Labelled({ label, grow, inline, unseen, control }) {
  const id = useId();
  return html`
    <div class="field ${grow ? "grow" : ""} ${inline ? "inline" : ""}">
      <label for=${id} class=${unseen ? "unseen" : null}>${label}</label>${control(id)}
    </div>`;
}

/** `suggestions` are offered as the user types. */
export const Input = ({ label, grow, inline, unseen, suggestions, ...input }) => html`
  <${Labelled} ...${{ label, grow, inline, unseen }} control=${(id) => html`
    <input id=${id} list=${suggestions && `${id}-list`} autocomplete="off" ...${input} />
    ${suggestions && html`
      <datalist id="${id}-list">${suggestions.map((one) => html`<option value=${one} />`)}</datalist>`}`} />`;

/** An option is a value, or a value and its words. With no `value`, it keeps its own. */
export function Select({ label, grow, inline, unseen, options, value, initial, onPick, ...select }) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  const [own, setOwn] = useState(initial ?? pairs[0]?.[0]);
  return html`
    <${Labelled} ...${{ label, grow, inline, unseen }} control=${(id) => html`
      <select id=${id} value=${value ?? own} onInput=${(event) => (onPick ?? setOwn)(event.target.value)} ...${select}>
        ${pairs.map(([option, words]) => html`<option value=${option}>${words}</option>`)}
      </select>`} />`;
}

/** A label that opens the file picker. The same file can be picked twice in a row. */
export function FilePicker({ onFile, accept, children, ...label }) {
  function pick({ target }) {
    if (target.files[0]) onFile(target.files[0]);
    target.value = "";
  }
  return html`
    <label ...${label}>
      <${Icon} name="upload" />${children}
      <input class="unseen" type="file" accept=${accept} onChange=${pick} />
    </label>`;
}

export function DropArea({ onFile, children }) {
  const [over, setOver] = useState(false);
  function drag(event) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setOver(event.type === "dragover");
    if (event.type === "drop" && event.dataTransfer.files[0]) onFile(event.dataTransfer.files[0]);
  }
  return html`
    <div class=${over ? "dropping" : null} onDragOver=${drag} onDragLeave=${drag} onDrop=${drag}>
      ${children}
    </div>`;
}

/** Text to take elsewhere. Browsers give no clipboard over plain HTTP, so it is also selected. */
export function Copyable({ label, value }) {
  const [copied, setCopied] = useState(false);
  async function copy({ currentTarget }) {
    currentTarget.parentElement.querySelector("input").select();
    setCopied(await navigator.clipboard?.writeText(value).then(() => true, () => false));
  }
  return html`
    <div class="row fields">
      <${Input} label=${label} grow readonly value=${value} onFocus=${(event) => event.target.select()} />
      <button class="button" type="button" aria-label="Copy: ${label}" onClick=${copy}
        onBlur=${() => setCopied(false)}>${copied ? "Copied" : "Copy"}</button>
    </div>`;
}

export function EngineSelect(select) {
  const { engines, default_engine } = useServer();
  const names = new Set([default_engine, ...engines.map(({ name }) => name)]);
  return html`<${Select} label="Engine" name="engine" options=${[...names]} ...${select} />`;
}

/** A few options, each a value and its words, side by side. */
export const Choice = ({ name, options, value, onPick }) => html`
  <div class="row chips" role="group" aria-label=${name}>
    ${options.map(([option, words]) => html`
      <button class="chip" type="button" aria-pressed=${option === value} onClick=${() => onPick(option)}>
        ${words}
      </button>`)}
  </div>`;

export function ZoneSelect(select) {
  const zones = new Set([...ZONES, select.value ?? select.initial ?? "UTC"]);
  return html`<${Select} label="Time zone" options=${[...zones]} ...${select} />`;
}
