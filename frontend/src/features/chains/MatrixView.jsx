import { ArrowDown, ArrowLeft, ArrowRight, ArrowUp } from "lucide-preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { lookAtChains } from "../../board/graph/web.js";
import { focus, view } from "../../experiment/store.js";
import { world } from "../../experiment/world.js";
import { count, number } from "../../lib/format.js";
import { theme } from "../../lib/theme.js";
import { tell } from "../../lib/toasts.js";
import { IconButton } from "../../ui/controls.jsx";
import { NumberField } from "../../ui/NumberField.jsx";
import { canvasPen } from "../../ui/pens.js";
import { select } from "../editor/index.js";
import { briefly, edit, isWhole, setChance, sketch, totalOf } from "../graph/index.js";
import { activeRow, hovered, nameOf, pointed, pointing } from "./linked.js";

const MAP = 104; // pixels a side

/** @param {{matrix: Wire.MatrixWindow, choices: boolean}} props */
export function MatrixView({ matrix, choices }) {
  const { rows, columns } = matrix;
  const size = matrix.states.length / 4;
  const editable = world.value.kind === "graph";

  // The window goes to the selected state, or with none, to the one under the pointer.
  const sought = view.value.selected ?? hovered.value;
  const followed = useRef(sought);
  useEffect(() => {
    if (followed.current === sought) return;
    followed.current = sought;
    const place = new Int32Array(matrix.states.slice().buffer).indexOf(sought ?? -1);
    const first = Math.max(0, place - rows.length / 2);
    if (place >= 0 && size > rows.length) lookAtChains({ row: first, column: first });
  }, [sought]);

  return (
    <>
      <p class="aside">
        Each row says where one step leads from its state.{" "}
        {editable && (rows.some(({ action }) => action) ? "Type in a boxed entry to change it. " : "")}
        {editable &&
          rows.some(({ action, terminal }) => !action && !terminal) &&
          "To edit a row that mixes actions, choose one action."}
      </p>
      <div class="wide-table">
        <table class="matrix" aria-label="Transition matrix">
          <thead>
            <tr>
              <th scope="col">
                <Letter letter="P" choices={choices} />
              </th>
              {columns.map((slot) => (
                <th key={slot} scope="col" title={nameOf(slot)} data-lit={isLit(slot) ? "next" : undefined}>
                  {nameOf(slot)}
                </th>
              ))}
              {editable && <th scope="col">sum</th>}
              <th scope="col">
                <Letter letter="R" choices={choices} />
              </th>
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <Row key={row.slot} row={row} columns={columns} editable={editable} />
            ))}
          </tbody>
        </table>
      </div>
      <div class="below-matrix">
        <Working choices={choices} />
        {size > rows.length && <Overview matrix={matrix} size={size} />}
      </div>
    </>
  );
}

/** @param {number} slot */
const isLit = (slot) =>
  (pointed.value?.to ?? activeRow.value?.entries.map((entry) => entry.slot))?.includes(slot);

/** With a choice of actions, P and R belong to a policy. @param {{letter: string, choices: boolean}} props */
function Letter({ letter, choices }) {
  return (
    <var>
      {letter}
      {choices && <sup>π</sup>}
    </var>
  );
}

/** @param {string} from @param {string} action @param {string} to @param {number} chance */
function enterChance(from, action, to, chance) {
  edit(({ states }) => {
    const mean = setChance(states, states.get(from)?.get(action) ?? [], to, chance);
    if (mean !== null)
      tell(`The random rewards from “${from}” to “${to}” are now one: their mean, ${number(mean)}.`);
  });
}

/** @param {{row: Wire.MatrixRow, columns: number[], editable: boolean}} props */
function Row({ row: { slot: from, action, entries, reward }, columns, editable }) {
  const state = nameOf(from);
  const { states } = sketch.value;
  const outcomes = editable && action !== null ? states.get(state)?.get(action) : undefined;
  const total = outcomes ? totalOf(outcomes) : 1;
  const whole = pointing({ from, to: entries.map(({ slot }) => slot) });
  return (
    <tr data-lit={activeRow.value?.slot === from ? "old" : undefined} data-faulty={!isWhole(total)}>
      <th scope="row" {...whole}>
        <button type="button" title={state} onClick={() => select(from, focus.value)}>
          {state}
        </button>
      </th>
      {columns.map((to) => {
        const name = nameOf(to);
        const chance = outcomes
          ? totalOf(outcomes.filter((outcome) => outcome[1] === name))
          : (entries.find(({ slot }) => slot === to)?.chance ?? 0);
        return (
          <td
            key={to}
            class={chance ? "" : "zero"}
            style={{ "--share": Math.min(1, chance) }}
            {...pointing({ from, to: [to] })}
          >
            {outcomes && states.has(name) ? (
              <NumberField
                bare
                label={`From ${state} to ${name}`}
                value={chance}
                min={0}
                max={1}
                onChange={(p) => enterChance(state, action ?? "", name, p)}
              />
            ) : (
              number(chance)
            )}
          </td>
        );
      })}
      {editable && <td class="sum">{isWhole(total) ? 1 : `${briefly(total)} ≠ 1`}</td>}
      <td class="paid" {...whole}>
        {number(reward)}
      </td>
    </tr>
  );
}

