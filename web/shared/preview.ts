// Reduces a tensor of any size to a little data that can be shown, and posted from a worker.
import * as tl from "tensorlane";
import { formatNumber, formatShape } from "./format";
import { HEAT_COLOURS } from "./heat-colours";

export interface Table {
  /** Which part of the tensor this is, unless it is all of it. */
  note: string;
  rows: string[][];
}

export interface HeatMaps {
  note: string;
  planes: ImageData[];
  /** The values at the two ends of the colours. */
  low: number;
  high: number;
}

export interface Preview {
  title: string;
  table?: Table;
  heat?: HeatMaps;
  image?: ImageData;
}

const MAX_ROWS = 20;
const MAX_COLUMNS = 12;
const MAX_PLANES = 16;
const MAX_SIDE = 768;
const MAX_CELL_LENGTH = 80;

function formatElement(value: tl.Element): string {
  if (typeof value === "number") return formatNumber(value);
  if (value instanceof tl.Complex) {
    return `${formatNumber(value.re)}${value.im < 0 ? "" : "+"}${formatNumber(value.im)}j`;
  }
  const text = String(value);
  return text.length > MAX_CELL_LENGTH ? `${text.slice(0, MAX_CELL_LENGTH)}…` : text;
}

const planeCount = (x: tl.Tensor) => x.shape.slice(0, -2).reduce((a, b) => a * b, 1);

/** A view of one of the matrices in the last two dims. A vector is one row. */
function planeOf(x: tl.Tensor, position: number): tl.Tensor {
  if (x.ndim < 2) return x.reshape(1, -1);
  const index: number[] = [];
  let rest = position;
  for (const size of x.shape.slice(0, -2).reverse()) {
    index.unshift(rest % size);
    rest = Math.floor(rest / size);
  }
  return x.get(...index, "...");
}

/** Every nth row and column, so that neither count passes MAX_SIDE. */
const thinned = (x: tl.Tensor) =>
  x.get(...x.shape.slice(0, 2).map((size) => `::${Math.ceil(size / MAX_SIDE)}`));

function tableOf(x: tl.Tensor): Table {
  const corner = planeOf(x, 0).get(`:${MAX_ROWS}`, `:${MAX_COLUMNS}`);
  const ranges = corner.shape.slice(-x.ndim).map((size) => `:${size}`);
  const part = formatShape([...x.shape.slice(0, -2).fill(0), ...ranges]);
  return {
    note: corner.numel < x.numel ? `Showing ${part}` : "",
    rows: (corner.toArray() as tl.Element[][]).map((row) => row.map(formatElement)),
  };
}

/** Real numbers in float64: the magnitudes of complex ones, and 0 and 1 for bools. */
export const realValues = (x: tl.Tensor) =>
  x.dtype.is("complex") ? x.to(tl.complex128).abs() : x.to(tl.float64);

/** RGBA pixels for shares from 0 to 1. Where `visible` is false, they are transparent. */
function colourize(shares: tl.Tensor, visible: tl.Tensor): ImageData {
  const stops = tl.tensor(HEAT_COLOURS).T.unsqueeze(0);
  const ramp = tl.nn.functional.interpolate(stops, {
    size: [256],
    mode: "linear",
    alignCorners: true,
  });
  const palette = ramp.get(0).T.round().to(tl.uint8);
  const colours = palette.get(shares.mul(255).round().clamp(0, 255).to(tl.int32));
  return tl.cat([colours, visible.to(tl.uint8).mul(255).unsqueeze(2)], 2).toImageData();
}

function heatMapsOf(x: tl.Tensor): HeatMaps | undefined {
  const length = Math.min(planeCount(x), MAX_PLANES);
  const planes = Array.from({ length }, (_, position) => thinned(planeOf(x, position)));
  const values = realValues(tl.stack(planes));
  const finite = values.maskedSelect(values.isfinite());
  if (finite.numel === 0) return undefined;

  const low = Number(finite.amin().item());
  const high = Number(finite.amax().item());
  // Halved, since the whole range may overflow.
  const shares = values
    .div(2)
    .sub(low / 2)
    .div(high / 2 - low / 2 || 1);
  const notes = [
    x.dtype.is("complex") && "Magnitudes",
    length < planeCount(x) && `First ${length} of ${planeCount(x)} planes`,
    values.numel / length < x.numel / planeCount(x) && "Subsampled",
  ];
  return {
    note: notes.filter(Boolean).join(" · "),
    planes: planes.map((_, i) => colourize(shares.get(i), values.get(i).isfinite())),
    low,
    high,
  };
}

const isImage = (x: tl.Tensor) =>
  x.dtype === tl.uint8 && (x.ndim === 2 || (x.ndim === 3 && [1, 3, 4].includes(x.shape[2] ?? 0)));

export function previewOf(x: tl.Tensor): Preview {
  const title = `${x.weakType ? "weak " : ""}${x.dtype} ${formatShape(x.shape)}`;
  if (x.device.type === "meta") return { title: `${title} on meta` };
  if (x.numel === 0) return { title };
  return tl.scope(() => ({
    title,
    table: tableOf(x),
    heat: x.numel > 1 && x.dtype !== tl.string ? heatMapsOf(x) : undefined,
    image: isImage(x) ? thinned(x).toImageData() : undefined,
  }));
}
