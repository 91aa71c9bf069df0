// Compiled, never run, with the declarations of the installed package checked as well.
import * as tl from "tensorlane";

export function normalize(values: Float32Array): Float32Array {
  using x = tl.tensor(values);
  return x.sub(x.mean()).div(x.std()).toTypedArray();
}

// The project's own declarations must be able to name these types.
export const best = tl.rand([4, 4], { dtype: tl.float16 }).topk(2);
export const width = tl.zeros([2, 2], { dtype: "uint8" }).toImageData().width;
export const weights = tl.loadSafetensors("model.safetensors");
export const model = new tl.nn.Sequential(new tl.nn.Linear(4, 2), new tl.nn.ReLU());
export const doubled = <Name extends string>(x: tl.Tensor<Name>) => x.T.mul(2);

// @ts-expect-error: the types have been found, and are not `any`
tl.zeros([2]).add();
