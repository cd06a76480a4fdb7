// Stores data that never changes in place, by writing only what is new.
//
// A row is a JSON list of nodes. A node is an object, an array or a long string. Nodes are numbered from 0 across
// all rows, and `[n]` within one stands for node n. Parts come before their wholes, so the last node is the root.

const LONG_STRING = 400; // characters

/** @param {unknown} value @returns {value is object | string} */
function isNode(value) {
  return typeof value === "string" ? value.length > LONG_STRING : typeof value === "object" && value !== null;
}

export class RowWriter {
  /** @type {string[]} */
  rows = [];
  /** @type {WeakMap<object, number>} */
  #objects = new WeakMap();
  /** @type {Map<string, number>} */
  #strings = new Map();
  #count = 0;
  #length = 0;

  /** Whether so much has been added that starting afresh would be worth its cost. */
  get bloated() {
    return this.#length > 2 * (this.rows[0]?.length ?? 0) + 1e6;
  }

  /** Adds the row that makes `root` the content. @param {object} root */
  write(root) {
    const nodes = [];
    // A list of edits is deeper than the call stack, so this keeps a stack of its own.
    /** @type {(object | string)[]} */
    const stack = [{ ...root }];
    while (stack.length) {
      const node = stack[stack.length - 1];
      const height = stack.length;
      if (typeof node === "object" && this.#numberOf(node) === undefined)
        for (const part of Object.values(node))
          if (isNode(part) && this.#numberOf(part) === undefined) stack.push(part);
      if (stack.length > height) continue;
      stack.pop();
      if (this.#numberOf(node) !== undefined) continue;
      nodes.push(mapParts(node, (part) => (isNode(part) ? [this.#numberOf(part)] : part)));
      if (typeof node === "string") this.#strings.set(node, this.#count++);
      else this.#objects.set(node, this.#count++);
    }
    const row = JSON.stringify(nodes);
    this.rows.push(row);
    this.#length += row.length;
    return this;
  }

  /** @param {object | string} node */
  #numberOf(node) {
    return typeof node === "string" ? this.#strings.get(node) : this.#objects.get(node);
  }
}

/** The root that was written last. @param {string[]} rows @returns {any} */
export function readRows(rows) {
  /** @type {unknown[]} */
  const nodes = [];
  for (const row of rows)
    for (const node of JSON.parse(row))
      nodes.push(mapParts(node, (part) => (Array.isArray(part) ? nodes[part[0]] : part)));
  return nodes.at(-1);
}

/** @param {object | string} node @param {(part: unknown) => unknown} change */
function mapParts(node, change) {
  if (typeof node === "string") return node;
  if (Array.isArray(node)) return node.map(change);
  return Object.fromEntries(Object.entries(node).map(([key, part]) => [key, change(part)]));
}
