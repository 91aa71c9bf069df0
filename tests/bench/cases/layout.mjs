// Copies into a new dense layout.
import { input } from "../inputs.mjs";

function permuted(kind, dtype, shape, order) {
  return {
    name: `${kind} ${dtype} [${shape.join(", ")}]`,
    inputs: [input(dtype, shape)],
    tensorlane: ({ temp }, x) => temp(x.permute(order)).contiguous(),
    tfjs: ({ tf }, x) => tf.transpose(x, order),
    numpy: ({ np, temp }, x) => np.ascontiguousarray(temp(np.transpose(x, order))),
    jax: (_, x) => x.transpose(order),
    onnx: ({ op }, x) => op("Transpose", [x], { perm: order }),
  };
}

export default [
  permuted("transpose", "float32", [1000, 1000], [1, 0]),
  permuted("transpose", "float64", [1000, 1000], [1, 0]),
  permuted("transpose", "uint8", [1000, 1000], [1, 0]),
  permuted("HWC to CHW", "float32", [480, 640, 3], [2, 0, 1]),
  permuted("HWC to CHW", "uint8", [480, 640, 3], [2, 0, 1]),
  permuted("CHW to HWC", "float32", [3, 480, 640], [1, 2, 0]),
  permuted("NCHW to NHWC", "float32", [4, 64, 56, 56], [0, 2, 3, 1]),
  {
    name: "RGBA to RGB uint8 [480, 640, 4]",
    inputs: [input("uint8", [480, 640, 4])],
    tensorlane: ({ temp }, x) => temp(x.get("...", ":3")).contiguous(),
    tfjs: ({ tf }, x) => tf.slice(x, [0, 0, 0], [-1, -1, 3]),
    numpy: ({ np, temp }, x) => np.ascontiguousarray(temp(x.slice(":", ":", ":3"))),
    jax: (_, x) => x.slice([], [], [0, 3]),
    onnx: ({ op, constant }, x) =>
      op("Slice", [x, constant("int64", [0]), constant("int64", [3]), constant("int64", [2])]),
  },
];
