import { callInternal } from "./call.js";
import { type DTypeName, dtypeTable } from "./generated/tables.js";

export type { DTypeName };

/** A set of dtypes. Each op takes the dtypes of one class. */
export type DTypeClass =
  | "eq"
  | "ord"
  | "number"
  | "addable"
  | "real"
  | "integer"
  | "unsigned"
  | "float"
  | "complex"
  | "signed"
  | "inexact";

/** The type of a tensor's elements. Each dtype is a singleton, so `===` compares them. */
export interface DType<Name extends string = DTypeName | (string & {})> {
  readonly name: Name;
  /** The size of one element in bytes. */
  readonly itemsize: number;
  /** NumPy's code, such as "f4", or null where NumPy has no such dtype. */
  readonly numpyCode: string | null;
  /** Whether the dtype belongs to a class. */
  is(className: DTypeClass): boolean;
  toString(): string;
}

/** A dtype, its name or its NumPy code. */
export type DTypeLike = DType | DTypeName | (string & {});

interface Parts {
  storage: DTypeName;
  compute: DTypeName;
}

/** @internal */
export class KnownDType implements DType {
  readonly #index: number;
  readonly #parts: Parts;

  constructor(
    index: number,
    readonly name: string,
    readonly itemsize: number,
    readonly numpyCode: string | null,
    parts: Parts,
  ) {
    this.#parts = parts;
    this.#index = index;
    Object.freeze(this);
  }

  /** A dtype's number in C++, or -1 for any other object. */
  static indexOf(value: object): number {
    return #index in value ? value.#index : -1;
  }

  /** The built-in dtype that holds the elements. */
  static storageOf(dtype: DType): DType {
    return dtypeNamed((dtype as KnownDType).#parts.storage);
  }

  /** The built-in dtype of the elements' values. */
  static computeOf(dtype: DType): DType {
    return dtypeNamed((dtype as KnownDType).#parts.compute);
  }

  is(className: DTypeClass): boolean {
    return callInternal("is", "is", [this, className]) as boolean;
  }

  toString(): string {
    return this.name;
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return `tl.${this.name}`;
  }
}

/** @internal */
export const dtypes: DType[] = dtypeTable.map(
  ({ name, itemsize, numpyCode, ...parts }, index) =>
    new KnownDType(index, name, itemsize, numpyCode || null, parts),
);

/** @internal */
export function dtypeNamed<Name extends DTypeName>(name: Name): DType<Name> {
  return dtypes.find((dtype) => dtype.name === name) as DType<Name>;
}
