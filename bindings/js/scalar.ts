// The scalars that JavaScript has no literal for.
import { callInternal } from "./call.js";
import type { DType, DTypeLike } from "./dtype.js";
import { describe, requireSyncFunction, requireSyncResult } from "./guard.js";
import { isTensor, type Tensor } from "./tensor.js";

const inspect = Symbol.for("nodejs.util.inspect.custom");

function requireNumber(name: string, value: unknown): void {
  if (typeof value !== "number") {
    throw new TypeError(`${name}: expected a number, got ${describe(value)}`);
  }
}

/** A number as Python writes it inside a complex one. */
function formatPart(value: number): string {
  if (Number.isNaN(value)) return "nan";
  if (!Number.isFinite(value)) return value < 0 ? "-inf" : "inf";
  return Object.is(value, -0) ? "-0" : String(value);
}

/** A complex number. As an operand it is weak. */
export class Complex {
  constructor(
    readonly re: number,
    readonly im: number = 0,
  ) {
    requireNumber("Complex", re);
    requireNumber("Complex", im);
    Object.freeze(this);
  }

  toString(): string {
    const imaginary = formatPart(this.im);
    return `(${formatPart(this.re)}${imaginary.startsWith("-") ? "" : "+"}${imaginary}j)`;
  }
}

/** @internal A number that is a float even if it is whole. */
export class FloatLiteral {
  constructor(readonly value: number) {}
}

/** A weak scalar that carries a dtype. */
export abstract class TypedScalar<Value> {
  readonly dtype: DType;
  readonly #name: string;
  readonly #value: Value;
  readonly #literal: unknown;

  /** @internal */
  constructor(name: string, value: Value, literal: unknown, dtype: DTypeLike | undefined) {
    this.dtype = callInternal("scalarDType", name, [literal, dtype]) as DType;
    this.#name = name;
    this.#value = value;
    this.#literal = literal;
    Object.freeze(this);
  }

  /** @internal The untyped scalar that stands for a typed one, or undefined for anything else. */
  static literalOf(value: object): unknown {
    return #literal in value ? value.#literal : undefined;
  }

  valueOf(): Value {
    return this.#value;
  }

  toString(): string {
    const literal = this.#literal;
    const text =
      literal instanceof FloatLiteral
        ? formatPart(literal.value).replace(/^-?\d+$/, "$&.0")
        : String(this.#value);
    return `${this.#name}(${text}, dtype=${this.dtype})`;
  }

  /** @internal */
  [inspect](): string {
    return this.toString();
  }
}

function requireWhole(value: unknown): void {
  if (typeof value === "bigint") return;
  requireNumber("TypedInt", value);
  if (!Number.isSafeInteger(value)) {
    throw new RangeError(`TypedInt: expected a safe integer or a bigint, got ${value}`);
  }
}

/** An integer with a dtype. Unlike a bare number, it lets integer arithmetic wrap. */
export class TypedInt extends TypedScalar<number | bigint> {
  constructor(value: number | bigint, dtype?: DTypeLike) {
    requireWhole(value);
    const whole = value === 0 ? 0 : value; // Turns -0 into 0.
    super("TypedInt", whole, whole, dtype);
  }
}

/** A float with a dtype. `new tl.TypedFloat(2)` is how JavaScript writes Python's `2.0`. */
export class TypedFloat extends TypedScalar<number> {
  constructor(value: number, dtype?: DTypeLike) {
    requireNumber("TypedFloat", value);
    super("TypedFloat", value, new FloatLiteral(value), dtype);
  }
}

/** A complex number with a dtype. */
export class TypedComplex extends TypedScalar<Complex> {
  constructor(re: number, im = 0, dtype?: DTypeLike) {
    const value = new Complex(re, im);
    super("TypedComplex", value, value, dtype);
  }

  get re(): number {
    return this.valueOf().re;
  }

  get im(): number {
    return this.valueOf().im;
  }
}

/** One element, as it is read back. */
export type Element = Numeric | string;

export type Numeric = number | bigint | boolean | Complex;

/** A single value, which an op takes in the place of a tensor. */
export type Scalar = Element | TypedInt | TypedFloat | TypedComplex;

/**
 * Tags a bare scalar with the default dtype of its kind. A boolean, a typed scalar and a tensor
 * already have a dtype, and come back unchanged.
 */
export function canonicalize(value: number): TypedInt | TypedFloat;
export function canonicalize(value: bigint): TypedInt;
export function canonicalize(value: Complex): TypedComplex;
export function canonicalize<T extends Exclude<Scalar, string> | Tensor>(value: T): T;
export function canonicalize(
  value: Exclude<Scalar, string> | Tensor,
): Exclude<Scalar, string> | Tensor {
  if (typeof value === "boolean" || value instanceof TypedScalar || isTensor(value)) return value;
  if (value instanceof Complex) return new TypedComplex(value.re, value.im);
  const dtype = callInternal("scalarDType", "canonicalize", [value]) as DType;
  return dtype.is("integer") ? new TypedInt(value) : new TypedFloat(value as number);
}

/** Makes the default dtypes 64-bit, or 32-bit again. It never narrows data. */
export function setX64(enabled: boolean): void {
  callInternal("setX64", "setX64", [enabled]);
}

/** Runs `fn` with the default dtypes 64-bit or 32-bit, and then restores them. */
export function withX64<T>(enabled: boolean, fn: () => T): T {
  requireSyncFunction("withX64", fn);
  const before = callInternal("setX64", "withX64", [enabled]) as boolean;
  try {
    return requireSyncResult("withX64", fn());
  } finally {
    setX64(before);
  }
}
