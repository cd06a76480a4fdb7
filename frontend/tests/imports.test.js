// The page's folders import in one direction, and no file is part of a circle.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import test from "node:test";

/** A folder may import from those after it. */
const ORDER = ["app", "features", "board", "ui", "storage", "experiment", "transport", "lib"];
const SOURCE = new URL("../src/", import.meta.url);

const files = readdirSync(SOURCE, { recursive: true })
  .map((file) => file.replaceAll("\\", "/"))
  .filter((file) => /\.jsx?$/.test(file) && !file.startsWith("docs/"));

/** Every import of the page's own files, as [importer, imported]. Types in comments count too. */
function importsIn(pattern) {
  return files.flatMap((file) =>
    Array.from(readFileSync(new URL(file, SOURCE), "utf8").matchAll(pattern), ([, path]) => [
      file,
      posix.join(posix.dirname(file), path),
    ]),
  );
}
const imports = importsIn(/(?:from|^import|await import\() ?"(\.[^"]*\.jsx?)"/gm);
const typeImports = importsIn(/import\("(\.[^"]*\.jsx?)"\)\./g);

const layerOf = (file) => ORDER.indexOf(file.split("/")[0]);
const featureOf = (file) => file.match(/^features\/(\w+)/)?.[1];

/** The first circle among the edges, as the list of its nodes. */
function circleIn(edges) {
  const cleared = new Set();
  function visit(node, path) {
    if (path.includes(node)) return [...path.slice(path.indexOf(node)), node];
    if (cleared.has(node)) return undefined;
    const found = edges.filter(([from]) => from === node).map(([, to]) => visit(to, [...path, node]));
    cleared.add(node);
    return found.find(Boolean);
  }
  return edges.map(([from]) => visit(from, [])).find(Boolean);
}

test("every file is in one of the folders", () => {
  assert.ok(imports.length > files.length);
  assert.deepEqual(
    files.filter((file) => layerOf(file) < 0),
    [],
  );
});

test("imports run down the list of folders", () => {
  assert.deepEqual(
    [...imports, ...typeImports].filter(([from, to]) => layerOf(to) < layerOf(from)),
    [],
  );
});

test("a feature is reached from outside only through its index.js", () => {
  const entering = imports.filter(([from, to]) => featureOf(to) && featureOf(to) !== featureOf(from));
  assert.deepEqual(
    entering.filter(([, to]) => to !== `features/${featureOf(to)}/index.js`),
    [],
  );
});

test("no features import each other in a circle", () => {
  const edges = imports.map((edge) => edge.map(featureOf)).filter(([from, to]) => from && to && from !== to);
  assert.equal(circleIn(edges), undefined);
});

test("no files import each other in a circle", () => {
  assert.deepEqual(
    circleIn([
      ["a", "b"],
      ["b", "a"],
    ]),
    ["a", "b", "a"],
  );
  assert.equal(circleIn(imports), undefined);
});
