// Drives the built demo and checks its canvas against the same edit in plain JS.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, beforeEach, describe, test } from "node:test";
import { build } from "vite";
import { browserNames, launchBrowser, openPage } from "../../scripts/lib/browser.mjs";
import { root } from "../../scripts/lib/run.mjs";
import { serveFolder } from "../../scripts/lib/serve.mjs";

const WIDTH = 37;
const HEIGHT = 11;
const photo = Array.from({ length: WIDTH * HEIGHT * 4 }, (_, i) =>
  i % 4 === 3 ? 255 : (i * 89 + (i >> 5) * 31) % 256,
);

const blends = {
  multiply: (a, b) => a * b,
  screen: (a, b) => 1 - (1 - a) * (1 - b),
  lighten: Math.max,
  darken: Math.min,
  overlay: (a, b) => (a < 0.5 ? 2 * a * b : 1 - 2 * (1 - a) * (1 - b)),
};
const mix = (from, to, share) => from + (to - from) * share;
const channel = (hex, c) => Number.parseInt(hex.slice(1 + 2 * c, 3 + 2 * c), 16) / 255;

/** The unrounded RGBA values of one pixel. */
function expectedPixel(row, column, settings) {
  const { mode, top, bottom, opacity, exposure, contrast, saturation, split } = settings;
  const start = (row * WIDTH + column) * 4;
  if (column < Math.round(split * WIDTH)) return photo.slice(start, start + 4);
  const rgb = [0, 1, 2].map((c) => {
    const base = photo[start + c] / 255;
    const layer = mix(channel(top, c), channel(bottom, c), row / (HEIGHT - 1));
    return mix(0.5, mix(base, blends[mode](base, layer), opacity) * 2 ** exposure, contrast);
  });
  const grey = 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2];
  return [...rgb.map((v) => 255 * Math.min(1, Math.max(0, mix(grey, v, saturation)))), 255];
}

async function assertCanvasShows(page, settings) {
  const actual = await page.$eval("canvas", async (canvas) => {
    await new Promise(requestAnimationFrame);
    return [...canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data];
  });
  assert.equal(actual.length, photo.length);
  for (const [i, value] of actual.entries()) {
    const expected = expectedPixel(Math.floor(i / 4 / WIDTH), (i >> 2) % WIDTH, settings)[i % 4];
    assert.ok(Math.abs(value - expected) < 0.501, `byte ${i} is ${value}, not ${expected}`);
  }
}

function setControls(page, settings) {
  return page.$eval(
    "form",
    (form, values) => {
      for (const [name, value] of Object.entries(values)) form.elements[name].value = value;
      form.dispatchEvent(new Event("input"));
    },
    settings,
  );
}

/** Drops a PNG of these RGBA bytes on the canvas; without them, a file that is no image. */
function dropFile(page, name, image) {
  return page.$eval(
    "canvas",
    async (target, name, image) => {
      let contents = "plain text";
      if (image) {
        const data = new ImageData(Uint8ClampedArray.from(image.bytes), image.width);
        const canvas = new OffscreenCanvas(data.width, data.height);
        canvas.getContext("2d").putImageData(data, 0, 0);
        contents = await canvas.convertToBlob();
      }
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([contents], name));
      target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    },
    name,
    image,
  );
}

function waitForText(page, selector, text) {
  const contains = (selector, text) => document.querySelector(selector)?.textContent.includes(text);
  return page.waitForFunction(contains, {}, selector, text);
}

async function dropPhoto(page, name = "photo.png") {
  await dropFile(page, name, { bytes: photo, width: WIDTH });
  await waitForText(page, ".blend-size", `${name}, ${WIDTH} × ${HEIGHT}`);
}

const settings = {
  mode: "overlay",
  top: "#20c0f0",
  bottom: "#e04010",
  opacity: 0.8,
  exposure: 0.25,
  contrast: 1.2,
  saturation: 1.5,
  split: 0.25,
};

await build({ root: join(root, "web"), logLevel: "warn" });

for (const name of browserNames) {
  describe(`the demo in ${name}`, () => {
    let server;
    let browser;
    let tab;
    before(async () => {
      server = await serveFolder(join(root, "build", "web"));
      browser = await launchBrowser(name);
    });
    beforeEach(async () => {
      await tab?.page.close();
      tab = await openPage(browser, server.url);
      await waitForText(tab.page, ".blend-time", "ms");
    });
    after(() => Promise.all([browser?.close(), server?.close()]));

    test("draws the sample and its time, with no errors or outside requests", async () => {
      const { page, errors, requests } = tab;
      assert.match(await page.$eval(".blend-time", (time) => time.textContent), /^\d+\.\d ms$/);
      const colours = await page.$eval("canvas", (canvas) => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return new Set(new Uint32Array(data.buffer)).size;
      });
      assert.ok(colours > 1000, `only ${colours} colours`);
      assert.deepEqual(errors, []);
      assert.ok(requests.includes(server.url));
      const outside = requests.filter((url) => /^http/.test(url) && !url.startsWith(server.url));
      assert.deepEqual(outside, []);
    });

    test("edits a dropped photo in every blend mode", async () => {
      await dropPhoto(tab.page);
      for (const mode of Object.keys(blends)) {
        await setControls(tab.page, { ...settings, mode });
        await assertCanvasShows(tab.page, { ...settings, mode });
      }
    });

    test("is right when every slider is at a whole number", async () => {
      const whole = { ...settings, opacity: 1, exposure: 1, contrast: 1, saturation: 2, split: 0 };
      await dropPhoto(tab.page);
      await setControls(tab.page, whole);
      await assertCanvasShows(tab.page, whole);
    });

    test("works from the keyboard", async () => {
      const { page } = tab;
      await dropPhoto(page);
      await setControls(page, settings);
      await page.focus("[name=opacity]");
      for (const key of ["Home", "Tab", "ArrowRight"]) await page.keyboard.press(key);
      await assertCanvasShows(page, { ...settings, opacity: 0, exposure: 0.3 });
    });

    test("names a file that is no image, as text, and keeps the photo", async () => {
      const { page } = tab;
      await dropPhoto(page, "<i>photo.png");
      await setControls(page, settings);
      await dropFile(page, "<b>notes.txt", null);
      await waitForText(page, "[role=alert]", "<b>notes.txt is not an image");
      await assertCanvasShows(page, settings);
    });

    test("fits a phone's width", async () => {
      await tab.page.setViewport({ width: 360, height: 720 });
      assert.ok((await tab.page.evaluate(() => document.documentElement.scrollWidth)) <= 360);
    });
  });
}
