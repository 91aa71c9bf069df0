// One tensor of a file: its name, statistics and histogram, and on request its values.
import * as tl from "tensorlane";
import { element, factList, svgElement } from "../../shared/dom";
import { formatBytes, formatCount, formatNumber, formatShape } from "../../shared/format";
import { previewOf } from "../../shared/preview";
import { tensorView } from "../../shared/tensor-view";
import { type Statistics, statisticsOf } from "./statistics";

function histogramView({ bins, min, max }: Statistics): SVGElement {
  const tallest = Math.max(...bins);
  // A few bins keep the width of many.
  const width = Math.max(bins.length, 12);
  const bars = bins.map((count, bin) => {
    // A bin with anything in it stays visible beside a huge one.
    const height = count === 0 ? 0 : Math.max(3, (100 * count) / tallest);
    const box = { x: bin + (width - bins.length) / 2 + 0.1, y: 100 - height, width: 0.8, height };
    return svgElement("rect", box, svgElement("title", {}, formatCount(count, "element")));
  });
  const frame = { viewBox: `0 0 ${width} 100`, preserveAspectRatio: "none" };
  const label = `Histogram from ${formatNumber(min)} to ${formatNumber(max)}`;
  return svgElement("svg", { ...frame, role: "img", "aria-label": label }, ...bars);
}

async function summaryViews(x: tl.Tensor, signal: AbortSignal): Promise<Element[]> {
  if (x.numel === 0) return [factList([["elements", "0"]])];
  if (x.dtype === tl.string)
    return [factList([["distinct", `${tl.scope(() => x.unique().numel)}`]])];

  const statistics = await statisticsOf(x, signal);
  const others = x.numel - (statistics?.count ?? 0);
  const facts: [string, string][] = others > 0 ? [["not finite", `${others}`]] : [];
  if (!statistics) return [factList(facts)];

  const measures = (["min", "max", "mean", "std"] as const).map((name): [string, string] => [
    x.dtype.is("complex") ? `${name} |z|` : name,
    formatNumber(statistics[name]),
  ]);
  return [factList([...measures, ...facts]), histogramView(statistics)];
}

export async function entryView(
  name: string,
  x: tl.Tensor,
  signal: AbortSignal,
): Promise<HTMLElement> {
  const type = `${x.dtype} ${formatShape(x.shape)} · ${formatBytes(x.nbytes)}`;
  const heading = element(
    "span",
    { className: "files-name" },
    element("strong", {}, name),
    element("span", { className: "muted" }, type),
  );
  const summary = element("summary", {}, heading, ...(await summaryViews(x, signal)));
  const entry = element("details", { className: "files-entry" }, summary);
  entry.addEventListener("toggle", () => entry.append(tensorView(previewOf(x))), { once: true });
  return entry;
}
