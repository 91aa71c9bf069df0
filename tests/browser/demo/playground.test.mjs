import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as references from "./references.mjs";
import {
  describePanel,
  pixelsOf,
  pressWithControl,
  textOf,
  textsOf,
  waitForText,
} from "./support.mjs";

const STATUS = "[role=status]";
const ENTRY = ".playground-entry";

/** Pastes a program over the editor's, and runs it from the keyboard. */
async function start(page, code) {
  await page.focus(".cm-content");
  await pressWithControl(page, "a");
  const paste = (editor, code) => {
    const event = new Event("paste", { bubbles: true, cancelable: true });
    editor.dispatchEvent(Object.assign(event, { clipboardData: { getData: () => code } }));
  };
  await page.$eval(".cm-content", paste, code);
  await pressWithControl(page, "Enter");
}

async function finish(page) {
  const hasEnded = (status) => document.querySelector(status).textContent !== "Running…";
  await page.waitForFunction(hasEnded, {}, STATUS);
  return {
    outputs: (await textsOf(page, ENTRY)).map((text) => text.trim()),
    error: (await textsOf(page, "[role=alert]")).join(),
  };
}

async function run(page, code) {
  await start(page, code);
  return finish(page);
}

/** Runs an example followed by its reference, and gives what that returns. */
async function compare(page, name) {
  const path = new URL(`../../../web/panels/playground/examples/${name}.js`, import.meta.url);
  const reference = String(references[name]);
  const variables = /\{.*?\}/.exec(reference)[0];
  const check = `console.log(JSON.stringify((${reference})(${variables})));`;
  const { outputs, error } = await run(page, readFileSync(path, "utf8") + check);
  assert.equal(error, "");
  return JSON.parse(outputs.at(-1));
}

function assertRowsClose(actual, expected, tolerance) {
  assert.equal(actual.length, expected.length);
  const gaps = actual.flat().map((value, i) => Math.abs(value - expected.flat()[i]));
  assert.ok(Math.max(...gaps) < tolerance, `${actual} is not ${expected}`);
}

