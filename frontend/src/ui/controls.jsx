import { X } from "lucide-preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import { dismiss, tell, toast } from "../lib/toasts.js";
import { closeDialog } from "./dialogs.js";
import { Status } from "./Status.jsx";

/** @typedef {import("preact").ComponentChildren} Children */

/**
 * A button that can be disabled without dropping the focus, as Undo is by its own last press.
 * While it is, pointing at it or pressing it gives the `reason`.
 * @param {{disabled?: boolean, reason?: string, onClick: () => void, class?: string, title?: string, children: Children}} props
 */
export function Button({ disabled, reason, onClick, ...rest }) {
  const excuse = reason ? { title: reason, onClick: () => tell(reason) } : {};
  const state = disabled ? { "aria-disabled": true, tabIndex: -1, ...excuse } : { onClick, tabIndex: 0 };
  return <button type="button" {...rest} {...state} />;
}

/** @param {{icon: import("lucide-preact").LucideIcon, label: string, onClick: () => void, disabled?: boolean}} props */
export function IconButton({ icon: Icon, label, ...rest }) {
  return (
    <Button class="icon" aria-label={label} title={label} {...rest}>
      <Icon size={18} />
    </Button>
  );
}

/** A button that asks for a file. @param {{class?: string, accept: string, take: (file: File) => void, children: Children}} props */
export function FileButton({ accept, take, ...rest }) {
  const picker = useRef(/** @type {HTMLInputElement | null} */ (null));
  return (
    <>
      <button type="button" {...rest} onClick={() => picker.current?.click()} />
      <input
        ref={picker}
        type="file"
        accept={accept}
        hidden
        onChange={({ currentTarget: input }) => {
          if (input.files?.[0]) take(input.files[0]);
          input.value = "";
        }}
      />
    </>
  );
}

/**
 * A button that opens a small panel. A click on a button inside closes it, unless it `stays`.
 * @param {{label: Children, name?: string, class?: string, stays?: boolean, beside?: boolean, children: Children}} props
 */
export function Menu({ label, name, stays, beside, children, class: kind }) {
  const id = useId();
  const button = useRef(/** @type {HTMLButtonElement | null} */ (null));
  const panel = useRef(/** @type {HTMLDivElement | null} */ (null));
  const [open, setOpen] = useState(false);

  useEffect(() => {
    if (!open || !button.current || !panel.current) return;
    const anchor = button.current.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height, style } = panel.current;
    const aside = beside && anchor.right + width + 16 < innerWidth && innerWidth > 860;
    const above = !aside && anchor.bottom + height + 14 > innerHeight && anchor.top > height;
    const [left, top] = aside
      ? [anchor.right + 6, anchor.top]
      : [anchor.left, above ? anchor.top - height - 6 : anchor.bottom + 6];
    style.left = `${Math.max(8, Math.min(left, innerWidth - width - 8))}px`;
    style.top = `${Math.max(8, Math.min(top, innerHeight - height - 8))}px`;
  }, [open]);

  /** @param {KeyboardEvent} event */
  function steer(event) {
    if (!open || !["ArrowDown", "ArrowUp"].includes(event.key)) return;
    const items = [...(panel.current?.querySelectorAll("button, input[type=checkbox]") ?? [])];
    const at = items.indexOf(/** @type {Element} */ (event.target));
    if (at < 0 && event.target !== button.current) return; // a number field has its own use for them
    event.preventDefault();
    const next = items.at(event.key === "ArrowDown" ? (at + 1) % items.length : Math.max(at, 0) - 1);
    if (next instanceof HTMLElement) next.focus();
  }

  /** @param {FocusEvent} event */
  function leave({ relatedTarget: to }) {
    if (to instanceof Node && to !== button.current && !panel.current?.contains(to))
      panel.current?.hidePopover();
  }

  return (
    <>
      <button
        ref={button}
        type="button"
        class={kind}
        aria-label={name}
        popovertarget={id}
        onKeyDown={steer}
        onFocusOut={leave}
      >
        {label}
      </button>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the events bubble up from its controls */}
      <div
        ref={panel}
        id={id}
        class="menu"
        popover="auto"
        style={open ? undefined : { left: "-100vw" }}
        onKeyDown={steer}
        onFocusOut={leave}
        onToggle={(event) => setOpen(event.newState === "open")}
        onClick={(event) =>
          !stays &&
          event.target instanceof Element &&
          event.target.closest("button") &&
          panel.current?.hidePopover()
        }
      >
        {open && children}
      </div>
    </>
  );
}

