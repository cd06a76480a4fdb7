import { useState } from "preact/hooks";
import { readNumber, Unreadable, withoutNoise, writeNumber } from "../lib/numbers.js";
import { dismiss, tell, toast } from "../lib/toasts.js";
import { Field } from "./controls.jsx";

const SLACK = 1e-9; // by which a number may pass a limit that is itself a rounded sum
/** @type {Record<string, number>} */
const DIRECTIONS = { ArrowUp: 1, ArrowDown: -1 };

/**
 * Hands on what `read` makes of a field's text, or else tells the user why it cannot be read.
 * @template T @param {string} label @param {() => T} read @param {(value: T) => void} use
 */
export function whenRead(label, read, use) {
  try {
    const value = read();
    if (toast.peek()?.bad) dismiss(); // a complaint is out of date once the field is put right
    use(value);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    tell(`${label.replace(/:$/, "")}: ${error.message}`, true);
  }
}

/**
 * @typedef {object} Props
 * @property {string} label
 * @property {number | null | undefined} value
 * @property {boolean} [bare] The label is for screen readers alone.
 * @property {number} [min]
 * @property {number} [max]
 * @property {number} [step] What an arrow key adds. With 1, only whole numbers are taken.
 * @property {boolean} [percent] Percentages are taken, as they are anyway in a field that ends at 1.
 * @property {string} [placeholder]
 * @property {(value: number) => void} onChange
 * @property {() => void} [onClear] The field may be emptied.
 */

/**
 * A number counts once it is entered or left. One that is unreadable or out of range is refused in words.
 * It is a text input, since browsers drop the slash of 1/2 and the comma of 2,5 from a number input.
 * @param {Props} props
 */
export function NumberField(props) {
  const { label, value, bare, min = -Infinity, max = Infinity, placeholder, onChange, onClear } = props;
  const [typed, setTyped] = useState(/** @type {string | null} */ (null));
  const whole = props.step === 1;
  const kind = { whole, percent: !whole && (props.percent ?? max <= 1 + SLACK) };

  const step = props.step ?? (kind.percent ? 0.01 : 1);

  /** @param {string} text */
  function readInRange(text) {
    const number = readNumber(text, kind);
    if (number < min) throw new Unreadable(`It must be at least ${writeNumber(min)}.`);
    if (number > max + SLACK) throw new Unreadable(`It must be at most ${writeNumber(max)}.`);
    return Math.min(number, max);
  }

  /** @param {{currentTarget: HTMLInputElement}} event */
  function enter({ currentTarget: { value: text } }) {
    setTyped(null);
    if (onClear && !text.trim()) onClear();
    else whenRead(label, () => readInRange(text), onChange);
  }

  /** @param {KeyboardEvent & {currentTarget: HTMLInputElement}} event */
  function stepByArrow(event) {
    const direction = DIRECTIONS[event.key];
    if (!direction) return;
    event.preventDefault();
    const text = event.currentTarget.value.trim() || "0";
    const stepped = () => withoutNoise(readNumber(text, kind) + direction * step);
    setTyped(null);
    whenRead(label, stepped, (number) => {
      const next = Math.max(min, Math.min(number, max));
      if (next !== value) onChange(next);
    });
  }

  const input = (
    <input
      type="text"
      role="spinbutton"
      // A phone's number pads have no minus sign and no slash, so they only suit counts.
      inputMode={whole && min >= 0 ? "numeric" : "text"}
      autocomplete="off"
      autocapitalize="off"
      spellcheck={false}
      aria-label={label}
      aria-valuenow={value ?? undefined}
      aria-valuemin={Number.isFinite(min) ? min : undefined}
      aria-valuemax={Number.isFinite(max) ? max : undefined}
      value={typed ?? (value == null ? "" : writeNumber(value))}
      placeholder={placeholder}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onChange={enter}
      onKeyDown={stepByArrow}
    />
  );
  return bare ? input : <Field label={label}>{input}</Field>;
}
