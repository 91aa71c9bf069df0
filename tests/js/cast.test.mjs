// Casts do not depend on length or layout. oracle.test.mjs checks their values.
import { test } from "node:test";
import * as tl from "tensorlane";
import { assertTensor } from "./support/compare.mjs";
import { DTYPES, HALVES } from "./support/dtypes.mjs";
import { loadCases, toTensor } from "./support/fixtures.mjs";
import { Random } from "./support/random.mjs";
import { Sweep, tailLengths } from "./support/sweep.mjs";

const cases = loadCases("cast");
const rowMajor = { memoryFormat: tl.contiguousFormat };

for (const source of DTYPES) {
  test(`casts from ${source}`, () => {
    const { inputs } = cases.find(({ inputs }) => inputs.x.dtype === source);
    for (const dtype of DTYPES) {
      tl.scope(() => {
        const label = `${source} to ${dtype}`;
        const sweepWith = (options) => {
          const cast = (x) => x.to({ dtype, copy: true, ...options });
          return new Sweep(label, cast, [toTensor(inputs.x)], new Random(label));
        };
        const preserving = sweepWith({});
        preserving.lengths([...tailLengths(1), 9001]);
        preserving.layouts([19, 21]);
        preserving.expanded([19], 5);

        const reordering = sweepWith(rowMajor);
        reordering.layouts([2, 5, 3]);
        reordering.layouts([67, 131], ["transposed"]);
        if (dtype !== source && dtype !== "float32") return;
        reordering.layouts([259, 301]);
        for (const channels of [2, 3, 4]) {
          reordering.layouts([2999, channels]);
          reordering.layouts([channels, 2999], ["transposed"]);
        }
      });
    }
  });
}

test("every half float widens to the value of its fields, and narrows back", () => {
  const patterns = new Uint16Array(2 ** 16).map((_, i) => i);
  for (const dtype of HALVES) {
    const [fractionBits, bias] = dtype === "float16" ? [10, 15] : [7, 127];
    const decode = (bits) => {
      const sign = bits >> 15 ? -1 : 1;
      const exponent = (bits & 0x7fff) >> fractionBits;
      const fraction = (bits % 2 ** fractionBits) / 2 ** fractionBits;
      if (exponent === 2 * bias + 1) return fraction === 0 ? sign * Infinity : Number.NaN;
      return sign * (exponent === 0 ? 2 * fraction : 1 + fraction) * 2 ** (exponent - bias);
    };
    const halves = tl.fromBytes(patterns, { dtype });
    const values = tl.tensor(Float64Array.from(patterns, decode));
    assertTensor(halves.to(tl.float64), values);
    assertTensor(values.to({ dtype }), halves);
    assertTensor(values.to(tl.float32).to({ dtype }), halves);
  }
});
