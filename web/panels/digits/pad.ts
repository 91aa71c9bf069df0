// A square to draw on, with a pointer or the keyboard. Its coordinates go from 0 to 100.
import { find } from "../../shared/dom";
import type { Point, Stroke } from "./classify";

const KEY_STEP = 5;
/** Nearer points add work and no shape. */
const MIN_SPACING = 1;

const DIRECTIONS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

const withinPad = (value: number) => Math.min(100, Math.max(0, value));

export class Pad {
  strokes: Stroke[];
  readonly #surface: HTMLElement;
  readonly #onChange: () => void;
  readonly #heldKeys = new Set<string>();
  #pen: Point = [30, 20];
  /** The stroke that is being drawn, while the pen is down. */
  #stroke: Stroke | undefined;
  /** The first stroke replaces the example. */
  #showsExample = true;

  constructor(surface: HTMLElement, example: Stroke[], onChange: () => void) {
    this.strokes = example;
    this.#surface = surface;
    this.#onChange = onChange;
    this.#listenToPointer();
    this.#listenToKeys();
    this.#draw();
  }

  clear(): void {
    this.strokes = [];
    this.#stroke = undefined;
    this.#draw();
  }

  #lower(): void {
    if (this.#showsExample) this.strokes = [];
    this.#showsExample = false;
    this.#stroke = [this.#pen];
    this.strokes.push(this.#stroke);
    this.#draw();
  }

  #lift(): void {
    this.#stroke = undefined;
    this.#draw();
  }

  #moveTo(x: number, y: number): void {
    this.#pen = [withinPad(x), withinPad(y)];
    const last = this.#stroke?.at(-1) ?? this.#pen;
    const spacing = Math.hypot(this.#pen[0] - last[0], this.#pen[1] - last[1]);
    if (spacing >= MIN_SPACING) this.#stroke?.push(this.#pen);
    this.#draw();
  }

  #draw(): void {
    // Repeating the first point makes a lone one a dot.
    const path = this.strokes.map((stroke) => `M${stroke[0]} L${stroke.join(" ")}`).join(" ");
    find(this.#surface, ".digits-ink", SVGPathElement).setAttribute("d", path);
    const pen = find(this.#surface, "circle", SVGCircleElement);
    pen.setAttribute("transform", `translate(${this.#pen})`);
    pen.classList.toggle("down", this.#stroke !== undefined);
    this.#onChange();
  }

  #listenToPointer(): void {
    const surface = this.#surface;
    const follow = ({ clientX, clientY }: PointerEvent) => {
      const { left, top, width, height } = surface.getBoundingClientRect();
      this.#moveTo((100 * (clientX - left)) / width, (100 * (clientY - top)) / height);
    };
    surface.addEventListener("pointerdown", (event) => {
      if (!event.isPrimary || event.button !== 0) return;
      surface.setPointerCapture(event.pointerId);
      this.#lift();
      follow(event);
      this.#lower();
    });
    surface.addEventListener("pointermove", (event) => {
      if (surface.hasPointerCapture(event.pointerId) && event.isPrimary) follow(event);
    });
    surface.addEventListener("lostpointercapture", () => this.#lift());
  }

  #listenToKeys(): void {
    this.#surface.addEventListener("keydown", (event) => {
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      if (event.key in DIRECTIONS) this.#step(event.key);
      else if (event.key === "Backspace" || event.key === "Delete") this.clear();
      else if (event.key !== " " && event.key !== "Enter") return;
      else if (!event.repeat) this.#toggle();
      event.preventDefault();
    });
    this.#surface.addEventListener("keyup", (event) => this.#heldKeys.delete(event.key));
    this.#surface.addEventListener("blur", () => this.#heldKeys.clear());
  }

  #toggle(): void {
    if (this.#stroke) this.#lift();
    else this.#lower();
  }

  /** Two arrows held together move diagonally. */
  #step(key: string): void {
    this.#heldKeys.add(key);
    let [x, y] = this.#pen;
    for (const held of this.#heldKeys) {
      const [dx, dy] = DIRECTIONS[held] ?? [0, 0];
      x += KEY_STEP * dx;
      y += KEY_STEP * dy;
    }
    this.#moveTo(x, y);
  }
}
