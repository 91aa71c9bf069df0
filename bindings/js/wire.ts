// Values cross the boundary as cells of four doubles in wasm memory; ../wire.h is the other side.
import { resident } from "./call.js";
import { _call, _reply_cells, _take, core } from "./core.js";
import { ParsedDevice } from "./device.js";
import { dtypeNamed, dtypes, KnownDType } from "./dtype.js";
import { describe } from "./guard.js";
import { labels } from "./labels.js";
import { takeNative } from "./memory/natives.js";
import { addOwner, enlist, firstOwner } from "./memory/owners.js";
import { adopt, adoptView } from "./memory/residency.js";
import { type MemoryFormat, memoryFormats } from "./memory-format.js";
import { Generator } from "./random.js";
import { Complex, FloatLiteral, TypedScalar } from "./scalar.js";
import { handleOf, isTensor, type Tensor, wrap } from "./tensor.js";

enum Tag {
  Absent,
  Null,
  Number,
  Boolean,
  Bigint,
  Float,
  Complex,
  Typed,
  Text,
  Foreign,
  DType,
  Device,
  MemoryFormat,
  List,
  Tensor,
  Record,
  Pair,
  Argument,
  Error,
}

const FIELDS = 4;
const CELL_BYTES = 8 * FIELDS;
const MAX_CELLS = 2 ** 22;
const MAX_DEPTH = 4;
const errorTypes = [TypeError, RangeError, Error];

/** The function being called, for messages. */
let caller = "";
/** The call's tensors, and then the reply's. */
const tensors: (Tensor | null)[] = [];
let tensorCount = 0;
let capacity = 0;
/** Indices into HEAPF64. */
let requestStart = 0;
let cursor = 0;
let written = 0;
let hasStrings = false;
/** What a user's callback threw during the call. */
let callbackFailure: { error: unknown } | null = null;

/** What `exchange` returns, without calling C++, if the arguments involve string tensors. */
export const HAS_STRINGS = Symbol("has strings");

export function throwInstead(failure: { error: unknown } | null): void {
  callbackFailure = failure;
}

let knownHeap = core.HEAPF64;

/** The heap, which is slow to look up. Growing leaves the old view empty, or valid but short. */
function heapWithCell(at: number): Float64Array {
  if (at + FIELDS > knownHeap.length) knownHeap = core.HEAPF64;
  return knownHeap;
}

const tensorAt = (index: number) => tensors[index | 0] as Tensor;

function reserve(cells: number): void {
  if (written + cells > capacity) grow(cells);
}

function grow(cells: number): void {
  if (written + cells > MAX_CELLS) {
    throw new RangeError(`${caller}: the arguments hold more than ${MAX_CELLS} values`);
  }
  const wanted = Math.max(256, 2 * capacity, written + cells);
  const address = core.reserveCells(wanted);
  if (address < 0) throwReply(caller);
  capacity = wanted;
  requestStart = address >>> 3;
}

function writeCell(tag: Tag, first = 0, second = 0, third = 0): void {
  reserve(1);
  const at = requestStart + FIELDS * written++;
  const heap = heapWithCell(at);
  heap[at] = tag;
  heap[at + 1] = first;
  heap[at + 2] = second;
  heap[at + 3] = third;
}

const cellsForText = (bytes: number) => Math.floor(bytes / CELL_BYTES) + 1;

function writeText(tag: Tag, text: string): void {
  if (text === "string") hasStrings = true;
  const maxBytes = 3 * text.length;
  reserve(1 + cellsForText(maxBytes));
  const bytes = core.stringToUTF8(
    text,
    8 * requestStart + CELL_BYTES * (written + 1),
    maxBytes + 1,
  );
  writeCell(tag, bytes);
  written += cellsForText(bytes);
}

function writeBigint(value: bigint): void {
  const exact = value >= -(2n ** 63n) && value < 2n ** 64n;
  const high = exact ? Number(BigInt.asUintN(32, value >> 32n)) : Number.NaN;
  writeCell(Tag.Bigint, Number(value), high, Number(BigInt.asUintN(32, value)));
}

function writeTensor(tensor: Tensor): void {
  const handle = handleOf(tensor);
  const { pointer } = resident(caller, handle);
  if (handle.storage?.dictionary !== null) hasStrings = true;
  tensors[tensorCount++] = tensor;
  writeCell(Tag.Tensor, pointer >>> 0, labels === null ? 0 : labels.of(tensor));
}

function writeObject(value: object, depth: number): void {
  if (isTensor(value)) {
    writeTensor(value);
  } else if (Array.isArray(value) && depth < MAX_DEPTH) {
    const { length } = value;
    reserve(length + 1);
    writeCell(Tag.List, length);
    for (let i = 0; i < length; i++) write(value[i], depth + 1);
  } else if (KnownDType.indexOf(value) >= 0) {
    if ((value as KnownDType).name === "string") hasStrings = true;
    writeCell(Tag.DType, KnownDType.indexOf(value));
  } else if (memoryFormats.includes(value as MemoryFormat)) {
    writeCell(Tag.MemoryFormat, memoryFormats.indexOf(value as MemoryFormat));
  } else if (value instanceof ParsedDevice) {
    writeCell(Tag.Device);
    writeText(Tag.Text, String(value));
  } else if (value instanceof Complex) {
    writeCell(Tag.Complex, value.re, value.im);
  } else if (value instanceof FloatLiteral) {
    writeCell(Tag.Float, value.value);
  } else if (TypedScalar.literalOf(value) !== undefined) {
    writeCell(Tag.Typed, KnownDType.indexOf((value as TypedScalar<unknown>).dtype));
    write(TypedScalar.literalOf(value), depth);
  } else {
    writeText(Tag.Foreign, describe(value));
  }
}

