// The participant's page. It can post to one room, and reads nothing but its own messages.
import { call, roomPath } from "./lib/api.js";
import { isWhole, link } from "./lib/link.js";
import { learnPalette } from "./lib/palette.js";
import { recall, remember } from "./lib/remembered.js";
import { useInterval } from "./lib/requests.js";
import { html, render, useEffect, useRef, useState } from "./lib/ui.js";
import { Card, Heading } from "./parts/layout.js";
import { Tag } from "./parts/mood.js";
import { Empty, Failure, Loading } from "./parts/states.js";

const RETRY_MS = 1500;
const SHOWN = 30;
const SEAT = `seat ${link.room} ${link.key}`;

/** The participant's own key. It is kept, so that someone who reloads is still one voice. */
async function takeSeat() {
  const kept = recall(SEAT);
  if (kept) return JSON.parse(kept);
  const seat = await call(`${roomPath(link.room)}/participants`, { method: "POST", key: link.key });
  remember(SEAT, JSON.stringify(seat));
  return seat;
}

/** Messages go one at a time and in order. One that is sent twice counts once, by its id. */
function useOutbox(seat, onEnd) {
  const [messages, setMessages] = useState([]);
  const [delay, setDelay] = useState(null);
  const sending = useRef(false);
  const next = messages.findLast((message) => !message.settled);

  async function flush() {
    if (!next || sending.current) return;
    sending.current = true;
    const { id, text } = next;
    const settle = (outcome) =>
      setMessages((all) => all.map((one) => (one.id === id ? { ...one, ...outcome, settled: true } : one)));
    try {
      const signal = AbortSignal.timeout(10 * RETRY_MS);
      const sent = { json: { id, text }, key: seat.key, signal };
      const answer = await call(`${roomPath(link.room)}/messages`, sent);
      learnPalette(answer);
      settle({ emotion: answer.emotion });
      setDelay(null);
    } catch (error) {
      if (error.isFinal) onEnd(error);
      else if (error.status === 429) setDelay("That was quick. Your message goes in a moment.");
      else if (error.status && error.status < 500) settle({ error });
      else setDelay("No connection. Your message goes as soon as it is back.");
    }
    sending.current = false;
  }
  useEffect(() => void flush(), [next?.id]);
  useInterval(flush, next && RETRY_MS);

  const send = (text) =>
    setMessages((all) => [{ id: crypto.getRandomValues(new Uint32Array(2)).join("-"), text }, ...all]);
  return { messages, delay: next && delay, send };
}

function Composer({ seat, onEnd }) {
  const { messages, delay, send } = useOutbox(seat, onEnd);
  function submit(event) {
    event.preventDefault();
    const { text } = event.currentTarget.elements;
    if (text.value.trim()) send(text.value.trim());
    text.value = "";
    text.focus();
  }
  return html`
    <${Heading} title=${seat.title}
      about="Say how it is going. The presenter sees and keeps what you write, with no name." />
    <${Card}>
      <form class="row" onSubmit=${submit}>
        <input class="grow" name="text" aria-label="Your message" placeholder="How do you feel?"
          dir="auto" autocomplete="off" enterkeyhint="send" maxlength="2000" autofocus />
        <button class="button primary">Send</button>
      </form>
      ${delay && html`<p class="message" role="status">${delay}</p>`}
      <ol class="sent" aria-label="Your messages" aria-live="polite" hidden=${!messages.length}>
        ${messages.slice(0, SHOWN).map(({ id, text, settled, emotion, error }) => html`
          <li key=${id}>
            <div><p class="prose" dir="auto">${text}</p><${Failure} error=${error} /></div>
            ${emotion ? html`<${Tag} label=${emotion} />`
              : !error && html`<span class="note">${settled ? "Sent" : "Sending…"}</span>`}
          </li>`)}
      </ol>
    <//>`;
}

function Join() {
  const [{ seat, error }, setState] = useState({});
  function fail(error) {
    if (error.isFinal) remember(SEAT, null);
    setState({ error });
  }
  function enter() {
    takeSeat().then((seat) => (learnPalette(seat), setState({ seat })), fail);
  }
  useEffect(() => void (isWhole && enter()), []);

  if (!isWhole || error?.isFinal) {
    return html`
      <${Heading} title="This room is not open" />
      <${Card}><${Empty} icon="live" title="It has ended, or the link is incomplete">
        Scan the presenter’s code again, or ask for a new link.
      <//><//>`;
  }
  if (error) {
    return html`<${Failure} error=${error}><button class="button" onClick=${enter}>Try again</button><//>`;
  }
  return seat ? html`<${Composer} seat=${seat} onEnd=${fail} />` : html`<${Loading} />`;
}

render(html`<main class="narrow stack"><${Join} /></main>`, document.body);
