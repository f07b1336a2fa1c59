// The browser's own modal dialog, which traps the focus, gives it back, and closes on Escape.
import { useAction } from "../lib/requests.js";
import { html, useId, useLayoutEffect, useRef, useState } from "../lib/ui.js";
import { Icon } from "./icon.js";
import { Failure } from "./states.js";

export function Dialog({ title, kind = "", onClose, children }) {
  const dialog = useRef();
  const id = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element.showModal();
    return () => element.close();
  }, []);
  const close = () => dialog.current.close();
  // The backdrop and the dialog's own scroll bar both count as the dialog.
  function closeIfOutside({ target, clientX: x, clientY: y }) {
    const { left, right, top, bottom } = dialog.current.getBoundingClientRect();
    if (target === dialog.current && (x < left || x > right || y < top || y > bottom)) close();
  }
  return html`
    <dialog ref=${dialog} class=${kind} aria-labelledby=${id}
      onClose=${() => dialog.current && onClose()}
      onMouseDown=${closeIfOutside}>
      <header class="row spread">
        <h2 class="grow" id=${id} dir="auto">${title}</h2>
        <button class="button quiet square" aria-label="Close" onClick=${close}><${Icon} name="close" /></button>
      </header>
      <div class="stack">${children}</div>
    </dialog>`;
}

/** A button that opens a dialog. `children` is a function of the means to close it. */
export function DialogButton({ label, icon, title = label, style = "", children }) {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  // It must not linger over another view.
  useLayoutEffect(() => {
    addEventListener("hashchange", close);
    return () => removeEventListener("hashchange", close);
  }, []);
  return html`
    <button class="button ${style}" type="button" onClick=${() => setOpen(true)}>
      ${icon && html`<${Icon} name=${icon} />`}${label}
    </button>
    ${open && html`<${Dialog} title=${title} onClose=${close}>${children(close)}<//>`}`;
}

/** A button that asks before it does what cannot be undone. */
export function Confirmed({ label, title, act, children }) {
  const action = useAction(async (close) => {
    await act();
    close();
  });
  return html`
    <${DialogButton} label=${label} title=${title} style="quiet">${(close) => html`
      <p>${children}</p>
      <${Failure} error=${action.error} />
      <div class="row">
        <button class="button danger" disabled=${action.busy} onClick=${() => action.run(close)}>${label}</button>
        <button class="button" onClick=${close}>Cancel</button>
      </div>`}
    <//>`;
}