function write(value: unknown, depth: number): void {
  if (typeof value === "object" && value !== null) writeObject(value, depth);
  else if (typeof value === "number") writeCell(Tag.Number, value);
  else if (typeof value === "string") writeText(Tag.Text, value);
  else if (typeof value === "boolean") writeCell(Tag.Boolean, value ? 1 : 0);
  else if (typeof value === "bigint") writeBigint(value);
  else if (value === undefined) writeCell(Tag.Absent);
  else if (value === null) writeCell(Tag.Null);
  // These three stand for Python's `float`, `int` and `bool`.
  else if (value === Number) write(dtypeNamed("float64"), depth);
  else if (value === BigInt) write(dtypeNamed("int64"), depth);
  else if (value === Boolean) write(dtypeNamed("bool"), depth);
  else writeText(Tag.Foreign, describe(value));
}

function readTensor(storageBytes: number, sibling: number): Tensor {
  const native = takeNative();
  _take(native.pointer);
  const handle =
    sibling < 0
      ? adopt(native, storageBytes, firstOwner())
      : adoptView(native, handleOf(tensorAt(sibling)), firstOwner());
  enlist(handle);
  const tensor = wrap(handle);
  tensors[tensorCount++] = tensor;
  return tensor;
}

function labelled(tensor: Tensor, label: number): Tensor {
  if (label !== 0) labels?.set(tensor, label);
  return tensor;
}

function read(): unknown {
  const heap = heapWithCell(cursor);
  const tag = (heap[cursor] | 0) as Tag;
  const first = heap[cursor + 1];
  const second = heap[cursor + 2];
  const third = heap[cursor + 3];
  cursor += FIELDS;
  switch (tag) {
    case Tag.Tensor:
      return labelled(readTensor(first, second), third);
    case Tag.Argument:
      if (second !== 0) addOwner(handleOf(tensorAt(first)));
      return labelled(tensorAt(first), third);
    case Tag.Number:
      return first;
    case Tag.Boolean:
      return first !== 0;
    case Tag.Bigint:
      return (BigInt(first < 0 ? second | 0 : second) << 32n) + BigInt(third);
    case Tag.Complex:
      return new Complex(first, second);
    case Tag.Text: {
      const text = core.UTF8ToString(8 * cursor, first);
      cursor += FIELDS * cellsForText(first);
      return text;
    }
    case Tag.DType:
      return dtypes[first];
    case Tag.Device:
      return new ParsedDevice(read() as string, first < 0 ? null : first);
    case Tag.MemoryFormat:
      return memoryFormats[first];
    case Tag.List: {
      const items: unknown[] = [];
      while (items.length < first) items.push(read());
      return items;
    }
    case Tag.Record:
      return Object.fromEntries(Array.from({ length: first }, () => [read(), read()]));
    case Tag.Pair:
      return { values: read(), indices: read() };
    case Tag.Error:
      if (callbackFailure !== null) throw callbackFailure.error;
      throw new errorTypes[first](`${caller}: ${read()}`);
    default:
      return null;
  }
}

/** Throws the error that C++ has left as its reply. */
export function throwReply(name: string): never {
  throw readReply(name);
}

function forgetCall(): void {
  while (tensorCount > 0) tensors[--tensorCount] = null;
  callbackFailure = null;
}

/** Reads the reply to a call that took no cells, and had these arguments. */
export function readReply(name: string, ...args: (Tensor | number)[]): unknown {
  caller = name;
  for (const arg of args) if (typeof arg !== "number") tensors[tensorCount++] = arg;
  cursor = _reply_cells() >>> 3;
  try {
    return read();
  } finally {
    forgetCall();
  }
}

/**
 * Sends the first `count` arguments and the named ones to a C++ function, and reads its reply.
 * String tensors are sent only with `asCodes`.
 */
export function exchange(
  name: string,
  index: number,
  args: readonly unknown[],
  count: number,
  named: Record<string, unknown> | null,
  asCodes: boolean,
): unknown {
  caller = name;
  written = 0;
  hasStrings = false;
  try {
    for (let i = 0; i < count; i++) {
      const value = args[i];
      if (typeof value === "number") writeCell(Tag.Number, value);
      else if (isTensor(value)) writeTensor(value);
      else write(value, 0);
    }
    let namedCount = 0;
    if (named !== null) {
      for (const key of Object.keys(named)) {
        writeText(Tag.Text, key);
        write(key === "generator" ? Generator.stateOf(name, named[key]) : named[key], 0);
        namedCount++;
      }
    }
    if (hasStrings && !asCodes) return HAS_STRINGS;
    cursor = _call(index, written, count, namedCount) >>> 3;
    return read();
  } finally {
    forgetCall();
  }
}
