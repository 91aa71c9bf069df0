import assert from "node:assert/strict";
import { test } from "node:test";
import * as tl from "tensorlane";
import { describePanel, dropFile, textOf, textsOf, waitForText } from "./support.mjs";

const STATUS = "[role=status]";

/** Each entry's name, with its facts and the counts of its histogram. */
async function entriesOf(page) {
  const read = () =>
    [...document.querySelectorAll(".files-entry")].map((entry) => {
      const texts = (selector) =>
        [...entry.querySelectorAll(selector)].map((found) => found.textContent);
      const facts = Object.fromEntries(texts("dt").map((term, i) => [term, texts("dd")[i]]));
      const bins = texts("title").map((text) => Number(text.replace(/\D/g, "")));
      return [texts("strong")[0], { facts, bins }];
    });
  return Object.fromEntries(await page.evaluate(read));
}

async function open(page, name, bytes) {
  await dropFile(page, name, bytes);
  await waitForText(page, STATUS, "Showing");
  assert.equal(await textOf(page, "h3"), name);
  return entriesOf(page);
}

describePanel("files", (tab) => {
  test("starts with a sample, and opens the digit model", async () => {
    const { page } = tab;
    await waitForText(page, STATUS, "Showing 5 of 5");
    await page.click("[name=model]");
    await waitForText(page, STATUS, "Showing 16 of 16");
    assert.match(await textOf(page, ".files-list header"), /Alpaydin/);
  });

  test("summarizes each kind of tensor in an archive", async () => {
    const archive = tl.saveNpz({
      whole: tl.tensor([2, 4, 4, 4, 5, 5, 7, 9], { dtype: tl.int64 }),
      holes: tl.tensor([NaN, -1, Infinity, 3]),
      huge: tl.tensor([-1.5e308, 1.5e308], { dtype: tl.float64 }),
      constant: tl.zeros([5]),
      complex: tl.tensor([new tl.Complex(3, 4), new tl.Complex(0, -1)]),
      columns: tl.arange(6).reshape(2, 3).T,
      nothing: tl.zeros([0, 2]),
      nan: tl.tensor(NaN),
      words: tl.tensor(["a", "b", "a"]),
    });
    const entries = await open(tab.page, "mixed.npz", archive);
    assert.deepEqual(entries.whole, {
      facts: { min: "2", max: "9", mean: "5", std: "2" },
      bins: [1, 0, 3, 2, 0, 1, 0, 1],
    });
    assert.deepEqual(entries.holes.facts, {
      min: "-1",
      max: "3",
      mean: "1",
      std: "2",
      "not finite": "2",
    });
    assert.deepEqual([entries.huge.facts.mean, entries.huge.facts.std], ["0", "1.500e+308"]);
    assert.deepEqual(entries.huge.bins, [1, 0, 1]);
    assert.deepEqual(entries.constant.bins, [5]);
    assert.equal(entries.complex.facts["mean |z|"], "3");
    assert.deepEqual(entries.columns.bins, [1, 1, 1, 1, 1, 1]);
    assert.deepEqual(entries.nothing.facts, { elements: "0" });
    assert.deepEqual(entries.nan.facts, { "not finite": "1" });
    assert.deepEqual(entries.words.facts, { distinct: "2" });
  });

  test("combines the pieces of a large array, and fills the progress bar", async () => {
    const { page } = tab;
    const steps = tl.arange(1_200_000).ge(900_000).to(tl.uint8).mul(4);
    const entries = await open(page, "steps.NPY", tl.saveNpy(steps));
    const { facts, bins } = entries.steps;
    assert.deepEqual([Number(facts.mean), facts.std], [1, "1.732"]);
    assert.deepEqual(bins, [900_000, 0, 0, 0, 300_000]);
    assert.equal(await page.$eval("progress", (bar) => bar.position), 1);
  });

  test("keeps names, metadata and values as text, and opens a row from the keyboard", async () => {
    const { page } = tab;
    const tensors = { "<img src=x>": tl.tensor([1.5, 2], { dtype: tl.bfloat16 }) };
    const bytes = tl.saveSafetensors(tensors, { metadata: { "<b>": "<i>" } });
    assert.deepEqual(Object.keys(await open(page, "<u>.safetensors", bytes)), ["<img src=x>"]);
    assert.deepEqual(await textsOf(page, ".files-list header :is(dt, dd)"), ["<b>", "<i>"]);
    await page.focus("summary");
    await page.keyboard.press("Enter");
    await page.waitForSelector("tbody");
    assert.deepEqual(await textsOf(page, "tbody td"), ["1.5", "2"]);
    assert.equal(await page.$("#files :is(img, b, i, u)"), null);
  });

  test("lists many tensors a page at a time, in numeric order", async () => {
    const { page } = tab;
    const names = Array.from({ length: 60 }, (_, i) => `layer.${i}`);
    const layers = Object.fromEntries(names.toReversed().map((name) => [name, tl.ones([2])]));
    assert.deepEqual(
      Object.keys(await open(page, "deep.npz", tl.saveNpz(layers))),
      names.slice(0, 50),
    );
    await page.click("[name=more]");
    await waitForText(page, STATUS, "Showing 60 of 60");
    assert.deepEqual(Object.keys(await entriesOf(page)), names);
  });

  test("cancels a load, and shows only the file that follows", async () => {
    const { page } = tab;
    const cancelAtOnce = (bar) => {
      const cancel = () => document.querySelector("[name=cancel]").click();
      bar.closest(".panel").addEventListener("drop", cancel, { once: true });
    };
    await page.$eval("progress", cancelAtOnce);
    await dropFile(page, "first.npy", tl.saveNpy(tl.ones([3])));
    assert.equal(await textOf(page, STATUS), "Cancelled");
    assert.deepEqual(Object.keys(await open(page, "second.npy", tl.saveNpy(tl.ones([3])))), [
      "second",
    ]);
    assert.equal(await textOf(page, "[role=alert]"), "");
  });

  test("says why a file cannot be read", async () => {
    const { page } = tab;
    await dropFile(page, "<b>cut.npy", tl.saveNpy(tl.ones([100])).slice(0, 200));
    await waitForText(page, "[role=alert]", "Could not read <b>cut.npy");
    assert.match(await textOf(page, "[role=alert]"), /truncated/);
    assert.deepEqual(await entriesOf(page), {});
    await dropFile(page, "model.pt", "anything");
    await waitForText(page, "[role=alert]", "ends in .npy, .npz or .safetensors");
  });
});