/** Where the entries that are pointed at come from. @param {{choices: boolean}} props */
function Working({ choices }) {
  const row = activeRow.value;
  if (!row) return <p class="aside grow">Point at an entry, or at a state on the board.</p>;
  const from = nameOf(row.slot);
  const entries = (pointed.value?.to ?? row.entries.map(({ slot }) => slot)).map(
    (to) => row.entries.find(({ slot }) => slot === to) ?? { slot: to, chance: 0, working: "" },
  );
  return (
    <div class="working grow">
      {entries.slice(0, 5).map(({ slot, chance, working }) => (
        <p key={slot}>
          <Letter letter="P" choices={choices} />(<mark data-term="old">{from}</mark>,{" "}
          <mark data-term="next">{nameOf(slot)}</mark>) = {working && `${working} = `}
          <b>{number(chance)}</b>
        </p>
      ))}
      <p>
        <Letter letter="R" choices={choices} />(<mark data-term="old">{from}</mark>) ={" "}
        {row.working && `${row.working} = `}
        <b>{number(row.reward)}</b>
      </p>
      {row.terminal && <small class="aside">A terminal state: the episode is over here.</small>}
      {row.working && (
        <small class="aside">Each term is an action's chance, times what that action gives.</small>
      )}
    </div>
  );
}

/** The whole matrix in small, with the window on it. @param {{matrix: Wire.MatrixWindow, size: number}} props */
function Overview({ matrix: { overview, row, column, rows }, size }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const side = rows.length;
  const colours = theme.value;
  useLayoutEffect(() => {
    if (!canvas.current) return;
    const pen = canvasPen(canvas.current, MAP, MAP);
    const blocks = Math.sqrt(overview.length);
    const block = MAP / blocks;
    const unit = MAP / size;
    for (const [i, filled] of overview.entries())
      if (filled)
        pen.box((i % blocks) * block, Math.floor(i / blocks) * block, block, block, 0, {
          fill: colours.much,
        });
    const frame = Math.max(6, side * unit);
    const [x, y] = [column, row].map((first) => (first + side / 2) * unit - frame / 2);
    pen.box(x, y, frame, frame, 1, { stroke: colours.ink, width: 1.5 });
  }, [overview, row, column, colours]);

  /** @param {number} row @param {number} column */
  function go(row, column) {
    const within = (/** @type {number} */ first) => Math.max(0, Math.min(Math.round(first), size - side));
    lookAtChains({ row: within(row), column: within(column) });
  }
  /** @param {PointerEvent} event */
  const jump = ({ buttons, offsetX, offsetY }) =>
    buttons && go((offsetY / MAP) * size - side / 2, (offsetX / MAP) * size - side / 2);
  const stride = side / 2;
  const last = size - side;
  return (
    <figure class="overview">
      <div>
        <IconButton
          icon={ArrowUp}
          label="Earlier rows"
          disabled={!row}
          onClick={() => go(row - stride, column)}
        />
        <IconButton
          icon={ArrowDown}
          label="Later rows"
          disabled={row >= last}
          onClick={() => go(row + stride, column)}
        />
        <IconButton
          icon={ArrowLeft}
          label="Earlier columns"
          disabled={!column}
          onClick={() => go(row, column - stride)}
        />
        <IconButton
          icon={ArrowRight}
          label="Later columns"
          disabled={column >= last}
          onClick={() => go(row, column + stride)}
        />
      </div>
      <canvas
        ref={canvas}
        style={{ width: `${MAP}px`, height: `${MAP}px` }}
        onPointerDown={jump}
        onPointerMove={jump}
      />
      <figcaption>
        a window on {count(size)} × {count(size)}
      </figcaption>
    </figure>
  );
}
