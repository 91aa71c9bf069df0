// The trace card: an expression's typed graph, drawn and listed.
import * as tl from "tensorlane";
import { element, find, svgElement } from "../../shared/dom";
import { formatShape } from "../../shared/format";
import { evaluate, keepUpdated } from "./evaluate";
import { layOut, NODE_WIDTH, type Spot } from "./layout";

const NODE_HEIGHT = 40;
const ROW_GAP = 22;
const MAX_NODES = 100;
const INPUT_NAMES = ["x", "y"];

function roleOf({ op }: tl.GraphNode): string {
  if (op === "input" || op === "constant") return op;
  return op === "cast" || op === "alignRank" ? "implied" : "op";
}

function graphView({ nodes }: tl.Graph): SVGElement {
  if (nodes.length > MAX_NODES) {
    throw new RangeError(
      `this graph has ${nodes.length} nodes, and at most ${MAX_NODES} are drawn`,
    );
  }
  const layout = layOut(nodes.map((node) => node.inputs));
  const topOf = (spot: Spot) => (layout.rows - 1 - spot.row) * (NODE_HEIGHT + ROW_GAP) + 1;

  const edges = layout.edges.map(({ path, side }) => {
    const [from, ...rest] = path as [Spot, ...Spot[]];
    let x = from.x;
    const steps = rest.map((spot) => {
      const leaving = x;
      const top = topOf(spot);
      const bend = top - ROW_GAP / 2;
      x = spot === path.at(-1) ? spot.x + (side * NODE_WIDTH) / 2 : spot.x;
      return `V${top - ROW_GAP} C${leaving},${bend} ${x},${bend} ${x},${top}`;
    });
    return svgElement("path", { d: `M${from.x},${topOf(from) + NODE_HEIGHT} ${steps.join(" ")}` });
  });

  const boxes = nodes.map((node, index) => {
    const spot = layout.nodes[index] as Spot;
    const title = node.op === "input" ? INPUT_NAMES[index] : node.value;
    return svgElement(
      "g",
      { class: `node-${roleOf(node)}`, transform: `translate(${spot.x} ${topOf(spot)})` },
      svgElement("rect", { x: -NODE_WIDTH / 2, width: NODE_WIDTH, height: NODE_HEIGHT, rx: 8 }),
      svgElement("text", { y: 17 }, title ?? node.op),
      svgElement("text", { y: 32 }, `${node.dtype} ${formatShape(node.shape)}`),
    );
  });

  const width = layout.width;
  const height = layout.rows * (NODE_HEIGHT + ROW_GAP) - ROW_GAP + 2;
  // It shrinks to fit only as far as its text stays legible.
  const style = `min-width: ${0.8 * width}px`;
  const frame = { width, style, viewBox: `0 0 ${width} ${height}` };
  const label = { role: "img", "aria-label": "The traced graph, which is also listed as text" };
  return svgElement("svg", { class: "types-graph", ...frame, ...label }, ...edges, ...boxes);
}

/** Reads a spec such as "uint8 [N, 3]", where "?" is an unknown size. */
function readSpec(text: string): tl.Spec {
  const [, dtype, sizes] = /^\s*(\w+)\s*\[(.*)\]\s*$/.exec(text) ?? [];
  if (!dtype)
    throw new SyntaxError(`expected a dtype and a shape, as in uint8 [N, 3], got "${text}"`);
  const shape = (sizes?.match(/[^\s,]+/g) ?? []).map((size) => {
    if (size === "?") return null;
    return Number.isNaN(Number(size)) ? size : Number(size);
  });
  return tl.spec(dtype, shape);
}

export function startGraph(form: HTMLFormElement): void {
  keepUpdated(form, (field) => {
    const specs = INPUT_NAMES.map((name) => readSpec(field(name)));
    const graph = tl.trace((x, y) => evaluate(field("code"), { x, y }), ...specs);
    find(form, ".types-result", HTMLElement).replaceChildren(
      element("div", { className: "scroller" }, graphView(graph)),
      element("pre", { className: "scroller", tabIndex: 0 }, String(graph)),
    );
  });
}