/** @param {{title: string, wide?: boolean, tools?: Children, children: Children}} props */
export function Dialog({ title, wide, tools, children }) {
  const element = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const close = () => element.current?.close();
  useEffect(() => {
    const opener = /** @type {HTMLElement | null} */ (document.activeElement);
    element.current?.showModal();
    // The browser returns the focus from a dialog that is closed, but not from one that is removed.
    return () => queueMicrotask(() => opener?.focus({ preventScroll: true }));
  }, []);
  return (
    <dialog
      ref={element}
      class={wide ? "wide" : ""}
      aria-label={title}
      // The event comes late, when another dialog may have taken the place of this one.
      onClose={({ currentTarget }) => currentTarget.isConnected && closeDialog()}
      onPointerDown={(event) => event.target === element.current && close()}
    >
      <header>
        <h2 class="grow">{title}</h2>
        {tools}
        <IconButton icon={X} label="Close" onClick={close} />
      </header>
      <div class="dialog-body">{children}</div>
      <Status />
      <Toast />
    </dialog>
  );
}

/** The part of a card that scrolls. @param {{children: Children}} props */
export function Scroll({ children }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <div class="scroll" tabIndex={0}>
      {children}
    </div>
  );
}

/** Words that a screen reader says whenever they change. @param {{children: Children}} props */
export function Spoken({ children }) {
  return (
    <p class="unseen" aria-live="polite" aria-atomic="true">
      {children}
    </p>
  );
}

/** Shown inside an open dialog too, as everything behind one is out of reach. */
export function Toast() {
  const shown = toast.value;
  return (
    <div role={shown?.bad ? "alert" : "status"}>
      {shown && (
        <p class={`toast ${shown.bad ? "bad" : ""}`}>
          <span>{shown.text}</span>
          {shown.action && (
            <button type="button" onClick={shown.action.act}>
              {shown.action.label}
            </button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={dismiss} />
        </p>
      )}
    </div>
  );
}

/**
 * @template {string} T
 * @param {{label: string, tabs: [T, string][], current: T, choose: (tab: T) => void}} props
 */
export function Tabs({ label, tabs, current, choose }) {
  return (
    <fieldset class="tabs" aria-label={label}>
      {tabs.map(([tab, title]) => (
        <button key={tab} type="button" aria-pressed={tab === current} onClick={() => choose(tab)}>
          {title}
        </button>
      ))}
    </fieldset>
  );
}

/** @param {{label: string, help?: string, checked: boolean, disabled?: boolean, onChange: (checked: boolean) => void}} props */
export function Check({ label, help, onChange, ...rest }) {
  return (
    <label class="check">
      <input type="checkbox" {...rest} onChange={(event) => onChange(event.currentTarget.checked)} />
      <span>
        {label}
        {help && <small>{help}</small>}
      </span>
    </label>
  );
}

/** @param {{label: string, value: string, options: (string | [string, string])[], bare?: boolean, onChange: (value: string) => void}} props */
export function Select({ label, value, options, bare, onChange }) {
  const select = (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
      {options
        .map((option) => (typeof option === "string" ? [option, option] : option))
        .map(([key, text]) => (
          <option key={key} value={key}>
            {text}
          </option>
        ))}
    </select>
  );
  return bare ? select : <Field label={label}>{select}</Field>;
}

/** @param {{label: string, children: Children}} props */
export function Field({ label, children }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is among the children
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

/**
 * Text that counts once it is entered or left. Until then, frames that arrive do not disturb the typing.
 * @param {{label: string, value: string, bare?: boolean, placeholder?: string, onChange: (text: string) => void}} props
 */
export function TextField({ label, value, bare, onChange, ...rest }) {
  const [typed, setTyped] = useState(/** @type {string | null} */ (null));
  const input = (
    <input
      type="text"
      aria-label={label}
      value={typed ?? value}
      {...rest}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onChange={(event) => {
        setTyped(null);
        onChange(event.currentTarget.value);
      }}
    />
  );
  return bare ? input : <Field label={label}>{input}</Field>;
}
