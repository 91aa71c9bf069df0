// Every row of the op table, for every dtype. oracle.test.mjs checks the values of each recorded
// case; this checks that they do not depend on length, layout, broadcasting or scalar operands.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as tl from "tensorlane";
import { DTYPES } from "./support/dtypes.mjs";
import { families, loadCases, toTensor } from "./support/fixtures.mjs";
import { Random } from "./support/random.mjs";
import { Sweep, tailLengths } from "./support/sweep.mjs";

const { ops } = JSON.parse(readFileSync(new URL("../../build/tables.json", import.meta.url)));
const recorded = families.flatMap(loadCases).filter(({ sweep }) => sweep !== undefined);

/** A scalar that promotes as the tensor does, and that wraps on overflow as it does. */
function scalarOf(tensor) {
  const value = tensor.item();
  return tensor.dtype.is("integer") ? new tl.TypedInt(value, tensor.dtype) : value;
}

function broadcasts(sweep, shape, small) {
  sweep.broadcast(shape, shape, small);
  sweep.broadcast(shape, small, shape);
}

function sweepSmall(sweep, dtype) {
  sweep.lengths(tailLengths(tl.dtype(dtype).itemsize));
  sweep.layouts([19, 21]);
  sweep.layouts([2, 5, 3]);
  sweep.expanded([19], 5);
  if (sweep.operands.length === 1) return;
  for (const small of [[21], [7, 1], []]) broadcasts(sweep, [7, 21], small);
  sweep.broadcast([7, 21], [7, 1], [21]);
  broadcasts(sweep, [5, 9, 3], [3]);
  for (const length of [1, 67, 67, 67]) sweep.scalars(length, scalarOf);
}

/** Arrangements that span several of the engine's blocks and tiles, with a part of one left over. */
const large = [
  (sweep) => sweep.lengths([4097, 20_011]),
  (sweep) => sweep.layouts([131, 197], ["transposed"]),
  (sweep) => sweep.layouts([3, 6007], ["strided", "reversed"]),
  (sweep) => sweep.layouts([6007, 3], ["offset", "transposed"]),
];
const largeBroadcasts = [
  (sweep) => broadcasts(sweep, [67, 259], [259]),
  (sweep) => broadcasts(sweep, [259, 67], [259, 1]),
  (sweep) => sweep.broadcast([131, 197], [131, 1], [197]),
  (sweep) => broadcasts(sweep, [61, 97, 3], [3]),
  (sweep) => broadcasts(sweep, [61, 97, 3], [61, 97, 1]),
  (sweep) => sweep.scalars(20_011, scalarOf),
];

for (const [row, { name, arity }] of ops.entries()) {
  test(`sweep: ${name}`, () => {
    for (const [column, dtype] of DTYPES.entries()) {
      const cases = recorded.filter(({ sweep }) => sweep[0] === name && sweep[1] === dtype);
      assert.notEqual(cases.length, 0, `no ${dtype} case for ${name}: see tests/oracle/README.md`);
      for (const { expression, inputs, expected } of cases) {
        if (expected.$ === "error") continue;
        tl.scope(() => {
          const operands = Object.values(inputs).map(toTensor);
          assert.equal(operands.length, arity);
          const run = new Function("tl", ...Object.keys(inputs), `return ${expression};`);
          const label = `${name} of ${dtype}`;
          const sweep = new Sweep(label, run.bind(null, tl), operands, new Random(label));
          sweepSmall(sweep, dtype);

          // Tiling does not depend on the op, so ops and dtypes take the large arrangements in turn.
          const turns = arity === 1 ? large : [...large, ...largeBroadcasts];
          for (const arrange of turns.filter((_, i) => (i + row + column) % 3 === 0))
            arrange(sweep);
        });
      }
    }
  });
}
