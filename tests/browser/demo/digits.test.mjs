import assert from "node:assert/strict";
import { test } from "node:test";
import { digitStrokes } from "./strokes.mjs";
import { describePanel, nextFrame, textOf, textsOf } from "./support.mjs";

async function reading(page) {
  await nextFrame(page);
  return textOf(page, "output");
}

/** Clears the pad, and draws with the mouse in a square of this share of its side. */
async function draw(page, strokes, share = 1) {
  await page.$eval("[name=clear]", (button) => button.click());
  const box = await (await page.$(".digits-pad")).boundingBox();
  const toPage = (start, value) => Math.round(start + (value / 100) * share * box.width);
  const moveTo = ([x, y]) => page.mouse.move(toPage(box.x, x), toPage(box.y, y));
  for (const [first, ...rest] of strokes) {
    await moveTo(first);
    await page.mouse.down();
    for (const point of rest) await moveTo(point);
    await page.mouse.up();
  }
}

describePanel("digits", (tab) => {
  test("starts with a 3, and credits the data", async () => {
    assert.equal(await reading(tab.page), "3");
    assert.match(await textOf(tab.page, ".digits-reading"), /Alpaydin and C\. Kaynak/);
  });

  test("reads each digit, drawn with the mouse", async () => {
    for (const [digit, strokes] of digitStrokes.entries()) {
      await draw(tab.page, strokes);
      assert.equal(await reading(tab.page), `${digit}`);
    }
    const percents = (await textsOf(tab.page, ".digits-odds small")).map(Number.parseFloat);
    assert.ok(percents[9] > 50 && Math.abs(percents.reduce((a, b) => a + b) - 100) <= 5);
  });

  test("scales a small drawing in a corner to the ink and height of the training digits", async () => {
    await draw(tab.page, digitStrokes[4], 0.4);
    assert.equal(await reading(tab.page), "4");
    const ink = await tab.page.$$eval(".digits-grid span", (cells) =>
      cells.map(({ style }) => style.opacity * 16),
    );
    const total = (counts) => counts.reduce((a, b) => a + b);
    assert.ok(ink.every(Number.isInteger) && Math.abs(total(ink) - 310) < 20, `${ink}`);
    assert.ok(total(ink.slice(0, 8)) > 0 && total(ink.slice(-8)) > 0, `${ink}`);
  });

  test("takes a lone dot", async () => {
    await draw(tab.page, [[[50, 50]]]);
    assert.match(await reading(tab.page), /^\d$/);
  });

  test("draws and clears from the keyboard", async () => {
    const { page } = tab;
    const press = async (key, times = 1) => {
      for (let i = 0; i < times; i++) await page.keyboard.press(key);
    };
    await page.focus(".digits-pad");
    await press("Delete");
    await press("ArrowUp", 7);
    assert.equal(await reading(page), "–");
    await press(" ");
    await press("ArrowRight", 7);
    await press("ArrowDown", 4);
    await page.keyboard.down("ArrowDown");
    await press("ArrowLeft", 4);
    await page.keyboard.up("ArrowDown");
    await press("ArrowDown", 3);
    await press(" ");
    await press("ArrowRight", 4);
    assert.equal(await reading(page), "7");
  });
});
