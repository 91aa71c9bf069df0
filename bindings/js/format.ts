// Prints tensors as PyTorch does.
import { isAlive } from "./call.js";
import { KnownDType } from "./dtype.js";
import { defineMethod } from "./op.js";
import { requireTensor } from "./read.js";
import type { Complex, Element } from "./scalar.js";
import { handleOf, type Tensor } from "./tensor.js";

const PREFIX = "tensor(";
const LINE_WIDTH = 80;
const PRECISION = 4;
const SUMMARY_THRESHOLD = 1000;
const EDGE_ITEMS = 3;
/** With many dims, even three items from each edge are too many. */
const MAX_SHOWN = 10_000;

const GAP = Symbol("gap");
type Shown = Element | typeof GAP | Shown[];

/** The elements to show: all, or `edge` from each end of every dim. */
function select(tensor: Tensor, edge: number): Shown {
  if (tensor.shape.every((size) => size <= 2 * edge)) return tensor.toArray();
  const [size] = tensor.shape;
  const from = (start: number, count: number) =>
    Array.from({ length: count }, (_, i) => {
      const item = tensor.get(start + i);
      const shown = select(item, edge);
      item.dispose();
      return shown;
    });
  return size <= 2 * edge ? from(0, size) : [...from(0, edge), GAP, ...from(size - edge, edge)];
}

function leaves(shown: Shown): Element[] {
  if (Array.isArray(shown)) return shown.flatMap(leaves);
  return shown === GAP ? [] : [shown];
}

/** Rounds a tie to even as Python does, where `toFixed` and `toExponential` round it up. */
function rounded(write: (digits: number) => string): string {
  const tie = /([02468])50{30}(e.*)?$/;
  const longer = write(PRECISION + 31);
  return tie.test(longer) ? longer.replace(tie, "$1$2") : write(PRECISION);
}

interface Formatter<T> {
  /** The width that most values take. */
  width: number;
  format(value: T): string;
}

/** Pads every value to the width of the widest in `measured`. */
function padded<T>(measured: T[], format: (value: T) => string): Formatter<T> {
  const width = measured.reduce((widest, value) => Math.max(widest, format(value).length), 1);
  return { width, format: (value) => format(value).padStart(width) };
}

/** One notation for all the values, so that they line up. */
function floatFormatter(values: number[]): Formatter<number> {
  const ordinary = values.filter((value) => Number.isFinite(value) && value !== 0);
  const largest = ordinary.reduce((a, b) => Math.max(a, Math.abs(b)), 0);
  const smallest = ordinary.reduce((a, b) => Math.min(a, Math.abs(b)), Infinity);
  const scientific = largest / smallest > 1000 || largest > 1e8 || smallest < 1e-4;
  const allWhole = ordinary.every(Number.isInteger);

  return padded(ordinary, (value) => {
    if (Number.isNaN(value)) return "nan";
    const sign = value < 0 || Object.is(value, -0) ? "-" : "";
    const magnitude = Math.abs(value);
    if (magnitude === Infinity) return `${sign}inf`;
    if (scientific) {
      const text = rounded((digits) => magnitude.toExponential(digits));
      return sign + text.replace(/(e.)(\d)$/, "$10$2");
    }
    return sign + (allWhole ? `${magnitude}.` : rounded((digits) => magnitude.toFixed(digits)));
  });
}

function complexFormatter(values: Complex[]): Formatter<Complex> {
  const real = floatFormatter(values.map(({ re }) => re));
  const imaginary = floatFormatter(values.map(({ im }) => im));
  const signed = (im: number) =>
    imaginary
      .format(im)
      .trimStart()
      .replace(/^(?!-)/, "+");
  return {
    width: real.width + imaginary.width + 1,
    format: ({ re, im }) => `${real.format(re)}${signed(im)}j`,
  };
}

function stringFormatter(values: string[]): Formatter<string> {
  const format = (value: string) => JSON.stringify(value);
  return { width: padded(values, format).width, format };
}

function elementFormatter(tensor: Tensor, elements: Element[]): Formatter<Element> {
  if (tensor.dtype.name === "string") return stringFormatter(elements as string[]);
  const computed = KnownDType.computeOf(tensor.dtype);
  if (computed.is("float")) return floatFormatter(elements as number[]);
  if (computed.is("complex")) return complexFormatter(elements as Complex[]);
  return padded(elements, String);
}

function formatValues(tensor: Tensor): string {
  let edge = tensor.numel > SUMMARY_THRESHOLD ? EDGE_ITEMS : Infinity;
  const count = tensor.shape.reduce((total, size) => total * Math.min(size, 2 * edge), 1);
  if (count > MAX_SHOWN) edge = 1;

  const shown = select(tensor, edge);
  const { width, format } = elementFormatter(tensor, leaves(shown));

  const layOut = (item: Shown, dims: number, indent: number): string => {
    if (item === GAP) return dims === 0 ? " ..." : "...";
    if (!Array.isArray(item)) return format(item);
    const parts = item.map((inner) => layOut(inner, dims - 1, indent + 1));
    const margin = " ".repeat(indent + 1);
    if (dims > 1) return `[${parts.join(`,${"\n".repeat(dims - 1)}${margin}`)}]`;
    const perLine = Math.max(1, Math.floor((LINE_WIDTH - indent) / (width + 2)));
    const lines: string[] = [];
    for (let i = 0; i < parts.length; i += perLine)
      lines.push(parts.slice(i, i + perLine).join(", "));
    return `[${lines.join(`,\n${margin}`)}]`;
  };
  return layOut(shown, tensor.ndim, PREFIX.length);
}

function formatTensor(this: Tensor): string {
  requireTensor("toString", this);
  const isMeta = this.device.type === "meta";
  const isEmpty = this.shape.includes(0);
  const parts = [isMeta ? "..." : isEmpty ? "[]" : formatValues(this)];
  if (isMeta) parts.push("device=meta");
  if (isMeta || (isEmpty && this.ndim !== 1)) parts.push(`shape=[${this.shape.join(", ")}]`);
  parts.push(`dtype=${this.dtype}`);
  if (this.weakType) parts.push("weakType=true");
  return `${PREFIX}${parts.join(", ")})`;
}

defineMethod("toString", formatTensor);

// Otherwise `x > 1` would compare the text, as NaN, and be false without a word.
defineMethod(Symbol.toPrimitive, function (hint: string) {
  if (hint !== "number") return this.toString();
  throw new TypeError(
    "Number: a tensor is not a number; read it with item(), or use ops such as gt and mul",
  );
});

// Otherwise a tensor would be saved as `{}`.
defineMethod("toJSON", () => {
  throw new TypeError(
    "toJSON: a tensor has no JSON form; use toArray(), or tl.serialize for postMessage",
  );
});
// A debugger or a failed assertion may well show a tensor that is gone.
defineMethod(Symbol.for("nodejs.util.inspect.custom"), function () {
  return isAlive(handleOf(this)) ? this.toString() : `${PREFIX}<disposed>)`;
});
