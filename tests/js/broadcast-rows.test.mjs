// Rows that each meet one value, against the same op on operands of equal shape.
import { test } from "node:test";
import * as tl from "tensorlane";
import { assertTensor } from "./support/compare.mjs";

const generator = new tl.Generator(5);
const OPS = ["add", "sub", "mul", "maximum", "minimum"];
const LENGTHS = [15, 16, 17, 31, 32, 33, 112, 397];

function forEachCase(check) {
  for (const op of OPS) {
    for (const length of LENGTHS) {
      tl.scope(() => {
        const whole = tl.randn([9, length + 3], { generator });
        const column = tl.randn([9, 2], { generator }).get(":", "1:");
        column.set([4, 0], Number.NaN);
        const spread = column.expand([9, length]).contiguous();
        check({ op, whole, rows: whole.get(":", "1:-2"), column, spread }, `${op} of ${length}`);
      });
    }
  }
}

test("a column or a number may be on either side of the rows", () => {
  forEachCase(({ op, rows, column, spread }, label) => {
    const dense = rows.contiguous();
    for (const x of [rows, dense]) {
      assertTensor(tl[op](x, column), tl[op](dense, spread), { label });
      assertTensor(tl[op](column, x), tl[op](spread, dense), { label });
      assertTensor(tl[op](x, 0.3), tl[op](dense, 0.3), { label });
      assertTensor(tl[op](0.3, x), tl[op](0.3, dense), { label });
    }
  });
});

test("in place, each element changes once and its neighbours stay", () => {
  forEachCase(({ op, whole, rows, column, spread }, label) => {
    const inside = tl[op](rows.contiguous(), spread);
    const expected = tl.cat([whole.get(":", ":1"), inside, whole.get(":", "-2:")], 1);
    rows[`${op}_`](column);
    assertTensor(whole, expected, { label });
  });
});

test("the column may lie among the rows that it changes", () => {
  forEachCase(({ op, rows }, label) => {
    const first = rows.get(":", ":1");
    const expected = tl[op](rows.contiguous(), first.expand(rows.shape).contiguous());
    assertTensor(rows[`${op}_`](first).contiguous(), expected, { label });
  });
});
