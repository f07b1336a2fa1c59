// <emotion-suggest for="ID" name="emotion">: suggests an emotion for what is typed in a field.
// It needs no other file, so that any site can load it from a moodline server.

const PAUSE_MS = 250;
const ROUTE = new URL("v1/suggest", import.meta.url);

const STYLE = new CSSStyleSheet();
STYLE.replaceSync(`
  :host { display: block; font-size: 0.875em; }
  :host([hidden]) { display: none; }
  p { min-height: 1.5em; margin: 0; }
  div { display: flex; flex-wrap: wrap; gap: 0.4em; }
  div:not(:empty) { margin-top: 0.4em; }
  label {
    position: relative; padding: 0.35em 0.8em; border-radius: 2em; white-space: nowrap;
    border: 1px solid color-mix(in srgb, currentColor 20%, transparent);
  }
  label:has(:checked) {
    border-color: var(--colour); font-weight: 600;
    background: color-mix(in srgb, var(--colour) 20%, transparent);
  }
  label:has(:focus-visible) { outline: 2px solid; outline-offset: 2px; }
  input { position: absolute; inset: 0; width: 100%; height: 100%; margin: 0; opacity: 0; cursor: pointer; }
`);

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

class EmotionSuggest extends HTMLElement {
  static formAssociated = true;

  #form = this.attachInternals();
  #status = element("p", { part: "status", role: "status" });
  #choices = element("div", { role: "radiogroup", ariaLabel: "Emotion" });
  #suggested = null;
  #chosen = null;
  #listening;
  #asking;

  constructor() {
    super();
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [STYLE];
    root.append(this.#status, this.#choices);
    this.#choices.addEventListener("click", ({ target }) => {
      if (target.type === "radio") this.#settle(this.#suggested, target.value);
    });
  }

  /** The engine's suggestion, or null. */
  get suggested() { return this.#suggested; }

  /** What the writer picked, or null if they have not. Later suggestions leave it alone. */
  get chosen() { return this.#chosen; }

  /** What the form sends. */
  get value() { return this.#chosen ?? this.#suggested; }

  connectedCallback() {
    const root = this.getRootNode();
    const field = () => root.getElementById(this.getAttribute("for"));
    const follow = () => this.#suggest(field().value ?? field().innerText);
    this.#listening = new AbortController();
    // Listening at the root also finds a field that is added or replaced later.
    root.addEventListener("input", ({ target }) => field()?.contains(target) && follow(), {
      signal: this.#listening.signal,
    });
    if (field()) follow();
  }

  disconnectedCallback() {
    this.#listening.abort();
    this.#asking?.abort();
  }

  formResetCallback() {
    this.#suggest("");
  }

  async #suggest(text) {
    this.#asking?.abort();
    if (!text.trim()) return this.#settle(null, null, "An emotion is suggested as you write.");
    const { signal } = (this.#asking = new AbortController());
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    try {
      const { emotion, choices } = await this.#ask(text, signal);
      this.#offer(choices);
      this.#settle(emotion, this.#chosen);
    } catch {
      if (!signal.aborted) this.#settle(null, this.#chosen, "No suggestion is available. You can still post.");
    }
  }

  async #ask(text, signal) {
    const token = this.getAttribute("token");
    const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
    const body = JSON.stringify({ text, collection: this.getAttribute("collection") ?? undefined });
    const response = await fetch(ROUTE, { method: "POST", headers, body, signal });
    if (!response.ok) throw new Error(response.statusText);
    return response.json();
  }

  #offer(choices) {
    const offered = [...this.#choices.querySelectorAll("input")].map(({ value }) => value);
    if (String(offered) === String(choices.map(({ label }) => label))) return;
    this.#choices.replaceChildren(
      ...choices.map(({ label, icon, colour }) => {
        const choice = element("label", { part: "choice" });
        choice.style.setProperty("--colour", colour);
        choice.append(
          element("input", { type: "radio", name: "emotion", value: label }),
          element("span", { ariaHidden: "true", textContent: `${icon} ` }),
          label.replace(/^./u, (first) => first.toUpperCase()),
        );
        return choice;
      }),
    );
  }

  #settle(suggested, chosen, message) {
    const before = this.value;
    this.#suggested = suggested;
    this.#chosen = chosen;
    for (const input of this.#choices.querySelectorAll("input")) input.checked = input.value === this.value;
    if (chosen) message ??= `You chose ${chosen}.`;
    message ??= suggested ? `Suggested: ${suggested}.` : "No suggestion for this text.";
    if (this.#status.textContent !== message) this.#status.textContent = message;
    this.#form.setFormValue(this.value);
    if (this.value !== before) this.dispatchEvent(new Event("change", { bubbles: true }));
  }
}

if (!customElements.get("emotion-suggest")) customElements.define("emotion-suggest", EmotionSuggest);
