// Dtypes whose elements are converted by a user's functions.
import { callInternal } from "./call.js";
import { core } from "./core.js";
import {
  type DType,
  type DTypeClass,
  type DTypeLike,
  type DTypeName,
  dtypeNamed,
  dtypes,
  KnownDType,
} from "./dtype.js";
import { arrayTypeOf, readerOf, type TypedArray } from "./elements.js";
import { block, checkOptions, describe, requireSyncFunction } from "./guard.js";
import { Complex, type Numeric } from "./scalar.js";
import { throwInstead } from "./wire.js";

/**
 * What `registerDType` takes. Elements are passed as `item()` gives them: numbers, bigints,
 * booleans or `tl.Complex`.
 */
export interface DTypeDefinition<Stored extends Numeric = number, Value extends Numeric = number> {
  name: string;
  /** The built-in dtype that holds an element. */
  storage: DTypeLike;
  /** The built-in dtype in which ops compute. */
  compute: DTypeLike;
  /** They decide which ops take the dtype. Those that they imply are added. */
  classes: readonly DTypeClass[];
  /** Must be pure, since its results may be kept in a table. */
  decode(stored: Stored): Value;
  encode(value: Value): Stored;
}

type Converter = (element: Numeric) => unknown;

const converters = new Map<DType, Record<"decode" | "encode", Converter>>();

/** C++ passes half floats as float32. */
const widened = (dtype: DType) => (dtype.name.endsWith("float16") ? dtypeNamed("float32") : dtype);

/** Stores what a callback returned, and tells whether it is a value of the dtype. */
function writerOf(dtype: DType, array: TypedArray): (index: number, value: unknown) => boolean {
  const numbers = array as Float64Array;
  if (dtype.name.startsWith("complex")) {
    return (index, value) => {
      const complex = typeof value === "number" ? new Complex(value, 0) : value;
      if (complex instanceof Complex) numbers.set([complex.re, complex.im], 2 * index);
      return complex instanceof Complex;
    };
  }
  const isFloat = dtype.name.startsWith("float");
  const isBool = dtype.name === "bool";
  const isWide = dtype.name.endsWith("int64");
  return (index, value) => {
    if (!isReal(value)) return false;
    if (isFloat || isBool) {
      numbers[index] = Number(isBool ? Boolean(value) : value);
      return true;
    }
    const whole = typeof value === "bigint" ? value : Math.trunc(Number(value));
    if (!Number.isFinite(Number(whole))) return false;
    const exact = isWide ? BigInt(whole) : Number(whole);
    array[index] = exact;
    return array[index] === exact;
  };
}

const isReal = (value: unknown) =>
  typeof value === "number" || typeof value === "bigint" || typeof value === "boolean";

function convert(dtype: DType, encodes: boolean, out: number, from: number, count: number): void {
  const step = encodes ? "encode" : "decode";
  const converter = converters.get(dtype)?.[step] as Converter;
  const sides = [KnownDType.storageOf(dtype), KnownDType.computeOf(dtype)].map(widened);
  const [source, target] = encodes ? sides.reverse() : sides;
  const arrayAt = (address: number, side: DType) => {
    const type = arrayTypeOf(side);
    return new type(core.HEAPU8.buffer, address, (count * side.itemsize) / type.BYTES_PER_ELEMENT);
  };
  const elementAt = readerOf(source, arrayAt(from, source));
  const store = writerOf(target, arrayAt(out, target));
  block(`inside the ${step} function of ${dtype}`);
  for (let i = 0; i < count; i++) {
    const value = converter(elementAt(i));
    if (store(i, value)) continue;
    throw new (isReal(value) ? RangeError : TypeError)(
      `${dtype}: ${step}(${elementAt(i)}) returned ${describe(value)}, which ${target} cannot hold`,
    );
  }
}

// An exception must not unwind through C++, which is told only of the failure.
core.convert = (index, encodes, out, from, count) => {
  throwInstead(null);
  try {
    convert(dtypes[index], encodes, out, from, count);
    return true;
  } catch (error) {
    throwInstead({ error });
    return false;
  }
};

/**
 * Adds a dtype that is stored as one built-in dtype and computed in another. The same definition
 * again gives the same dtype.
 *
 * @example
 * const q8 = tl.registerDType({
 *   name: "q8_8", storage: tl.int16, compute: tl.float32, classes: ["number", "ord"],
 *   decode: (bits) => bits / 256, encode: (value) => Math.round(value * 256),
 * });
 */
export function registerDType<Stored extends Numeric = number, Value extends Numeric = number>(
  definition: DTypeDefinition<Stored, Value>,
): DType {
  const caller = "registerDType";
  checkOptions(caller, definition, ["name", "storage", "compute", "classes", "decode", "encode"]);
  const { name, storage, compute, classes, decode, encode } = definition;
  requireSyncFunction(`${caller}: decode`, decode);
  requireSyncFunction(`${caller}: encode`, encode);
  const index = callInternal("registerDType", caller, [name, storage, compute, classes]) as number;
  if (index === dtypes.length) {
    const [stored, computed] = [storage, compute].map(
      (part) => callInternal("dtype", caller, [part]) as DType,
    );
    const parts = { storage: stored.name as DTypeName, compute: computed.name as DTypeName };
    dtypes.push(new KnownDType(index, name, stored.itemsize, null, parts));
    converters.set(dtypes[index], { decode: decode as Converter, encode: encode as Converter });
  }
  const known = converters.get(dtypes[index]);
  if (known?.decode === decode && known.encode === encode) return dtypes[index];
  throw new RangeError(`${caller}: the name "${name}" is taken by a dtype with other functions`);
}
