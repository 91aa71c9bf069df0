// Binary ops on transposed operands. The transpose is timed too, since not every library has views.
import { input } from "../inputs.mjs";
import { binary } from "../ops.mjs";

function oneTransposed(name, dtype, rows, columns) {
  const plain = binary(name);
  return {
    name: `${name} ${dtype} [${rows}, ${columns}].T, [${columns}, ${rows}]`,
    inputs: [input(dtype, [rows, columns]), input(dtype, [columns, rows])],
    tensorlane: (context, a, b) => plain.tensorlane(context, context.temp(a.T), b),
    tfjs: (context, a, b) => plain.tfjs(context, context.temp(context.tf.transpose(a)), b),
    numpy: [
      (context, a, b) => plain.numpy(context, context.temp(a.T), b),
      // Its wasm kernels take only contiguous arrays, so copying first can be faster.
      (context, a, b) => {
        const { np, temp } = context;
        return plain.numpy(context, temp(np.ascontiguousarray(temp(a.T))), b);
      },
    ],
    jax: (context, a, b) => plain.jax(context, a.transpose(), b),
    onnx: (context, a, b) => plain.onnx(context, context.op("Transpose", [a]), b),
  };
}

export default [
  oneTransposed("add", "float32", 1000, 1000),
  oneTransposed("add", "float32", 1024, 1024),
  oneTransposed("mul", "float64", 500, 2000),
  oneTransposed("add", "uint8", 1000, 1000),
  {
    name: "add float32 [1000, 1000].T, [1000, 1000].T",
    inputs: [input("float32", [1000, 1000]), input("float32", [1000, 1000])],
    tensorlane: ({ temp }, a, b) => temp(a.T).add(temp(b.T)),
    tfjs: ({ tf, temp }, a, b) => tf.add(temp(tf.transpose(a)), temp(tf.transpose(b))),
    numpy: ({ np, temp }, a, b) => np.add(temp(a.T), temp(b.T)),
    jax: (_, a, b) => a.transpose().add(b.transpose()),
    onnx: ({ op }, a, b) => op("Add", [op("Transpose", [a]), op("Transpose", [b])]),
  },
];
