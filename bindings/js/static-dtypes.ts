// What the compiler can know of dtypes. It works on their names, and `string` stands for any dtype.
// A result that depends on a value or on the x64 mode gets `string`. That covers every weak tensor,
// so the rules here need only hold for strong ones.
import type { DType, DTypeName } from "./dtype.js";
import type { TypedArray } from "./elements.js";
import type { Complex, Element } from "./scalar.js";
import type { Tensor } from "./tensor.js";

export type Unsigned = "uint8" | "uint16" | "uint32" | "uint64";
export type Signed = "int8" | "int16" | "int32" | "int64";
export type Wide = "int64" | "uint64";
export type Half = "float16" | "bfloat16";
export type Float8 = "float8_e4m3fn" | "float8_e5m2";
export type Exact = "bool" | Signed | Unsigned;
export type Inexact = Half | "float32" | "float64" | "complex64" | "complex128";

/** The name of a tensor's dtype, or `string` if the compiler cannot know it. */
export type DTypeOf<T> = T extends Tensor<infer Name> ? Name : string;

/** The name in a `dtype` argument. */
export type NameOf<T> = T extends DTypeName
  ? T
  : T extends DType<infer Name extends DTypeName>
    ? Name
    : T extends NumberConstructor
      ? "float64"
      : T extends BigIntConstructor
        ? "int64"
        : T extends BooleanConstructor
          ? "bool"
          : string;

/** The dtype that the caller has asked for, by name or with a target, or else `Natural`. */
export type Requested<Natural extends string, Given, Target = never> = NoInfer<
  [Target] extends [never] ? ([Given] extends [never] ? Natural : NameOf<Given>) : DTypeOf<Target>
>;

/** Each key is the promotion of itself with any of its values. */
export interface Absorbs {
  float16: Exact;
  bfloat16: Exact;
  float32: Exact | Half;
  float64: Exact | Half | "float32";
  complex64: Exact | Half | "float32";
  complex128: Exact | Inexact;
}

export type Absorbed<Name> = Name extends keyof Absorbs ? Absorbs[Name] : never;

export type Join<A, B> = A extends DTypeName
  ? B extends A | Absorbed<A>
    ? A
    : B extends DTypeName
      ? A extends Absorbed<B>
        ? B
        : string
      : string
  : string;

/** A number may be whole or not, so only an inexact dtype is sure to stay as it is. */
export type WithOperand<Name, Operand> = Operand extends number
  ? KeptIfInexact<Name>
  : Join<Name, DTypeOf<Operand>>;

/** The dtype to which operands promote. Those that were left out are `never`. */
export type Promoted<A, B, C = never> = [B | C] extends [never]
  ? DTypeOf<A>
  : [C] extends [never]
    ? Pair<A, B>
    : [B] extends [never]
      ? Pair<A, C>
      : WithOperand<Pair<A, B>, C>;

export type Pair<A, B> = A extends number ? WithOperand<DTypeOf<B>, A> : WithOperand<DTypeOf<A>, B>;

/** The dtype to which the tensors in a list promote. */
export type Joined<List extends readonly unknown[]> = Pair<List[number], List[number]>;

export type KeptIfInexact<Name> = Name extends Inexact | Float8 ? Name : string;

/** The result of a float-valued op. */
export type Floating<Name> = Name extends Wide
  ? "float64"
  : Name extends Exact
    ? "float32"
    : KeptIfInexact<Name>;

/** The dtype itself, or that of its parts if it is complex. */
export type RealPart<Name extends string> = Name extends "complex64"
  ? "float32"
  : Name extends "complex128"
    ? "float64"
    : Name;

/** The result of a sum or a product. */
export type Total<Name> = Name extends Signed
  ? "int64"
  : Name extends Unsigned
    ? "uint64"
    : KeptIfInexact<Name>;

/** The result of a comparison. */
export type Compared<SameType> = [SameType] extends [false] ? "bool" : string;

/** The result of `unique`: an array if either flag is set. */
export type Distinct<Name extends string, Inverse, Counts> = true extends Inverse | Counts
  ? Listed<Name, Inverse, Counts>
  : Tensor<Name>;

export type Listed<Name extends string, Inverse, Counts> = boolean extends Inverse
  ? Tensor<Name> | Tensor[]
  : boolean extends Counts
    ? Tensor<Name> | Tensor[]
    : [values: Tensor<Name>, Tensor, ...Tensor[]];

export interface StoredArrays<Memory extends ArrayBufferLike> {
  bool: Uint8Array<Memory>;
  uint8: Uint8Array<Memory>;
  int8: Int8Array<Memory>;
  uint16: Uint16Array<Memory>;
  int16: Int16Array<Memory>;
  uint32: Uint32Array<Memory>;
  int32: Int32Array<Memory>;
  uint64: BigUint64Array<Memory>;
  int64: BigInt64Array<Memory>;
  float16: Uint16Array<Memory>;
  bfloat16: Uint16Array<Memory>;
  float32: Float32Array<Memory>;
  float64: Float64Array<Memory>;
  complex64: Float32Array<Memory>;
  complex128: Float64Array<Memory>;
  float8_e4m3fn: Uint8Array<Memory>;
  float8_e5m2: Uint8Array<Memory>;
  string: never;
}

/** What `withData` lends for a dtype. */
export type StoredArrayOf<
  Name extends string,
  Memory extends ArrayBufferLike = ArrayBufferLike,
> = Name extends DTypeName ? StoredArrays<Memory>[Name] : TypedArray<Memory>;

/** What `toTypedArray` gives for a dtype. */
export type TypedArrayOf<Name extends string> = StoredArrayOf<
  Name extends Half | Float8 ? "float32" : Name,
  ArrayBuffer
>;

/** What `item` gives for a dtype. */
export type ElementOf<Name extends string> = Name extends "bool"
  ? boolean
  : Name extends Wide
    ? bigint
    : Name extends "complex64" | "complex128"
      ? Complex
      : Name extends "string"
        ? string
        : Name extends DTypeName
          ? number
          : Element;

export interface ArrayDTypes {
  Uint8Array: "uint8";
  Uint8ClampedArray: "uint8";
  Int8Array: "int8";
  Uint16Array: "uint16";
  Int16Array: "int16";
  Uint32Array: "uint32";
  Int32Array: "int32";
  BigUint64Array: "uint64";
  BigInt64Array: "int64";
  Float16Array: "float16";
  Float32Array: "float32";
  Float64Array: "float64";
}

/** The dtype that `tensor` gives to a typed array or a tensor. */
export type DTypeOfData<Data> = Data extends {
  [Symbol.toStringTag]: infer Tag extends keyof ArrayDTypes;
}
  ? ArrayDTypes[Tag]
  : DTypeOf<Data>;
