import { useId, useState } from "preact/hooks";
import { nameFault, rename, title } from "../experiment/world.js";
import { dismiss } from "../lib/toasts.js";

/**
 * The name of the experiment on the board. Each letter counts at once, so whatever is saved next has it.
 * @param {{onFault?: (fault: string | null) => void}} props
 */
export function NameField({ onFault }) {
  const [typed, setTyped] = useState(/** @type {string | null} */ (null));
  const note = useId();
  const fault = nameFault(typed ?? "");
  /** @param {string} text */
  function type(text) {
    setTyped(text);
    onFault?.(nameFault(text));
    if (nameFault(text))
      dismiss(); // an earlier "Saved" is not about this name
    else rename(text);
  }
  return (
    <>
      <input
        type="text"
        aria-label="Name"
        aria-invalid={Boolean(fault)}
        aria-describedby={note}
        placeholder="Name"
        value={typed ?? title.value}
        onInput={(event) => type(event.currentTarget.value)}
        onBlur={() => fault || setTyped(null)}
      />
      <small id={note} class="fault" aria-live="polite">
        {fault}
      </small>
    </>
  );
}
