import { useState } from "preact/hooks";
import { stateName } from "../state/world.js";
import { Button, Dialog } from "../ui/controls.jsx";
import { count, number, percent } from "../ui/format.js";

const PAGE = 100;

/** The board in words, for a screen reader or for reading exact numbers. @param {{picture: import("./picture.js").Picture}} props */
export function TableDialog({ picture: { world, tables, legend } }) {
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
            <th scope="col">{legend === "Action value" ? "Value" : legend}</th>
            <th scope="col">Policy</th>
          </tr>
        </thead>
        <tbody>
          {slots.slice(first, first + PAGE).map((slot) => (
            <tr key={slot}>
              <th scope="row">{stateName(world, slot)}</th>
              {world.kind === "maze" && <td>{all[slot] === "." ? "" : all[slot]}</td>}
              <td>{number(tables?.shown[slot])}</td>
              <td>{policy(slot)?.join(", ")}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <div class="row end">
        <span class="aside grow">
          {count(first + 1)} to {count(Math.min(first + PAGE, slots.length))} of {count(slots.length)}, walls
          left out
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
