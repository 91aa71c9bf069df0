// String tensors. open-dtypes.test.mjs sweeps every function with them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import * as tl from "tensorlane";
import { assertThrows } from "./support/compare.mjs";

const holds = (tensor, expected) => assert.deepEqual(tensor.toArray(), expected);

test("creation and printing", () => {
  assert.equal(tl.tensor("a\0\ud800").item(), "a\0\ud800");
  holds(tl.tensor(["a", "b"], { shape: [2, 1] }), [["a"], ["b"]]);
  holds(tl.cat([tl.tensor([], { dtype: "string" }), tl.full([1], "string")]), ["string"]);
  holds(tl.empty([2], { dtype: tl.string }), ["", ""]);
  holds(tl.fullLike(tl.tensor(["a"]), "b"), ["b"]);
  holds(tl.zerosLike(tl.tensor(["a"]), { dtype: "int8" }), [0]);
  holds(tl.where(tl.tensor([true, false]), "yes", "no"), ["yes", "no"]);
  assert.equal(String(tl.tensor(["a", 'b"'])), 'tensor(["a", "b\\""], dtype=string)');
  const spec = tl.infer((x) => x.add("!").get("1:"), tl.spec(tl.string, [3, "N"]));
  assert.deepEqual([spec.dtype, spec.shape], [tl.string, [2, "N"]]);
});

test("strings never mix with numbers", () => {
  const words = tl.tensor(["1"]);
  const numbers = tl.ones([1]);
  const mixtures = [
    () => tl.tensor(["a", 1]),
    () => tl.tensor([1, "a"]),
    () => tl.tensor(["1"], { dtype: "int32" }),
    () => words.add(1),
    () => words.eq(numbers),
    () => words.to(tl.int32),
    () => words.fill_(0),
    () => words.set([0], 0),
    () => words.add("a", { out: numbers }),
    () => words.toBytes(),
    () => words.withData(() => {}),
    () => numbers.to(tl.string),
    () => numbers.add("a"),
    () => numbers.get(words),
    () => numbers.neg({ out: words }),
    () => tl.fullLike(words, 0),
    () => tl.fromBytes(new Int32Array(1), { dtype: "string" }),
    () => tl.saveSafetensors({ words }),
  ];
  for (const mix of mixtures) assert.throws(mix, TypeError, String(mix));
  holds(words, ["1"]);
});

test("order is by code point", () => {
  const sorted = ["", "Z", "a", "a\0", "\ud83d", "\ud83d\uffff", "\uffee", "🐈", "🐕"];
  const words = tl.tensor(sorted.toReversed());
  holds(words.msort(), sorted);
  holds(tl.searchsorted(words.msort(), tl.tensor(["b", "🐉"])), [4, 8]);
  assert.equal(words.lt("\uffff").sum().item(), 7);
  const [values, inverse, counts] = tl.tensor(["b", "a", "b"]).unique(true, true, true);
  assert.deepEqual(
    [values, inverse, counts].map((x) => x.toArray()),
    [
      ["a", "b"],
      [1, 0, 1],
      [1, 2],
    ],
  );
});

test("views alias, copies do not, and a failed write changes nothing", () => {
  const x = tl.tensor(["a", "b", "c", "d"]);
  const tail = x.get("2:");
  const copy = x.clone();
  tail.set([0], "z");
  assert.equal(tail.add_("!"), tail);
  x.get(":2").maximum_("aa");
  holds(x, ["aa", "b", "z!", "d!"]);
  x.set(["1:"], x.get(":-1"));
  x.set([x.eq("aa")], ["p", "q"]);
  x.scatter_(0, tl.tensor([2], { dtype: "int32" }), "r");
  tl.add("<", tail, { accumulate: tail });
  assertThrows(() => x.set([[0, 9]], "no"), RangeError, /9/);
  assertThrows(() => x.add_(tl.tensor([["no"], ["no"]])), RangeError, /shape/);
  assertThrows(() => x.get(0).expand(2).add_("no"), RangeError, /expanded/);
  holds(x, ["p", "q", "r<r", "z!<z!"]);
  holds(copy, ["a", "b", "c", "d"]);
});

test("strings survive eviction, and their views still alias", () => {
  const x = tl.tensor(["a", "b"]);
  const last = x.get(1);
  const { evictedBytes } = tl.memory();
  for (let i = 0; i < 10_000; i++) tl.ones([2]);
  assert.ok(tl.memory().evictedBytes > evictedBytes);
  last.fill_("c");
  holds(x, ["a", "c"]);
});

test("dropped and overwritten strings are freed", () => {
  const program = `
    import * as tl from "tensorlane";
    const kept = tl.tensor(["a", "b"]);
    for (let i = 0; i < 3000; i++) {
      const word = Buffer.alloc(100_000, String(i)).toString();
      kept.set([0], word);
      tl.tensor([word, "c"]).flip(0);
    }`;
  const flags = ["--max-old-space-size=64", "--input-type=module", "--eval", program];
  const { status, stderr } = spawnSync(process.execPath, flags, { encoding: "utf8" });
  assert.equal(status, 0, stderr);
});

test("a result beyond the limits is refused", () => {
  const column = tl.full([5000, 1], "a");
  assertThrows(() => column.add(column.T), RangeError, /at most/);
  assertThrows(() => tl.saveNpy(tl.tensor(["a\0"])), RangeError, /NUL/);
});

test("an archive of strings loads again", async () => {
  const words = tl.tensor([
    ["a", "🐈"],
    ["", "dé"],
  ]);
  const loaded = await tl.loadNpz(tl.saveNpz({ words, flipped: words.T }));
  holds(loaded.words, words.toArray());
  holds(loaded.flipped, words.T.toArray());
});
