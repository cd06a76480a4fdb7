import assert from "node:assert/strict";
import { test } from "node:test";
import { readGuess } from "../src/features/lessons/guess.js";
import { readValues, writeValues } from "../src/features/study/values.js";
import { readNumber, readNumbers, Unreadable, writeNumber } from "../src/lib/numbers.js";

const WHOLE = { whole: true };
const CHANCE = { percent: true };
const refused = (read, words) =>
  assert.throws(read, (error) => error instanceof Unreadable && error.message.includes(words));

test("numbers are read as people write them", () => {
  const cases = [
    ["1/2", 0.5],
    ["-1/3", -1 / 3],
    [" − 1 / 4 ", -0.25],
    ["1,5/3", 0.5],
    ["2,5", 2.5],
    ["0,125", 0.125],
    [",5", 0.5],
    ["5.", 5],
    ["–2", -2],
    ["+3", 3],
    ["-0", 0],
    ["1e-6", 1e-6],
    ["2,5E−1", 0.25],
    ["1.250", 1.25],
    ["1234,567", 1234.567],
    ["1,000,000", 1e6],
    ["1.000.000", 1e6],
    ["1,000.5", 1000.5],
    ["1.000,5", 1000.5],
    ["10\u202f000", 10000],
  ];
  for (const [text, value] of cases) assert.equal(readNumber(text), value, text);
});

test("what is no number is refused", () => {
  for (const text of [
    "abc",
    "1/2/3",
    "1 1/2",
    "1 2",
    "1,2,3",
    "1.2.3",
    "--1",
    "0x10",
    "Infinity",
    "/2",
    "e5",
    "%",
  ])
    refused(() => readNumber(text, CHANCE), "is not a number");
  refused(() => readNumber(" "), "is needed");
  refused(() => readNumber("1/0"), "divides by zero");
  refused(() => readNumber("1e999"), "too large");
  refused(() => readNumber(`${"1".repeat(1e6)}x`), "is not a number");
});

test("1,000 is a thousand only where it cannot be one", () => {
  assert.equal(readNumber("1,000", WHOLE), 1000);
  refused(() => readNumber("1,000"), "could mean 1000 or 1.");
  refused(() => readNumber("-2,500"), "could mean -2500 or -2.5.");
  refused(() => readNumber("1/1,000"), "could mean");
  refused(() => readNumber("1.000", WHOLE), "could mean 1000 or 1.");
});

test("a whole number is never rounded", () => {
  for (const text of ["1/2", "2,5", "2.5", "1e-1"])
    refused(() => readNumber(text, WHOLE), "not a whole number");
  assert.equal(readNumber("1e6", WHOLE), 1e6);
  refused(() => readNumber("1e20", WHOLE), "too large");
});

test("a percentage is taken for a chance alone", () => {
  assert.equal(readNumber("7 %", CHANCE), 0.07);
  assert.equal(readNumber("33,3%", CHANCE), 0.333);
  refused(() => readNumber("7%"), "percentage");
});

test("a field shows thirds as thirds, and reads back what it shows", () => {
  const shown = [1 / 3, 0.333333333333, -2 / 7, 0.25, 0.1 + 0.2, 0.333, 1e-12, 2 ** 53].map(writeNumber);
  assert.deepEqual(shown, ["1/3", "1/3", "-2/7", "0.25", "0.3", "0.333", "1e-12", "9007199254740992"]);
  for (const x of [Math.PI, 1.125, -1e21, 5 / 6, 123456.789]) assert.equal(readNumber(writeNumber(x)), x);
});

test("lists of whole numbers", () => {
  for (const text of ["0 -1 2", "0,−1,2", "[0, -1, 2]", "0; -1; 2,"])
    assert.deepEqual(readNumbers(text, WHOLE), [0, -1, 2], text);
  assert.deepEqual(readNumbers("128,128", WHOLE), [128, 128]);
  assert.deepEqual(readNumbers("1,000", WHOLE), [1000]);
  assert.deepEqual(readNumbers("", WHOLE), []);
  for (const text of ["0 1/2", "0 1,5 2"]) refused(() => readNumbers(text, WHOLE), "not a whole number");
  refused(() => readNumbers("32 x 32", WHOLE), "is not a number");
});

test("a study's values", () => {
  for (const text of ["0.1,0.5", "0,1; 0,5", "0,1 0,5", "0,1, 0,5", "1/10,1/2", "10 %, 1 / 2"])
    assert.deepEqual(readValues(text, CHANCE), [0.1, 0.5], text);
  assert.deepEqual(readValues("1,2,4", {}), [1, 2, 4]);
  refused(() => readValues("0,5", {}), "one number or two");
  refused(() => readValues("0.1, 0.2x", {}), "is not a number");
  const values = [1 / 3, null, true, "epsilon-greedy", [32, 32], []];
  assert.deepEqual(readValues(writeValues(values), {}), values);
});

test("an answer in percent may be a fraction", () => {
  for (const text of ["25", "25 %", "1/4"]) assert.equal(readGuess(text, true), 25);
  assert.equal(readGuess("−1/4", false), -0.25);
});
