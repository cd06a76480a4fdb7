import { isPainted, paintedParameter } from "../../experiment/policy.js";
import { view } from "../../experiment/store.js";
import { readNumbers } from "../../lib/numbers.js";
import { Select, TextField } from "../../ui/controls.jsx";
import { NumberField, whenRead } from "../../ui/NumberField.jsx";
import { pick } from "../editor/index.js";

/** @typedef {Pick<Wire.Control, "symbol" | "label" | "help" | "slider"> & Partial<Wire.Control>} Control */

/** The numbers that can be typed for a parameter. One that runs up to 1 is a chance or a share. @param {Control} control */
export function kindOf({ whole = false, slider }) {
  return { whole, percent: !whole && slider !== null && slider[0] >= 0 && slider[1] <= 1 };
}

/** One parameter. @param {{control: Control, value: any, change: (value: any) => void}} props */
export function Knob({ control, value, change }) {
  const name = `${control.symbol} ${control.label}`.trim();
  return (
    <div class="knob" title={control.help + (control.restarts ? " Changing it starts the run again." : "")}>
      <span>
        {control.symbol && <var>{control.symbol}</var>} {control.label}
      </span>
      <Input control={control} name={name} value={value} set={change} />
    </div>
  );
}

/** @param {{control: Control, name: string, value: any, set: (value: any) => void}} props */
function Input({ control, name, value, set }) {
  if (control.name === "policy") return <PolicyChoice name={name} value={value} set={set} />;
  if (control.choices?.length)
    return <Select bare label={name} value={value} options={control.choices} onChange={set} />;
  if (typeof value === "boolean")
    return (
      <input
        type="checkbox"
        aria-label={name}
        checked={value}
        onChange={(event) => set(event.currentTarget.checked)}
      />
    );
  const kind = kindOf(control);
  if (Array.isArray(value))
    return (
      <TextField
        bare
        label={name}
        value={value.join(", ")}
        onChange={(text) => whenRead(name, () => readNumbers(text, kind), set)}
      />
    );
  const exact = (
    <NumberField
      bare
      label={`${name}, exactly`}
      value={value}
      step={kind.whole ? 1 : undefined}
      percent={kind.percent}
      placeholder={control.none ? "auto" : undefined}
      onChange={set}
      onClear={control.none ? () => set(null) : undefined}
    />
  );
  if (!control.slider) return exact;
  const [low, high, step] = control.slider;
  const scale = step
    ? { min: low, max: high, step, to: Number, from: (/** @type {number} */ x) => Number(x.toPrecision(10)) }
    : {
        min: Math.log10(low),
        max: Math.log10(high),
        step: 0.05,
        to: Math.log10,
        from: (/** @type {number} */ x) => Number((10 ** x).toPrecision(2)),
      };
  // Where None is allowed, it is one more notch at the left end.
  const min = control.none ? scale.min - scale.step : scale.min;
  return (
    <>
      <input
        type="range"
        aria-label={name}
        aria-valuetext={String(value ?? control.none)}
        min={min}
        max={scale.max}
        step={scale.step}
        value={value == null ? min : scale.to(value)}
        onInput={({ currentTarget: { valueAsNumber } }) =>
          set(valueAsNumber < scale.min - scale.step / 2 ? null : scale.from(valueAsNumber))
        }
      />
      {value === null ? <output>{control.none}</output> : exact}
    </>
  );
}

/** @param {{name: string, value: unknown, set: (value: unknown) => void}} props */
function PolicyChoice({ name, value, set }) {
  const current = typeof value === "string" ? value : isPainted(value) ? "painted" : "a table";
  /** @param {string} choice */
  function choose(choice) {
    set(choice === "painted" ? paintedParameter() : choice);
    if (choice === "painted" && !Object.keys(view.value.painted).length) pick("policy");
  }
  return (
    <Select
      bare
      label={name}
      value={current}
      options={[...new Set(["random", "optimal", "painted", current])]}
      onChange={choose}
    />
  );
}
