// Shows a preview as a table, heat maps or an image, with buttons to switch between them.
import { element, paintImage } from "./dom";
import { formatNumber } from "./format";
import { HEAT_COLOURS } from "./heat-colours";
import type { HeatMaps, Preview, Table } from "./preview";
import "./tensor-view.css";

/** Up to this many elements a side, each is drawn as a sharp square. */
const MAX_COARSE_SIDE = 100;

const noteView = (note: string) => element("p", { className: "muted" }, note);

function tableView({ rows, note }: Table): Node[] {
  const heading = (scope: string, index: number) => element("th", { scope }, `${index}`);
  const columns = (rows[0] ?? []).map((_, column) => heading("col", column));
  const lines = rows.map((cells, row) =>
    element("tr", {}, heading("row", row), ...cells.map((cell) => element("td", {}, cell))),
  );
  const head = element("thead", {}, element("tr", {}, element("td"), ...columns));
  const table = element("table", {}, head, element("tbody", {}, ...lines));
  return [element("div", { className: "scroller", tabIndex: 0 }, table), noteView(note)];
}

function canvasOf(image: ImageData, ariaLabel: string): HTMLCanvasElement {
  const className = Math.min(image.width, image.height) <= MAX_COARSE_SIDE ? "coarse" : "";
  return paintImage(element("canvas", { role: "img", ariaLabel, className }), image);
}

function heatView({ planes, low, high, note }: HeatMaps): Node[] {
  const canvases = planes.map((plane, index) => {
    const canvas = canvasOf(plane, `Heat map of plane ${index}`);
    // A long vector would be too thin to see.
    canvas.style.setProperty(
      "--ratio",
      `${Math.min(Math.max(plane.width / plane.height, 0.25), 12)}`,
    );
    return canvas;
  });
  const maps = element("div", { className: "heat-maps" }, ...canvases);
  maps.style.setProperty("--columns", `${planes.length > 4 ? 8 : planes.length}`);
  const ramp = element("span", { className: "heat-ramp" });
  const stops = HEAT_COLOURS.map((colour) => `rgb(${colour})`);
  ramp.style.background = `linear-gradient(to right, ${stops})`;
  const legend = element(
    "p",
    { className: "heat-legend" },
    formatNumber(low),
    ramp,
    formatNumber(high),
  );
  return [maps, legend, noteView(note)];
}

function firstView({ table, heat, image }: Preview): string {
  if (!table?.note) return "Table";
  if (image) return "Image";
  return heat ? "Heat map" : "Table";
}

export function tensorView(preview: Preview): HTMLElement {
  const { title, table, heat, image } = preview;
  const views = new Map<string, () => Node[]>();
  if (table) views.set("Table", () => tableView(table));
  if (heat) views.set("Heat map", () => heatView(heat));
  if (image) views.set("Image", () => [canvasOf(image, `Image of ${title}`)]);

  const body = element("div", { className: "tensor-body" });
  const buttons = [...views.keys()].map((name) =>
    element("button", { type: "button", onclick: () => choose(name) }, name),
  );
  function choose(name: string): void {
    for (const button of buttons) button.ariaPressed = `${button.textContent === name}`;
    body.replaceChildren(...(views.get(name)?.() ?? []));
  }
  choose(firstView(preview));

  const switcher = element("span", { className: "switcher", hidden: views.size < 2 }, ...buttons);
  const caption = element("figcaption", {}, element("code", {}, title), switcher);
  return element("figure", { className: "tensor" }, caption, body);
}
