import assert from "node:assert/strict";
import { test } from "node:test";
import { describePanel, fillForm, pressWithControl, textOf, textsOf } from "./support.mjs";

const CONVERSION = ".types-conversion";
const PROMOTION = ".types-promotion";
const TRACE = ".types-trace";

/** The first slot of the form that is marked, and the slots that are. */
async function matchOf(page, code) {
  await fillForm(page, CONVERSION, { code });
  const [form] = await textsOf(page, ".types-forms [aria-current]");
  return [form && /\((\w+)/.exec(form)[1], ...(await textsOf(page, ".types-forms mark"))];
}

describePanel("types", (tab) => {
  test("marks the form and the slots of a to() call", async () => {
    const matches = {
      "": ["device"],
      '"meta", tl.int8': ["device", "device", "dtype"],
      'tl.device("cpu"), null, true': ["device", "device", "dtype", "nonBlocking"],
      '{ dtype: "int8", copy: true }': ["device", "dtype", "copy"],
      '"cuda"': ["device", "device"],
      0: ["device", "device"],
      "Number, false, true": ["dtype", "dtype", "nonBlocking", "copy"],
      "undefined, true, { dtype: tl.int8 }": ["dtype", "dtype", "nonBlocking"],
      "tl.arange(2), { memoryFormat: null }": ["tensor", "tensor", "memoryFormat"],
      "{ tensor: x }": ["tensor", "tensor"],
      "1, true": ["tensor", "tensor", "nonBlocking"],
      2.5: ["tensor", "tensor"],
      'tl.float16, { device: "cpu" }': [undefined],
      "tl.": [undefined],
    };
    for (const [code, expected] of Object.entries(matches)) {
      assert.deepEqual(await matchOf(tab.page, code), expected, code);
    }
    await matchOf(tab.page, '"float16"');
    assert.match(await textOf(tab.page, `${CONVERSION} .error`), /not a device.*pass tl\.float16/);
  });

  test("shows the strides and the memory of a typed call's result", async () => {
    const { page } = tab;
    await page.focus(`${CONVERSION} [name=code]`);
    await pressWithControl(page, "a");
    await page.keyboard.type("{memoryFormat:tl.channelsLast}\n");
    const result = ".types-layout:last-child";
    assert.deepEqual(await textsOf(page, `${result} dd`), [
      "float32",
      "cpu",
      "[1, 3, 2, 4]",
      "[24, 1, 12, 3]",
    ]);
    assert.deepEqual((await textsOf(page, `${result} span`)).slice(0, 4), ["0", "8", "16", "1"]);

    await page.select("[name=source]", 'tl.zeros([1, 3, 2, 4]).get("...", "::2")');
    await page.click(`${CONVERSION} .types-presets button`);
    assert.equal(await textOf(page, `${result} h4`), "Result: the same tensor");
    assert.deepEqual((await textsOf(page, `${result} span`)).slice(0, 4), ["0", "", "1", ""]);
  });

  test("promotes two operands, from the lists or the table", async () => {
    const { page } = tab;
    for (const [left, op, right, expected, cell] of [
      ["uint8", "add", "0.5", "weak float32", "f32*"],
      ["bfloat16", "add", "float16", "float32", "f32"],
      ["int64", "div", "2", "float64", "f64"],
      ["float32", "bitwiseAnd", "int8", "", "–"],
    ]) {
      await fillForm(page, PROMOTION, { left, op, right });
      assert.equal(await textOf(page, "output"), expected);
      assert.equal(await textOf(page, "td[aria-current]"), cell);
    }
    assert.match(await textOf(page, `${PROMOTION} .error`), /bitwiseAnd.*integer/);
    await page.click("tbody tr:nth-child(2) td:nth-of-type(6)");
    assert.equal(await textOf(page, "output"), "int16");
  });

  test("draws a trace, with each node below its inputs and clear of the others", async () => {
    const { page } = tab;
    await fillForm(page, TRACE, {
      x: "uint8 [N, ?]",
      y: "float32 [1]",
      code: "tl.where(x.gt(y), x, y).sum(1)",
    });
    const lines = (await textOf(page, `${TRACE} pre`)).split("\n");
    assert.match(lines.at(-1), /float32\[N\] = sum/);
    const titles = await textsOf(page, ".types-graph text:first-of-type");
    assert.deepEqual(
      [titles[0], titles[1], titles.at(-1), titles.length],
      ["x", "y", "sum", lines.length],
    );

    const boxes = await page.$$eval(".types-graph rect", (all) =>
      all.map((box) => box.getBoundingClientRect().toJSON()),
    );
    const inputs = lines.map((line) =>
      [...line.split("=")[1].matchAll(/%(\d+)/g)].map((match) => match[1]),
    );
    assert.equal((await page.$$(".types-graph path")).length, inputs.flat().length);
    for (const [i, box] of boxes.entries()) {
      for (const input of inputs[i]) assert.ok(boxes[input].bottom < box.top);
      for (const other of boxes.slice(0, i).filter(({ top }) => top === box.top)) {
        assert.ok(other.right < box.left || box.right < other.left);
      }
    }
  });

  test("explains a trace that fails", async () => {
    const { page } = tab;
    await fillForm(page, TRACE, { x: "int8 [2]", y: "int8 [3]", code: "x.add(y)" });
    assert.match(await textOf(page, `${TRACE} .error`), /cannot broadcast \[2\] with \[3\]/);
    assert.equal(await page.$(".types-graph"), null);
    await fillForm(page, TRACE, { x: "int8" });
    assert.match(await textOf(page, `${TRACE} .error`), /expected a dtype and a shape/);
  });
});
