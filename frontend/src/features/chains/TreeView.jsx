import { Minus, Plus } from "lucide-preact";
import { lookAtChains } from "../../board/graph/web.js";
import { view } from "../../experiment/store.js";
import { world } from "../../experiment/world.js";
import { count } from "../../lib/format.js";
import { IconButton } from "../../ui/controls.jsx";
import { NumberField } from "../../ui/NumberField.jsx";
import { nameOf } from "./linked.js";
import { TreeDrawing } from "./TreeDrawing.jsx";

const DEEPEST = 200;

/** @param {string} digits */
const inFull = (digits) => BigInt(digits).toLocaleString("en-US");

/** @param {string} digits */
const log10 = (digits) => digits.length + Math.log10(Number(`0.${digits}`));

/** @param {{digits: string}} props */
function Large({ digits }) {
  if (digits.length <= 9) return <>{inFull(digits)}</>;
  return (
    <>
      {digits[0]}.{digits.slice(1, 3)}…×10<sup>{digits.length - 1}</sup>
    </>
  );
}

/** @param {{branching: Wire.TreeCounts, origin: number, text: string}} props */
export function TreeView({ branching: { actions, sequences, levels, twigs }, origin, text }) {
  const { depth } = view.value.chains;
  const last = levels[levels.length - 1];
  const unit = world.value.kind === "maze" ? "cell" : "state";
  const units = last.states === 1 ? unit : `${unit}s`;
  const lengthOf = (/** @type {string} */ digits) => `${(100 * log10(digits)) / (log10(last.leaves) || 1)}%`;
  const setDepth = (/** @type {number} */ depth) => lookAtChains({ depth });
  return (
    <>
      <div class="row stepping">
        <span class="grow">
          From <mark data-term="old">{nameOf(origin)}</mark>, to a depth of
        </span>
        <IconButton icon={Minus} label="Shallower" disabled={!depth} onClick={() => setDepth(depth - 1)} />
        <NumberField bare label="Depth" value={depth} min={0} max={DEEPEST} step={1} onChange={setDepth} />
        <IconButton
          icon={Plus}
          label="Deeper"
          disabled={depth >= DEEPEST}
          onClick={() => setDepth(depth + 1)}
        />
      </div>
      <div class="tally" aria-live="polite">
        {actions > 1 && sequences !== null && (
          <p>
            <b>
              <Large digits={sequences} />
            </b>
            <span>
              {actions}
              <sup>{last.depth}</sup> action sequences
            </span>
          </p>
        )}
        <p>
          <b>
            <Large digits={last.leaves} />
          </b>
          {last.leaves === "1" ? "leaf" : "leaves"}
        </p>
        <p>
          <b>{count(last.states)}</b>
          {units} reached
        </p>
      </div>
      {twigs.length ? (
        <TreeDrawing
          twigs={twigs}
          label={`A tree whose ${last.leaves} leaves lie in ${last.states} ${units}`}
        />
      ) : (
        <div class="grow counted">
          <table class="shares">
            <thead>
              <tr>
                <th scope="col">depth</th>
                <th scope="col">on a logarithmic scale</th>
                <th scope="col">
                  <i class="bar" /> leaves
                </th>
                <th scope="col">
                  <i class="tick" /> {unit}s
                </th>
              </tr>
            </thead>
            <tbody>
              {levels.map(({ depth, leaves, states }) => (
                <tr key={depth}>
                  <th scope="row">{depth}</th>
                  <td>
                    <div>
                      <i class="bar" style={{ width: lengthOf(leaves) }} />
                      <i class="tick" style={{ left: lengthOf(String(states)) }} />
                    </div>
                  </td>
                  <td>
                    <Large digits={leaves} />
                  </td>
                  <td>{count(states)}</td>
                </tr>
              ))}
            </tbody>
          </table>
          <p class="aside">
            Too large to draw, so it is counted: exactly {inFull(last.leaves).replaceAll(",", ",\u200b")}.
          </p>
        </div>
      )}
      <p>{text}</p>
    </>
  );
}
