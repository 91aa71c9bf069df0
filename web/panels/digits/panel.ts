import * as tl from "tensorlane";
import { element, find, oncePerFrame } from "../../shared/dom";
import { samples } from "../../shared/samples";
import { sourceCard } from "../../shared/source";
import { inkOf, loadClassifier, type Point, type Stroke } from "./classify";
import source from "./classify.ts?raw";
import { Pad } from "./pad";
import "./panel.css";

export { default as markup } from "./panel.html?raw";

/** Part of an ellipse, clockwise between two angles in degrees. */
function arc([x, y]: Point, [radiusX, radiusY]: Point, from: number, to: number): Stroke {
  return Array.from({ length: 33 }, (_, step) => {
    const angle = ((from + ((to - from) * step) / 32) * Math.PI) / 180;
    return [x + radiusX * Math.cos(angle), y + radiusY * Math.sin(angle)];
  });
}

const THREE = [[...arc([48, 32], [18, 15], -155, 95), ...arc([47, 65], [22, 18], -90, 155)]];

export async function start(section: HTMLElement): Promise<void> {
  const cells = Array.from({ length: 64 }, () => element("span"));
  find(section, ".digits-grid", HTMLElement).append(...cells);
  const odds = Array.from({ length: 10 }, (_, digit) =>
    element("li", {}, `${digit}`, element("span", { className: "bar" }), element("small")),
  );
  find(section, ".digits-odds", HTMLElement).append(...odds);
  section.append(sourceCard("The code that runs", source));
  const answer = find(section, "output", HTMLOutputElement);
  const classify = await loadClassifier(samples.digitModel);

  function read(strokes: Stroke[]): { ink: number[]; probabilities: number[] } {
    if (strokes.length === 0) return { ink: [], probabilities: [] };
    const ink = inkOf(strokes);
    return {
      ink: ink.flatten().toArray() as number[],
      probabilities: classify(ink).toArray() as number[],
    };
  }

  const update = oncePerFrame(() => {
    const { ink, probabilities } = tl.scope(() => read(pad.strokes));
    for (const [i, cell] of cells.entries()) cell.style.opacity = `${(ink[i] ?? 0) / 16}`;
    const best = probabilities.indexOf(Math.max(...probabilities));
    for (const [digit, row] of odds.entries()) {
      const probability = probabilities[digit] ?? 0;
      row.style.setProperty("--share", `${probability}`);
      row.ariaCurrent = digit === best ? "true" : null;
      find(row, "small", HTMLElement).textContent = `${Math.round(100 * probability)}%`;
    }
    // A screen reader would announce even the same text again.
    const text = best < 0 ? "–" : `${best}`;
    if (answer.value !== text) answer.value = text;
  });

  const pad = new Pad(find(section, ".digits-pad", HTMLElement), THREE, update);
  find(section, "[name=clear]", HTMLButtonElement).addEventListener("click", () => pad.clear());
}
