// Checks the image lab's canvas against the same edit, written per pixel.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  describePanel,
  dropFile,
  fillForm,
  nextFrame,
  pixelsOf,
  textOf,
  textsOf,
  waitForText,
} from "./support.mjs";

// Large enough for compile to record its ops.
const WIDTH = 73;
const HEIGHT = 31;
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
const cross = (at) => at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1);
const corners = (at) => at(-1, -1) + at(-1, 1) + at(1, -1) + at(1, 1);
const filters = {
  none: (at) => at(0, 0),
  blur: (at) => (4 * at(0, 0) + 2 * cross(at) + corners(at)) / 16,
  sharpen: (at) => 5 * at(0, 0) - cross(at),
  emboss: (at) =>
    at(0, 0) + 4 * (at(1, 1) - at(-1, -1)) + 2 * (at(1, 0) + at(0, 1) - at(-1, 0) - at(0, -1)),
  edges: (at) => 16 * at(0, 0) - 4 * cross(at),
};
const mix = (from, to, share) => from + (to - from) * share;
const clamp = (value, max) => Math.min(max, Math.max(0, value));
const channel = (hex, c) => Number.parseInt(hex.slice(1 + 2 * c, 3 + 2 * c), 16) / 255;

function adjusted(row, column, { mode, top, bottom, opacity, exposure, contrast, saturation }) {
  const rgb = [0, 1, 2].map((c) => {
    const base = photo[(row * WIDTH + column) * 4 + c] / 255;
    const layer = mix(channel(top, c), channel(bottom, c), row / (HEIGHT - 1));
    return mix(0.5, mix(base, blends[mode](base, layer), opacity) * 2 ** exposure, contrast);
  });
  const grey = 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2];
  return rgb.map((value) => mix(grey, value, saturation));
}

/** The largest gap between a byte of the canvas and its unrounded value. */
async function canvasError(page, settings) {
  await nextFrame(page);
  const actual = await pixelsOf(page, ".image-edited");
  assert.equal(actual.length, photo.length);
  const rows = Array.from({ length: HEIGHT }, (_, row) =>
    Array.from({ length: WIDTH }, (_, column) => adjusted(row, column, settings)),
  );
  const gaps = actual.map((value, i) => {
    const [row, column] = [Math.floor(i / 4 / WIDTH), (i >> 2) % WIDTH];
    const at = (down, right) =>
      rows[clamp(row + down, HEIGHT - 1)][clamp(column + right, WIDTH - 1)][i % 4];
    return Math.abs(value - 255 * (i % 4 === 3 ? 1 : clamp(filters[settings.filter](at), 1)));
  });
  return Math.max(...gaps);
}

async function assertCanvasShows(page, settings) {
  const error = await canvasError(page, settings);
  assert.ok(error < 0.505, `off by ${error} with ${JSON.stringify(settings)}`);
}

async function dropPhoto(page, name = "photo.png") {
  const encode = (bytes, width, height) => {
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    canvas.getContext("2d").putImageData(new ImageData(Uint8ClampedArray.from(bytes), width), 0, 0);
    return canvas.toDataURL().split(",")[1];
  };
  await dropFile(
    page,
    name,
    Buffer.from(await page.evaluate(encode, photo, WIDTH, HEIGHT), "base64"),
  );
  await waitForText(page, ".image-size", `${name}, ${WIDTH} × ${HEIGHT}`);
}

const waitForRace = (page) => page.waitForSelector(".image-race[aria-busy=false]");

const settings = {
  mode: "overlay",
  top: "#20c0f0",
  bottom: "#e04010",
  opacity: 0.8,
  exposure: 0.25,
  contrast: 1.2,
  saturation: 1.5,
  filter: "none",
  dtype: "float32",
  engine: "compiled",
};

describePanel("image", (tab) => {
  test("starts with a sample, and shows the code", async () => {
    await nextFrame(tab.page);
    const colours = await tab.page.$eval(".image-edited", (canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return new Set(new Uint32Array(data.buffer)).size;
    });
    assert.ok(colours > 1000, `only ${colours} colours`);
    assert.match(await textOf(tab.page, ".source[open]"), /tl\.compile\(edit\)/);
  });

  test("gives each blend and filter, eagerly and compiled, and plain JS agrees", async () => {
    const { page } = tab;
    await dropPhoto(page);
    for (const [i, mode] of Object.keys(blends).entries()) {
      for (const engine of ["eager", "compiled"]) {
        const chosen = { ...settings, mode, engine, filter: Object.keys(filters)[i] };
        await fillForm(page, "form", chosen);
        await assertCanvasShows(page, chosen);
      }
      await waitForRace(page);
      assert.match(await textOf(page, ".image-difference"), /identical|at most 1 level /);
    }
    assert.match((await textsOf(page, ".image-race strong")).join(), /^\d+\.\d ms,\d+\.\d ms$/);
  });

  test("loses accuracy with each narrower dtype, and says how much", async () => {
    const { page } = tab;
    await dropPhoto(page);
    let previous = 0;
    for (const dtype of ["float64", "float16", "bfloat16", "float8_e4m3fn"]) {
      await fillForm(page, "form", { ...settings, dtype });
      const error = await canvasError(page, settings);
      assert.ok(error > previous && error < 128, `${dtype} is off by ${error}`);
      previous = error;
    }
    await waitForRace(page);
    assert.match(
      await textOf(page, ".image-difference"),
      new RegExp(` ${Math.round(previous)} levels`),
    );
  });

  test("is right when every slider is at a whole number", async () => {
    const whole = { ...settings, opacity: 1, exposure: 1, contrast: 1, saturation: 2 };
    await dropPhoto(tab.page);
    await fillForm(tab.page, "form", whole);
    await assertCanvasShows(tab.page, whole);
  });

  test("works from the keyboard", async () => {
    const { page } = tab;
    await dropPhoto(page);
    await fillForm(page, "form", settings);
    await page.focus("[name=opacity]");
    for (const key of ["Home", "Tab", "ArrowRight"]) await page.keyboard.press(key);
    await assertCanvasShows(page, { ...settings, opacity: 0, exposure: 0.3 });
    await page.focus("[name=split]");
    await page.keyboard.press("End");
    assert.match(
      await page.$eval(".image-original", ({ style }) => style.clipPath),
      /inset\(0px 0% /,
    );
    assert.deepEqual(await pixelsOf(page, ".image-original"), photo);
  });

  test("names a file that is no image, as text, and keeps the photo", async () => {
    const { page } = tab;
    await dropPhoto(page, "<i>photo.png");
    await fillForm(page, "form", settings);
    await dropFile(page, "<b>notes.txt", "plain text");
    await waitForText(page, "[role=alert]", "<b>notes.txt is not an image");
    await assertCanvasShows(page, settings);
  });
});
