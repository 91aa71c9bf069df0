import { element, find, oncePerFrame, paintImage } from "../../shared/dom";
import { listenForFiles } from "../../shared/file-input";
import { formatCount } from "../../shared/format";
import { sourceCard } from "../../shared/source";
import { editWithTensors } from "./edit";
import editSource from "./edit.ts?raw";
import { decodePhoto, sampleImage } from "./images";
import plainSource from "./plain.ts?raw";
import { type RaceResult, race } from "./race";
import { readSettings } from "./settings";
import "./panel.css";

export { default as markup } from "./panel.html?raw";

/** Puts a read-out beside each slider, and returns the function that updates them. */
function addReadouts(form: HTMLFormElement): () => void {
  const pairs = [...form.querySelectorAll<HTMLInputElement>("[type=range]")].map((slider) => {
    // The slider itself announces its value.
    const readout = element("span", { ariaHidden: "true" });
    slider.after(readout);
    return { slider, readout };
  });
  return () => {
    for (const { slider, readout } of pairs) readout.textContent = slider.valueAsNumber.toFixed(2);
  };
}

function showRace(board: HTMLElement, result: RaceResult): void {
  const slowest = Math.max(result.tensors, result.loops) || 1;
  for (const runner of ["tensors", "loops"] as const) {
    const lane = find(board, `.image-${runner}`, HTMLElement);
    lane.style.setProperty("--share", `${result[runner] / slowest}`);
    find(lane, "strong", HTMLElement).textContent = `${result[runner].toFixed(1)} ms`;
  }
  find(board, ".image-threads", HTMLElement).textContent = formatCount(result.threads, "thread");
  find(board, ".image-difference", HTMLElement).textContent =
    result.difference === 0
      ? "The results are identical."
      : `The results differ by at most ${formatCount(result.difference, "level")} of 255.`;
  board.ariaBusy = "false";
}

export function start(section: HTMLElement): void {
  const form = find(section, "form", HTMLFormElement);
  const edited = find(section, ".image-edited", HTMLCanvasElement);
  const original = find(section, ".image-original", HTMLCanvasElement);
  const split = find(section, "[name=split]", HTMLInputElement);
  const board = find(section, ".image-race", HTMLElement);
  const error = find(section, ".error", HTMLElement);
  const updateReadouts = addReadouts(form);
  let image = sampleImage();
  let racing = new AbortController();
  let latestFile: File | undefined;

  const redraw = oncePerFrame(async () => {
    const settings = readSettings(form);
    paintImage(edited, editWithTensors(image, settings));
    updateReadouts();
    racing.abort();
    racing = new AbortController();
    board.ariaBusy = "true";
    const result = await race(image, settings, racing.signal);
    if (result) showRace(board, result);
  });

  function showImage(title: string): void {
    paintImage(original, image);
    find(section, ".image-size", HTMLElement).textContent =
      `${title}, ${image.width} × ${image.height}`;
    redraw();
  }

  function moveSplit(): void {
    original.style.clipPath = `inset(0 ${100 - split.valueAsNumber}% 0 0)`;
  }

  listenForFiles(section, async (file) => {
    latestFile = file;
    const photo = await decodePhoto(file).catch(() => null);
    if (file !== latestFile) return;
    error.textContent = photo ? "" : `${file.name} is not an image that this browser can decode.`;
    if (!photo) return;
    image = photo;
    showImage(file.name);
  });
  form.addEventListener("input", redraw);
  form.addEventListener("reset", redraw);
  split.addEventListener("input", moveSplit);
  section.append(
    sourceCard("The code that runs", editSource, true),
    sourceCard("The plain JavaScript that it is timed against", plainSource),
  );
  moveSplit();
  showImage("Generated sample");
}
