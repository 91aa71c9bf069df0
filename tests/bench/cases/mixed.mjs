// A million elements, where the first operand is promoted to the dtype of the second.
import { input } from "../inputs.mjs";
import { binary } from "../ops.mjs";

const shape = [1000, 1000];

function mixed(op, narrow, wide) {
  const same = binary(op);
  return {
    name: `${op} ${narrow}, ${wide}`,
    inputs: [input(narrow, shape), input(wide, shape)],
    ...same,
    // numpy-ts has wasm kernels only for equal dtypes, so casting first can be faster.
    numpy: [same.numpy, (context, a, b) => same.numpy(context, context.temp(a.astype(wide)), b)],
    // ONNX has no promotion.
    onnx: (context, a, b) => same.onnx(context, context.cast(a, wide), b),
  };
}

export default [
  mixed("mul", "uint8", "float32"),
  mixed("add", "int32", "float32"),
  mixed("add", "float16", "float32"),
  mixed("mul", "float32", "float64"),
  mixed("add", "int32", "int64"),
  mixed("mul", "bool", "float32"),
];
