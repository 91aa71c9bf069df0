import * as tl from "tensorlane";
import { context2d, find, oncePerFrame } from "../../dom";
import type { Panel } from "../../panel";
import { edit } from "./edit";
import source from "./edit.ts?raw";
import { decodePhoto, sampleImage } from "./images";
import markup from "./panel.html?raw";
import { readSettings } from "./settings";
import "./panel.css";

const rgbOf = (image: ImageData) =>
  tl.scope(() => tl.fromImageData(image).get("...", ":3").contiguous());

/** Puts a read-out beside each slider, and returns the function that updates them. */
function addReadouts(form: HTMLFormElement): () => void {
  const pairs = [...form.querySelectorAll<HTMLInputElement>("[type=range]")].map((slider) => {
    const readout = document.createElement("span");
    // The slider itself announces its value.
    readout.ariaHidden = "true";
    slider.before(readout);
    return { slider, readout };
  });
  return () => {
    for (const { slider, readout } of pairs) readout.textContent = slider.valueAsNumber.toFixed(2);
  };
}

/** Calls `open` with each file that is picked, or dropped anywhere on the section. */
function listenForFiles(section: HTMLElement, open: (file: File) => void): void {
  const stage = find(section, ".blend-stage", HTMLElement);
  const picker = find(section, "[type=file]", HTMLInputElement);
  find(section, "[name=open]", HTMLButtonElement).addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    if (picker.files?.[0]) open(picker.files[0]);
    // Otherwise picking the same file again would not count as a change.
    picker.value = "";
  });
  section.addEventListener("dragover", (event) => {
    event.preventDefault();
    stage.classList.add("dropping");
  });
  section.addEventListener("dragleave", () => stage.classList.remove("dropping"));
  section.addEventListener("drop", (event) => {
    event.preventDefault();
    stage.classList.remove("dropping");
    if (event.dataTransfer?.files[0]) open(event.dataTransfer.files[0]);
  });
}

function start(section: HTMLElement): void {
  const form = find(section, "form", HTMLFormElement);
  const canvas = find(section, "canvas", HTMLCanvasElement);
  const time = find(section, ".blend-time", HTMLElement);
  const size = find(section, ".blend-size", HTMLElement);
  const error = find(section, ".error", HTMLElement);
  const updateReadouts = addReadouts(form);
  let pixels = rgbOf(sampleImage());
  let title = "Sample";

  const redraw = oncePerFrame(() => {
    const settings = readSettings(form);
    const began = performance.now();
    const result = tl.scope(() => edit(pixels, settings));
    time.textContent = `${(performance.now() - began).toFixed(1)} ms`;

    const image = result.toImageData();
    result.dispose();
    canvas.width = image.width;
    canvas.height = image.height;
    context2d(canvas).putImageData(image, 0, 0);
    size.textContent = `${title}, ${image.width} × ${image.height} pixels`;
    updateReadouts();
  });

  listenForFiles(section, async (file) => {
    const image = await decodePhoto(file).catch(() => null);
    error.textContent = image ? "" : `${file.name} is not an image that this browser can decode.`;
    if (!image) return;
    pixels.dispose();
    pixels = rgbOf(image);
    title = file.name;
    redraw();
  });
  form.addEventListener("input", redraw);
  form.addEventListener("reset", redraw);
  find(section, "code", HTMLElement).textContent = source;
  redraw();
  // The first run also compiles the kernels and grows the heap, so a second one gives the time.
  requestAnimationFrame(redraw);
}

export const blendPanel: Panel = { id: "blend", markup, start };
