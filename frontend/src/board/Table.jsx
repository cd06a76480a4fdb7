import { useId, useState } from "preact/hooks";
import { stateName } from "../experiment/world.js";
import { count, number, percent, signed } from "../lib/format.js";
import { Button, Dialog } from "../ui/controls.jsx";
import { dialog, openDialog } from "../ui/dialogs.js";

const PAGE = 100;

/**
 * @typedef {object} TableProps
 * @property {import("./picture.js").Picture} picture
 * @property {string} [heading] Of the numbers, where the picture has no legend.
 * @property {(slot: number) => string | undefined} [word] In place of a state's number.
 */

/** For a board with no menu of layers. Only a keyboard or a screen reader meets it. @param {TableProps & {label: string}} props */
export function TableButton({ label, ...table }) {
  const name = useId();
  return (
    <>
      <button type="button" class="when-focused" onClick={() => openDialog(name)}>
        As a table<span class="unseen">: {label}</span>
      </button>
      {dialog.value === name && <TableDialog {...table} />}
    </>
  );
}

/** A state's actions and their outcomes, in words. @param {import("../experiment/world.js").States[string]} actions */
function movesOf(actions) {
  return Object.entries(actions).map(([action, outcomes]) => (
    <div key={action}>
      {action}:{" "}
      {outcomes
        .filter(([p]) => p)
        .map(([p, to, reward]) => `${percent(p)} to ${to} for ${signed(reward)}`)
        .join(", ")}
    </div>
  ));
}

/** The board in words, for a screen reader or for reading exact numbers. @param {TableProps} props */
export function TableDialog({ picture: { world, tables, legend }, heading, word }) {
  const [first, setFirst] = useState(0);
  const all = world.kind === "maze" ? world.cells : world.names;
  const slots = [...all.keys()].filter((slot) => world.kind === "graph" || !world.palette[all[slot]].wall);
  /** @param {number} slot */
  const policy = (slot) =>
    tables?.actions.flatMap((action, a) => {
      const chance = tables.policy[slot * tables.actions.length + a] / 255;
      return chance ? [chance < 1 ? `${action} ${percent(Number(chance.toFixed(2)))}` : action] : [];
    });
  return (
    <Dialog title="The board as a table">
      <table class="facts">
        <thead>
          <tr>
            <th scope="col">State</th>
            {world.kind === "maze" && <th scope="col">Tile</th>}
            <th scope="col">{heading || (legend !== "Action value" && legend) || "Value"}</th>
            {!word && <th scope="col">Policy</th>}
            {world.kind === "graph" && <th scope="col">Leads to</th>}
          </tr>
        </thead>
        <tbody>
          {slots.slice(first, first + PAGE).map((slot) => (
            <tr key={slot}>
              <th scope="row">{stateName(world, slot)}</th>
              {world.kind === "maze" && <td>{all[slot] === "." ? "" : all[slot]}</td>}
              <td>{word ? word(slot) : number(tables?.shown[slot])}</td>
              {!word && <td>{policy(slot)?.join(", ")}</td>}
              {world.kind === "graph" && <td class="wraps">{movesOf(world.states[all[slot]])}</td>}
            </tr>
          ))}
        </tbody>
      </table>
      <div class="row end">
        <span class="aside grow">
          {count(first + 1)} to {count(Math.min(first + PAGE, slots.length))} of {count(slots.length)}
          {world.kind === "maze" && ", walls left out"}
        </span>
        {slots.length > PAGE && (
          <Button disabled={!first} onClick={() => setFirst(first - PAGE)}>
            Earlier rows
          </Button>
        )}
        {slots.length > PAGE && (
          <Button disabled={first + PAGE >= slots.length} onClick={() => setFirst(first + PAGE)}>
            Later rows
          </Button>
        )}
      </div>
    </Dialog>
  );
}
