// Safetensors files: the length of a JSON header, the header, and then the elements without gaps.
import { callInternal } from "../call.js";
import type { DType } from "../dtype.js";
import { checkOptions, describe, isPlainObject } from "../guard.js";
import type { Tensor } from "../tensor.js";
import { type Arrivals, type LoadOptions, load, type StoredArray } from "./load.js";
import { type ByteReader, uint64At, viewOf } from "./reader.js";
import type { FileSource } from "./source.js";
import { ByteWriter, encodeText, labelOf, namedTensors } from "./writer.js";

/** What `readSafetensorsHeader` returns. */
export interface SafetensorsHeader {
  tensors: Record<string, { dtype: DType; shape: number[] }>;
  /** Empty if the file has none. */
  metadata: Record<string, string>;
}

interface Entry {
  key: string;
  array: StoredArray;
  start: number;
}

const METADATA_KEY = "__metadata__";
const LENGTH_BYTES = 8;
/** The format's own limit. */
const MAX_HEADER_BYTES = 100_000_000;

const isSizes = (value: unknown): value is number[] =>
  Array.isArray(value) && value.every((size) => Number.isSafeInteger(size) && size >= 0);

const isMetadata = (value: unknown): value is Record<string, string> =>
  isPlainObject(value) && Object.values(value).every((text) => typeof text === "string");

function requireHeaderFits(name: string, bytes: number): void {
  if (bytes <= MAX_HEADER_BYTES) return;
  throw new RangeError(
    `${name}: a header of ${bytes} bytes is beyond the format's limit of ${MAX_HEADER_BYTES}`,
  );
}

async function readJson(reader: ByteReader): Promise<Record<string, unknown>> {
  const length = uint64At(viewOf(await reader.read(LENGTH_BYTES, "the header")), 0);
  requireHeaderFits(reader.label, length);
  const bytes = await reader.read(length, "the header");
  try {
    // The signature has shown that it starts as an object.
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch (cause) {
    throw reader.damaged("its header is not valid JSON", { cause });
  }
}

function parseEntry(reader: ByteReader, key: string, fields: unknown): Entry {
  const { dtype, shape, data_offsets: offsets } = isPlainObject(fields) ? fields : ({} as never);
  if (typeof dtype !== "string" || !isSizes(shape) || !isSizes(offsets) || offsets.length !== 2) {
    throw reader.damaged(`its header lacks a valid dtype, shape or offsets for ${describe(key)}`);
  }
  const [start, end] = offsets;
  const label = labelOf(reader.label, key);
  const array = callInternal("safetensorsEntry", label, [dtype, shape, end - start]) as StoredArray;
  return { key, array, start };
}

async function readHeader(reader: ByteReader) {
  const json = await readJson(reader);
  const metadata = json[METADATA_KEY] ?? {};
  if (!isMetadata(metadata)) throw reader.damaged("the metadata in its header is not all strings");
  const keys = Object.keys(json).filter((key) => key !== METADATA_KEY);
  const entries = keys.map((key) => parseEntry(reader, key, json[key]));

  const inFileOrder = entries.toSorted(
    (a, b) => a.start - b.start || a.array.nbytes - b.array.nbytes,
  );
  let dataBytes = 0;
  for (const { key, array, start } of inFileOrder) {
    if (start !== dataBytes) {
      const fault = start < dataBytes ? "overlap another tensor" : "leave a gap";
      throw reader.damaged(`the offsets of ${describe(key)} in its header ${fault}`);
    }
    dataBytes += array.nbytes;
  }
  return { metadata, entries, inFileOrder, dataBytes };
}

async function readTensors(
  reader: ByteReader,
  arrivals: Arrivals,
): Promise<Record<string, Tensor>> {
  const { entries, inFileOrder, dataBytes } = await readHeader(reader);
  for (const { key, array } of entries) {
    callInternal("requireLoadable", labelOf(reader.label, key), [array.dtype, array.shape]);
  }
  // Where the size is unknown, each tensor is checked as its turn comes.
  reader.requireLeft(dataBytes, "the tensors in its header");
  const tensors = new Map<string, Tensor>();
  for (const { key, array } of inFileOrder) tensors.set(key, await arrivals.read(reader, array));
  if (!(await reader.isAtEnd())) throw reader.damaged("it has more bytes than its header lists");
  return Object.fromEntries(entries.map(({ key }) => [key, tensors.get(key) as Tensor]));
}

/** Loads every tensor of a safetensors file. */
export function loadSafetensors(
  source: FileSource,
  options: LoadOptions = {},
): Promise<Record<string, Tensor>> {
  return load("loadSafetensors", ".safetensors", source, options, readTensors);
}

/** The names, dtypes, shapes and metadata in a safetensors file. It reads only the header. */
export function readSafetensorsHeader(
  source: FileSource,
  options: LoadOptions = {},
): Promise<SafetensorsHeader> {
  return load("readSafetensorsHeader", ".safetensors", source, options, async (reader) => {
    const { metadata, entries } = await readHeader(reader);
    const tensors = entries.map(({ key, array: { dtype, shape } }) => [key, { dtype, shape }]);
    return { tensors: Object.fromEntries(tensors), metadata };
  });
}

/** The bytes of a safetensors file that holds these tensors under their keys. */
export function saveSafetensors(
  tensors: Readonly<Record<string, Tensor>>,
  options: { metadata?: Readonly<Record<string, string>> } = {},
): Uint8Array<ArrayBuffer> {
  const name = "saveSafetensors";
  checkOptions(name, options, ["metadata"]);
  const { metadata } = options;
  if (metadata != null && !isMetadata(metadata)) {
    throw new TypeError(`${name}: metadata must be a plain object whose values are all strings`);
  }
  const named = namedTensors(name, tensors);
  // `JSON.stringify` would escape a lone surrogate, and Python would then refuse the file.
  for (const text of [...Object.keys(tensors), ...Object.entries(metadata ?? {}).flat()]) {
    encodeText(name, text);
  }

  // The header keeps the caller's order. In the data the widest dtypes go first, which aligns all.
  const header = new Map<string, unknown>(metadata == null ? [] : [[METADATA_KEY, metadata]]);
  for (const [key] of named) header.set(key, null);
  named.sort(([, a], [, b]) => b.dtype.itemsize - a.dtype.itemsize);
  let dataBytes = 0;
  for (const [key, tensor] of named) {
    const label = labelOf(name, key);
    if (key === METADATA_KEY) throw new RangeError(`${label}: the format reserves this name`);
    const dtype = callInternal("safetensorsName", label, [tensor]);
    const end = dataBytes + tensor.nbytes;
    header.set(key, { dtype, shape: tensor.shape, data_offsets: [dataBytes, end] });
    dataBytes = end;
  }

  const json = encodeText(name, JSON.stringify(Object.fromEntries(header)));
  const padding = encodeText(name, " ".repeat(-json.length & 7));
  const headerBytes = json.length + padding.length;
  requireHeaderFits(name, headerBytes);
  const writer = new ByteWriter(name, LENGTH_BYTES + headerBytes + dataBytes);
  writer.integers(LENGTH_BYTES, headerBytes);
  writer.write(json);
  writer.write(padding);
  for (const [key, tensor] of named) writer.elements(labelOf(name, key), tensor);
  return writer.bytes;
}
