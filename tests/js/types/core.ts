// Compiled, never run. Every file in this folder is checked against the built declarations.
import * as tl from "tensorlane";

export function prepare(image: ImageData, mean: tl.Tensor): tl.Tensor {
  using pixels = tl.fromImageData(image);
  const x = pixels.get("...", ":3").div(255).sub(mean);
  return x.permute(2, 0, 1).unsqueeze(0).to(tl.float16, { memoryFormat: tl.contiguousFormat });
}

const x = tl.tensor([[1, 2]], { dtype: "float32" });

export const tensors: tl.Tensor[] = [
  tl.sub(1, x),
  x.add(2n, { alpha: 2, out: x }),
  x.mul_(new tl.TypedFloat(2)),
  x.div(2, { roundingMode: "floor" }),
  x.gt(new tl.TypedInt(1, tl.int8), { sameType: true }),
  x.where(x.eq(true), new tl.Complex(0, 1)),
  x.clamp({ max: 1 }),
  x.clamp(0, 1, { dtype: tl.float64 }),
  x.reshape([2, 1]).view(1, 2).squeeze().T,
  x.to("cpu", tl.int8, false, true),
  x.to(Number),
  x.to(x, { copy: true }),
  tl.arange(5, { dtype: tl.int8 }),
  tl.arange(0, 1, 0.5),
  tl.zeros(x.shape, { device: x.device, dtype: x.dtype }),
  tl.tensor(new Float32Array(2)),
  tl.scope(() => ({ sum: x.add(x) })).sum,
  tl.keep(x),
];
export const numbers: number[] = [
  x.shape[0],
  tl.finfo(x.dtype).eps,
  x.withData((data) => data.length),
];
export const flags: boolean[] = [x.isContiguous(), x.dtype === tl.float32, x.dtype.is("float")];
export const dtypes: (tl.DType | null)[] = [tl.parseTo("cpu").dtype, tl.resultType(x, 1)];
export const picture: ImageData = x.toImageData();
export const file = new Blob([x.toBytes()]);

// @ts-expect-error: an operand is missing
x.add();
// @ts-expect-error: an array is not an operand
x.add([1, 2]);
// @ts-expect-error: a misspelt option
x.add(1, { alhpa: 2 });
// @ts-expect-error: only comparisons take sameType
x.mul(1, { sameType: true });
// @ts-expect-error: a target is a tensor
x.add(1, { out: 0 });
// @ts-expect-error: a scalar cannot be changed in place
tl.add_(1, x);
// @ts-expect-error: the shape is frozen
x.shape[0] = 1;
// @ts-expect-error: a memory format goes by name
x.to(tl.channelsLast);
// @ts-expect-error: flags are booleans
x.to(tl.int8, 1);
// @ts-expect-error: not a dtype class
tl.int8.is("whole");
// @ts-expect-error: an element may also be a bigint, a boolean or a complex number
export const element: number = tl.ones([]).item();
