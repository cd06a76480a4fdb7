import { ChevronDown } from "lucide-preact";
import { board, described, look, readable, view } from "../experiment/store.js";
import { compact } from "../lib/format.js";
import { Check, Menu } from "../ui/controls.jsx";
import { openDialog } from "../ui/dialogs.js";
import { NumberField } from "../ui/NumberField.jsx";

/**
 * What the board shows, and its legend.
 * @param {{picture: import("./picture.js").Picture, children?: import("preact").ComponentChildren}} props
 */
export function Layers({ picture, children }) {
  const { source, heat, numbers, arrows, wedges, mistakes, behaviour, index } = view.value;
  const layers = new Map(
    readable.value?.boards.flatMap((each) => each.layers).map((layer) => [layer.name, layer]),
  );
  const { predicts } = described.value;
  const followed = behaviour && board.value?.has_behaviour;
  const arrowsAre =
    source !== "run"
      ? "Arrows"
      : followed
        ? predicts
          ? "Arrows of π"
          : "Behaviour"
        : predicts
          ? "Greedy arrows"
          : "Arrows";
  const layer = source === "run" ? layers.get(heat) : undefined;
  return (
    <div class="layers">
      <Menu
        class="chip pick"
        label={
          <>
            {layer?.title ?? "Values"} <ChevronDown size={14} />
          </>
        }
        name={`Heat map: ${layer?.title ?? "Values"}`}
      >
        {[
          { name: "values", title: "Values", help: "What each state is thought to be worth." },
          ...layers.values(),
        ].map(({ name, title, help }) => (
          <button
            key={name}
            type="button"
            class="item"
            aria-current={name === (layer?.name ?? "values")}
            onClick={() =>
              look({ heat: name, source: source === "exact" || name !== "values" ? "run" : source })
            }
          >
            <b>{title}</b>
            <small>{help}</small>
          </button>
        ))}
      </Menu>
      {layer && layer.indices > 1 && (
        <NumberField
          label={`Which of ${layer.indices}`}
          bare
          value={Math.min(index, layer.indices - 1) + 1}
          min={1}
          max={layer.indices}
          step={1}
          onChange={(n) => look({ index: n - 1 })}
        />
      )}
      <Chip label="Numbers" on={numbers} change={(numbers) => look({ numbers })} />
      <Chip label={arrowsAre} on={arrows} change={(arrows) => look({ arrows })} />
      <Chip
        label="Q"
        help="Action values, as a wedge for each move"
        on={wedges}
        change={(wedges) => look({ wedges })}
      />
      <Chip
        label="Exact"
        help="The optimal values and arrows, solved as you draw"
        on={source === "exact"}
        change={(on) => look({ source: on ? "exact" : "run" })}
      />
      <Menu class={`chip ${mistakes || behaviour ? "on" : ""}`} label="More" name="More layers">
        <Check
          label="Mark wrong arrows"
          help="Hollow where the exact answer points elsewhere."
          checked={mistakes}
          onChange={(mistakes) => look({ mistakes })}
        />
        {board.value?.has_behaviour && (
          <Check
            label={predicts ? "Arrows of the policy π" : "Arrows of the behaviour policy"}
            help={`What it really does, in place of the greedy ${predicts ? "moves" : "target policy"}.`}
            checked={behaviour}
            onChange={(behaviour) => look({ behaviour })}
          />
        )}
        <button type="button" class="item last" onClick={() => openDialog("table")}>
          <b>The board as a table…</b>
        </button>
      </Menu>
      {picture.tables?.guessed?.some(Boolean) && (
        <small class="guessed" title="Its value is a guess, generalised from other cells">
          unvisited
        </small>
      )}
      <Legend picture={picture} />
      {children}
    </div>
  );
}

/** @param {{label: string, help?: string, on: boolean, change: (on: boolean) => void}} props */
function Chip({ label, help, on, change }) {
  return (
    <button type="button" class="chip" title={help} aria-pressed={on} onClick={() => change(!on)}>
      {label}
    </button>
  );
}

/** @param {{picture: Pick<import("./picture.js").Picture, "scale" | "legend">}} props */
export function Legend({ picture: { scale, legend } }) {
  if (!scale || scale.kind === "category") return <span class="legend" />;
  const stops = Array.from(
    { length: 17 },
    (_, i) => scale.shades[scale.shade(scale.low + ((scale.high - scale.low) * i) / 16)],
  );
  return (
    <span
      class="legend"
      role="img"
      aria-label={`${legend} from ${compact(scale.low)} to ${compact(scale.high)}`}
    >
      {compact(scale.low)}
      <i style={{ background: `linear-gradient(to right, ${stops})` }} />
      {compact(scale.high)}
    </span>
  );
}