describePanel("playground", (tab) => {
  test("starts with a table, a heat map and an image", async () => {
    const { page } = tab;
    assert.equal((await finish(page)).error, "");
    assert.deepEqual(await textsOf(page, "[aria-pressed=true]"), ["Table", "Heat map", "Image"]);
    assert.deepEqual(await textsOf(page, "tbody tr:first-child td"), ["1.5", "1", "0.5", "0"]);
  });

  test("the detector example prepares its input and finds the three things", async () => {
    const { shape, inputError, confident, expected, actual } = await compare(tab.page, "detector");
    assert.deepEqual(shape, [1, 3, 320, 320]);
    assert.ok(inputError < 1e-5, `off by ${inputError}`);
    assert.ok(confident > 20);
    assert.deepEqual(actual.map((box) => box[5]).sort(), [0, 1, 2]);
    assertRowsClose(actual, expected, 1e-3);
  });

  test("the search example finds the ten nearest rows, in order", async () => {
    const { dtype, expected, actual } = await compare(tab.page, "search");
    assert.equal(dtype, "bfloat16");
    assertRowsClose(actual, expected, 1e-6);
  });

  test("the module example matches PyTorch", async () => {
    await tab.page.select("select", "module");
    const { outputs } = await finish(tab.page);
    assert.match(outputs.at(-2), /^(9[5-9]|100) of 100 are right$/);
    assert.ok(Number(/PyTorch: (.*)/.exec(outputs.at(-1))[1]) < 1e-4, outputs.at(-1));
  });

  test("the heat example matches a float64 loop", async () => {
    const { error, hottest } = await compare(tab.page, "heat");
    assert.ok(hottest > 10 && hottest < 90);
    assert.ok(error < 1e-3, `off by ${error}`);
  });

  test("shows any kind of value, as text", async () => {
    const { page } = tab;
    const { outputs, error } = await run(
      page,
      `const loop = { name: "<b>" };
      loop.self = [loop];
      console.log("<i>", 2n, loop, tl.float16, tl.tensor(3));
      console.log(tl.tensor(["<u>", "b"]), tl.tensor([new tl.Complex(1, -2)]), tl.tensor([2n ** 62n]));
      console.log(tl.zeros([0, 3]), tl.empty([9], { device: "meta" }), tl.tensor([NaN, NaN]));
      console.log(tl.tensor([4, 9]).max(0));
      console.log(tl.ones([1], { dtype: "bool" }).expand(40, 5000, 5000));`,
    );
    assert.equal(error, "");
    assert.match(outputs[0], /^<i> 2n \{ name: "<b>", self: \[.*….* float16 tensor\(3/);
    assert.match(outputs[2], /^float32 \[0, 3\]float32 \[9\] on meta/);
    assert.match(outputs[3], /^values: tensor\(9.* indices: tensor\(1/);
    assert.match(outputs[4], /First 16 of 40 planes · Subsampled/);
    const cells = ["<u>", "b", "1-2j", "4611686018427387904", "NaN", "NaN"];
    assert.deepEqual(await textsOf(page, "tbody td"), cells);
  });

  test("colours a heat map from dark to light, and leaves out NaN", async () => {
    const { page } = tab;
    await run(page, "console.log(tl.tensor([7, NaN, -1]))");
    await page.focus("[aria-pressed=false]");
    await page.keyboard.press("Enter");
    assert.deepEqual(
      await pixelsOf(page, "canvas"),
      [252, 240, 176, 255, 0, 0, 0, 0, 22, 17, 54, 255],
    );
    assert.equal(await textOf(page, ".heat-legend"), "-17");
  });

  test("gives an error's line, and goes there", async () => {
    const { page } = tab;
    const line = "ones([2, 3]).add(ones([2]));";
    const { error } = await run(page, `import { ones } from "tensorlane";\n\n${line}\n`);
    assert.equal(error, `RangeError: add: cannot broadcast [2, 3] with [2]Line 3: ${line}`);
    await page.click("[role=alert] button");
    assert.equal(await page.evaluate(() => String(getSelection())), line);
    assert.match(
      (await run(page, "let a;\nlet b = ;\nlet c;")).error,
      /^SyntaxError.*Line 2: let b/,
    );
    await start(page, "setTimeout(() => tl.ones([-1]));");
    await waitForText(page, "[role=alert]", "Line 1: setTimeout");
  });

  test("stops a loop that logs for ever, and runs again", async () => {
    const { page } = tab;
    await start(page, "for (;;) console.log(1);");
    await waitForText(page, ".playground-output", "Only the first 200");
    assert.equal(await textOf(page, STATUS), "Running…");
    await page.click("[name=stop]");
    assert.equal(await textOf(page, STATUS), "Stopped");
    assert.deepEqual((await run(page, "console.log(await 5)")).outputs, ["5"]);
  });

  test("Stop ends the worker", async () => {
    const { page } = tab;
    await run(
      page,
      `const channel = new BroadcastChannel("beat"); setInterval(() => channel.postMessage(0), 5);`,
    );
    const isBeating = () =>
      new Promise((resolve) => {
        const channel = new BroadcastChannel("beat");
        channel.onmessage = () => resolve(true);
        setTimeout(() => resolve(false), 300);
      });
    await page.waitForFunction(isBeating);
    await page.click("[name=stop]");
    await page.waitForFunction(`(${isBeating})().then((beating) => !beating)`, { timeout: 5000 });
  });

  test("the editor completes the library's names, and Tab leaves it", async () => {
    await tab.page.focus(".cm-content");
    await pressWithControl(tab.page, "a");
    await tab.page.keyboard.type("tl.lins");
    await waitForText(tab.page, ".cm-tooltip-autocomplete", "linspace");
    await tab.page.keyboard.press("Tab");
    assert.equal(await tab.page.$(".cm-content:focus"), null);
  });
});
