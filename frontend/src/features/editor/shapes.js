// Which slots a stroke covers.

/** Every cell shares a side with the next, so a diagonal move cannot slip through a wall. @param {number} from @param {number} to @param {number} width */
export function line(from, to, width) {
  const across = (to % width) - (from % width);
  const down = Math.floor(to / width) - Math.floor(from / width);
  const slots = [from];
  for (let [x, y, slot] = [0, 0, from]; slot !== to; slots.push(slot)) {
    if ((x + 0.5) * Math.abs(down) < (y + 0.5) * Math.abs(across))
      [x, slot] = [x + 1, slot + Math.sign(across)];
    else [y, slot] = [y + 1, slot + Math.sign(down) * width];
  }
  return slots;
}

/** @param {number} from @param {number} to @param {number} width @param {boolean} solid */
export function rectangle(from, to, width, solid) {
  const [left, right] = [from % width, to % width].sort((a, b) => a - b);
  const [top, bottom] = [Math.floor(from / width), Math.floor(to / width)].sort((a, b) => a - b);
  const slots = [];
  for (let row = top; row <= bottom; row++) {
    const stride = solid || row === top || row === bottom ? 1 : Math.max(1, right - left);
    for (let column = left; column <= right; column += stride) slots.push(row * width + column);
  }
  return slots;
}

/** The cells like `from` that are joined to it by their sides. @param {string[]} cells @param {number} from @param {number} width */
export function region(cells, from, width) {
  const slots = [from];
  const seen = new Uint8Array(cells.length).fill(1, from, from + 1);
  for (const slot of slots) {
    const column = slot % width;
    for (const next of [
      slot - width,
      slot + width,
      column ? slot - 1 : -1,
      column < width - 1 ? slot + 1 : -1,
    ]) {
      if (cells[next] !== cells[from] || seen[next]) continue;
      seen[next] = 1;
      slots.push(next);
    }
  }
  return slots;
}
