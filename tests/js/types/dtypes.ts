// The dtypes that the compiler knows. ../types.test.mjs also checks that it never claims a wrong one.
import * as tl from "tensorlane";

type Same<A, B> = [A, B] extends [B, A] ? (unknown extends A ? never : unknown) : never;

/** Compiles only if the argument's type is exactly `Expected`. */
declare function exactly<Expected>(): <Actual>(value: Actual & Same<Actual, Expected>) => void;

const float32 = exactly<tl.Tensor<"float32">>();
const float64 = exactly<tl.Tensor<"float64">>();
const uint8 = exactly<tl.Tensor<"uint8">>();
const bool = exactly<tl.Tensor<"bool">>();
const unknown = exactly<tl.Tensor>();

declare const image: ImageData;
declare const anyTensor: tl.Tensor;
declare const anyDType: tl.DType;
declare const flag: boolean;
const x = tl.tensor(new Float32Array(4), { shape: [2, 2] });
const pixels = tl.fromImageData(image);

// @ts-expect-error: the check can fail
float64(x);
// @ts-expect-error: also for a type that is only narrower
unknown(x);

// Creation
float32(x);
uint8(pixels);
uint8(tl.tensor(image.data));
float32(tl.tensor(x));
float64(tl.tensor([1, 2], { dtype: "float64" }));
float64(tl.tensor(new Int8Array(1), { dtype: tl.float64 }));
float32(tl.fromBytes(new ArrayBuffer(4), { dtype: tl.float32 }));
float32(tl.zeros([2], { dtype: "float32" }));
uint8(tl.randint(0, 9, [2], { dtype: tl.byte }));
float32(tl.onesLike(x));
uint8(x.fullLike(1, { dtype: "uint8" }));
unknown(tl.tensor([1, 2]));
unknown(tl.zeros([2]));
unknown(tl.zeros([2], { dtype: "f4" }));
unknown(tl.zeros([2], { dtype: anyDType }));

// Conversion
float32(anyTensor.to(tl.float32));
float64(x.to(Number, { copy: true }));
uint8(x.to("cpu", tl.uint8));
uint8(x.to({ dtype: "uint8" }));
uint8(x.to(pixels));
uint8(x.to({ tensor: pixels }));
uint8(tl.to(x, tl.uint8));
float32(x.to("meta"));
float32(x.to({ memoryFormat: tl.contiguousFormat }));
unknown(x.to(anyDType));

// Views and copies
float32(x.T.reshape(4).unsqueeze(0).expand([3, 4]).contiguous());
uint8(pixels.get("...", ":3").permute(2, 0, 1).split(1)[0]);
uint8(tl.set(pixels, [0], 1).set([1], 2).add_(1));
float32(tl.cat([x, x]));
float32(tl.stack([x, x], 1));

// Arithmetic and comparisons
float32(x.mul(2).add(pixels).exp().clamp(0, 1).matmul(x));
float32(tl.sub(1, x));
float32(x.clamp({ max: 1 }).where(anyTensor, 0).div(2));
float32(pixels.sqrt());
float32(pixels.mul(pixels, { dtype: "float32" }));
float32(pixels.add(anyTensor, { out: x }));
float32(x.to(tl.complex64).abs());
float64(x.add(x.to(tl.float64)));
bool(anyTensor.gt(0).logicalAnd(x.isnan()).any());
unknown(x.gt(0, { sameType: true }));
unknown(x.add(anyTensor));
unknown(pixels.mul(2));

// Reductions and order
float32(x.sum(1).mean().std());
exactly<tl.Tensor<"uint64">>()(pixels.sum());
float64(x.sum(0, { dtype: tl.float64 }));
float32(x.max(1).values.topk(1).values.max());
unknown(x.argmax());
float32(x.unique());
float32(x.unique({ returnCounts: true })[0]);
float32(x.unique({ sorted: true }));
exactly<tl.Tensor<"float32"> | tl.Tensor[]>()(x.unique(true, flag));

// Reading
exactly<Float32Array<ArrayBuffer>>()(x.toTypedArray());
exactly<Float32Array<ArrayBuffer>>()(x.to(tl.bfloat16).toTypedArray());
exactly<Uint8Array<ArrayBuffer>>()(pixels.toTypedArray());
exactly<tl.TypedArray<ArrayBuffer>>()(anyTensor.toTypedArray());
x.to(tl.float16).withData((bits) => exactly<Uint16Array>()(bits));
exactly<"float32">()(x.toOrt().type);
exactly<Float32Array>()(tl.toOrt(x).data);
exactly<number>()(x.sum().item());
exactly<bigint>()(pixels.sum().item());
exactly<boolean>()(x.eq(1).all().item());
exactly<tl.Complex>()(x.to(tl.complex128).item());
exactly<tl.Element>()(anyTensor.item());
exactly<tl.NestedArray<number>>()(x.toArray());
exactly<tl.DType<"float32">>()(x.dtype);
exactly<number>()((flag ? x : pixels).item());

// Through functions
float32(tl.scope(() => x.neg()));
float32(tl.compile((a: tl.Tensor<"float32">) => a.square())(x));
export const flatten = <Name extends string>(a: tl.Tensor<Name>): tl.Tensor<Name> => a.reshape(-1);
export const mixed: tl.Tensor[] = [x, pixels, new tl.nn.Parameter(x)];

// @ts-expect-error: what is expected of a result does not decide its dtype
export const wished: tl.Tensor<"int8"> = tl.zeros([2]);
// @ts-expect-error: nor that of an op
export const hoped: tl.Tensor<"int8"> = x.add(1);
