// Hooks that tie a request, or a stream of events, to the life of a component.
import { call } from "./api.js";
import { learnPalette } from "./palette.js";
import { useEffect, useLayoutEffect, useReducer, useRef, useState } from "./ui.js";

const RECONNECT_MS = 1500;

/** Always the newest `value`, for callbacks that outlive a render. */
export function useLatest(value) {
  const latest = useRef();
  latest.current = value;
  return latest;
}

/** A count, and the function that raises it. */
export const useCounter = () => useReducer((count) => count + 1, 0);

/**
 * The answer to a request, or to none if `path` is null.
 *
 * The last answer stays while the next one loads. A new `revision` asks again quietly, and waits
 * for the request under way, so that slow answers neither pile up nor starve.
 */
export function useRequest(path, { json, revision } = {}) {
  const [state, setState] = useState({});
  const [attempt, reload] = useCounter();
  const asked = JSON.stringify([path, json, attempt]);
  const refresh = useRef();

  useLayoutEffect(() => {
    if (!path) return;
    const controller = new AbortController();
    let busy = false;
    let again = false;
    refresh.current = async () => {
      again = busy;
      if (busy) return;
      busy = true;
      const outcome = await call(path, { json, signal: controller.signal }).then(
        (answer) => ({ answer }),
        (error) => ({ error }),
      );
      if (controller.signal.aborted) return;
      learnPalette(outcome.answer);
      // A quiet refresh that fails leaves what is on show, and what is typed in it.
      setState((last) => ({ ...(last.asked === asked && { answer: last.answer }), ...outcome, asked }));
      busy = false;
      if (again) refresh.current();
    };
    return () => controller.abort();
  }, [asked]);
  useLayoutEffect(() => void (path && refresh.current()), [asked, revision]);

  const loading = Boolean(path) && state.asked !== asked;
  return {
    answer: path ? state.answer : undefined,
    error: path && !loading ? state.error : undefined,
    loading,
    reload,
  };
}

/** Something that the user sets off. `run` ignores a second click while the first is at work. */
export function useAction(act) {
  const [state, setState] = useState({ busy: false });
  const running = useRef(false);
  async function run(...given) {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    try {
      await act(...given);
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error });
    }
    running.current = false;
  }
  function submit(event) {
    event.preventDefault();
    run(Object.fromEntries(new FormData(event.currentTarget)), event.currentTarget);
  }
  return { ...state, run, submit };
}

/** Calls `tick` every `ms`, unless that is falsy. */
export function useInterval(tick, ms) {
  const latest = useLatest(tick);
  useEffect(() => {
    if (!ms) return;
    const timer = setInterval(() => latest.current(), ms);
    return () => clearInterval(timer);
  }, [ms]);
}

/**
 * Gives each server-sent event's JSON to the listener of its name, and says if it is connected.
 *
 * A browser reconnects by itself only after a network fault. This also does after a refusal, such
 * as a proxy's 502, which it first reports to `refused`, and after `patience` ms with no event.
 */
export function useEvents(path, { refused, patience, ...listeners }) {
  const [connected, setConnected] = useState(false);
  const latest = useLatest({ refused, ...listeners });
  useEffect(() => {
    if (!path) return;
    let source, timer;
    function openIn(ms) {
      clearTimeout(timer);
      if (ms) timer = setTimeout(open, ms);
    }
    function open() {
      openIn(patience);
      setConnected(false);
      source?.close();
      source = new EventSource(path);
      source.onopen = () => setConnected(true);
      source.onerror = () => {
        setConnected(false);
        if (source.readyState !== EventSource.CLOSED) return;
        latest.current.refused?.();
        openIn(RECONNECT_MS);
      };
      for (const name of Object.keys(listeners)) {
        source.addEventListener(name, ({ data }) => {
          openIn(patience);
          latest.current[name](JSON.parse(data));
        });
      }
    }
    open();
    addEventListener("online", open);
    return () => {
      removeEventListener("online", open);
      clearTimeout(timer);
      source.close();
      setConnected(false);
    };
  }, [path]);
  return connected;
}
