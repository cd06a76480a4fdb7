import { useState } from "preact/hooks";
import { DIGITS, spaced } from "./room.js";

/** @param {{title: string, children?: import("preact").ComponentChildren}} props */
export function Lobby({ title, children }) {
  return (
    <div class="lobby">
      <h2 aria-live="polite">{title}</h2>
      {children}
    </div>
  );
}

/** @param {{code: string}} props */
export function CodeForm({ code }) {
  const [digits, setDigits] = useState(code.replace(/\D/g, "").slice(0, DIGITS));
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    location.assign(`#room=${digits}`);
  }
  /** @param {{currentTarget: HTMLInputElement}} event */
  function type({ currentTarget: field }) {
    const typed = field.value.replace(/\D/g, "").slice(0, DIGITS);
    setDigits(typed);
    // Spacing moves the caret to the end, so it waits while an earlier digit is being corrected.
    if (field.selectionStart === field.value.length) field.value = spaced(typed);
  }
  return (
    <form onSubmit={submit}>
      <input
        type="text"
        inputMode="numeric"
        aria-label="Room code"
        placeholder={spaced("·".repeat(DIGITS))}
        autocomplete="off"
        autofocus
        defaultValue={spaced(digits)}
        onInput={type}
      />
      <button type="submit" class="primary" disabled={digits.length < DIGITS || digits === code}>
        Follow
      </button>
    </form>
  );
}
