// A component whose module loads only when a page needs it.
import { html, useLayoutEffect, useState } from "../lib/ui.js";
import { Answered } from "./states.js";

const modules = new Map();
const NOT_LOADED = new Error("This page’s script did not load. Check that the server is running.");

/** Starts `load`, a function that imports a module, and gives how far it is, as a request does. */
export function useModule(load) {
  const [, settle] = useState();
  useLayoutEffect(() => {
    if (!load || modules.has(load)) return;
    load()
      .then((answer) => ({ answer }), () => ({ error: NOT_LOADED }))
      .then((outcome) => (modules.set(load, outcome), settle(outcome)));
  }, [load]);
  // A browser never fetches a failed module again, so only a fresh page can mend it.
  return { ...modules.get(load), reload: () => location.reload() };
}

/** The default export of the module that `load` imports, with the other props. */
export function Lazy({ load, ...props }) {
  const module = useModule(load);
  return module.answer ? html`<${module.answer.default} ...${props} />` : html`<${Answered} request=${module} />`;
}
