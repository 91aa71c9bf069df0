// Turns the arguments of `console.log` into text and previews.
import * as tl from "tensorlane";
import { formatShape } from "../../shared/format";
import { type Preview, previewOf } from "../../shared/preview";

const MAX_DEPTH = 4;
const MAX_ITEMS = 50;
const MAX_TEXT_LENGTH = 10_000;

/** Reads no more of the items than it shows. */
function listOf<Item>(items: Iterable<Item>, format: (item: Item) => string): string {
  const texts: string[] = [];
  for (const item of items) {
    if (texts.length === MAX_ITEMS) return `${texts.join(", ")}, …`;
    texts.push(format(item));
  }
  return texts.join(", ");
}

function textOf(value: unknown, depth: number): string {
  if (typeof value === "string") return depth === 0 ? value : JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return `[function ${value.name}]`;
  if (typeof value !== "object" || value === null) return String(value);
  if (value instanceof tl.Tensor) return `tensor(${value.dtype} ${formatShape(value.shape)})`;
  if (depth === MAX_DEPTH) return "…";

  const inner = (item: unknown) => textOf(item, depth + 1);
  if (Symbol.iterator in value) return `[${listOf(value as Iterable<unknown>, inner)}]`;
  const printsItself = typeof value.toString === "function" && value.toString !== {}.toString;
  if (printsItself) return String(value);
  return `{ ${listOf(Object.entries(value), ([key, item]) => `${key}: ${inner(item)}`)} }`;
}

/** The fields of a result such as `{ values, indices }`, or nothing for any other value. */
function tensorFields(value: unknown): [string, tl.Tensor][] {
  if (typeof value !== "object" || value?.constructor !== Object) return [];
  const fields = Object.entries(value);
  const fits = fields.length <= MAX_ITEMS && fields.every(([, item]) => item instanceof tl.Tensor);
  return fits ? fields : [];
}

function partsOf(value: unknown): (string | Preview)[] {
  if (value instanceof ImageData) return [tl.scope(() => previewOf(tl.fromImageData(value)))];
  if (value instanceof tl.Tensor) return [value.ndim === 0 ? String(value) : previewOf(value)];
  const fields = tensorFields(value);
  if (fields.length > 0) return fields.flatMap(([key, item]) => [`${key}:`, ...partsOf(item)]);
  const text = textOf(value, 0);
  return [text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}…` : text];
}

export const describe = (values: unknown[]) => values.flatMap(partsOf);
