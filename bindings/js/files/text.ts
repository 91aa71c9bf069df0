// NumPy's strings: UTF-32 for `U` and bytes for `S`, padded with zeros to one width.
import { scope } from "../memory/scope.js";
import { fromWords, requireRoom } from "../strings/words.js";
import type { Tensor } from "../tensor.js";
import type { StoredArray } from "./load.js";
import { type ByteReader, viewOf } from "./reader.js";

const MAX_CODE_POINT = 0x10ffff;
const UTF32_BYTES = 4;
/** A call takes only so many arguments. */
const POINTS_AT_ONCE = 4096;

function fromCodePoints(points: number[]): string {
  let text = "";
  for (let at = 0; at < points.length; at += POINTS_AT_ONCE) {
    text += String.fromCodePoint(...points.slice(at, at + POINTS_AT_ONCE));
  }
  return text;
}

/** Bytes are read as UTF-8 if they all are that, and else as Latin-1, which loses none. */
function decodeBytes(length: number, itemAt: (index: number) => Uint8Array): string[] {
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  try {
    return Array.from({ length }, (_, index) => decoder.decode(itemAt(index)));
  } catch {
    return Array.from({ length }, (_, index) => fromCodePoints([...itemAt(index)]));
  }
}

/** @internal Reads the elements of a string array. `inspect` sees their bytes. */
export async function readStrings(
  reader: ByteReader,
  { shape, fortranOrder, bigEndian, nbytes, textWidth, characterSize }: StoredArray,
  inspect?: (bytes: Uint8Array) => void,
): Promise<Tensor> {
  const { label } = reader;
  const count = shape.reduce((a, b) => a * b, 1);
  requireRoom(label, count, count * textWidth);
  const bytes = await reader.read(nbytes, `strings of the shape [${shape.join(", ")}]`);
  inspect?.(bytes);

  const view = viewOf(bytes);
  const size = textWidth * characterSize;
  const itemAt = (index: number) => {
    let end = (index + 1) * size;
    while (end > index * size && bytes[end - 1] === 0) end--;
    return bytes.subarray(index * size, end);
  };
  const wordAt = (_: unknown, index: number) => {
    const points: number[] = [];
    for (let at = 0, { length } = itemAt(index); at < length; at += UTF32_BYTES) {
      const point = view.getUint32(index * size + at, !bigEndian);
      if (point > MAX_CODE_POINT) throw reader.damaged(`${point} is not a Unicode code point`);
      points.push(point);
    }
    return fromCodePoints(points);
  };
  const words =
    characterSize === 1 ? decodeBytes(count, itemAt) : Array.from({ length: count }, wordAt);
  if (!fortranOrder) return fromWords(label, words, shape);
  return scope(() => fromWords(label, words, shape.toReversed()).T);
}

/** @internal The elements of a `<U` array, and their width. */
export function encodeStrings(label: string, words: string[]) {
  let width = 1;
  for (const word of words) {
    if (word.endsWith("\0")) {
      throw new RangeError(`${label}: NumPy cannot hold a string that ends in a NUL`);
    }
    if (word.length > width) width = Math.max(width, [...word].length);
  }
  requireRoom(label, words.length, words.length * width);
  const points = new Uint32Array(words.length * width);
  for (const [index, word] of words.entries()) {
    let at = index * width;
    for (const character of word) points[at++] = character.codePointAt(0) as number;
  }
  return { width, bytes: new Uint8Array(points.buffer) };
}
