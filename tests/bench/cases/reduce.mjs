// Reductions, scans, softmax and norms.
import { input } from "../inputs.mjs";

/** The ONNX operator, then the names in TensorFlow.js and in the two NumPy-style libraries. */
const names = {
  sum: ["ReduceSum", "sum", "sum"],
  mean: ["ReduceMean", "mean", "mean"],
  amax: ["ReduceMax", "max", "max"],
  logsumexp: ["ReduceLogSumExp", "logSumExp"],
};

const title = (name, x, dim) =>
  `${name} ${x.dtype} [${x.shape.join(", ")}]${dim === undefined ? "" : ` along ${dim}`}`;

function reduce(name, x, dim) {
  const [onnxName, tfjsName, numpyName] = names[name];
  const axes = dim === undefined ? [...x.shape.keys()] : [dim].flat();
  return {
    name: title(name, x, dim),
    inputs: [x],
    tensorlane: (_, a) => a[name](dim),
    tfjs: ({ tf }, a) => tf[tfjsName](a, dim),
    numpy: numpyName && (({ np }, a) => np[numpyName](a, dim)),
    jax: ({ jax, jnp }, a) => (numpyName ? jnp[numpyName](a, dim) : jax.nn[name](a, dim)),
    onnx: ({ op, constant }, a) => op(onnxName, [a, constant("int64", axes)], { keepdims: 0 }),
  };
}

function argmax(x, dim) {
  return {
    name: title("argmax", x, dim),
    inputs: [x],
    tensorlane: (_, a) => a.argmax(dim),
    tfjs: ({ tf }, a) => tf.argMax(a, dim),
    numpy: ({ np }, a) => np.argmax(a, dim),
    jax: ({ jnp }, a) => jnp.argmax(a, dim),
    onnx: ({ op }, a) => op("ArgMax", [a], { axis: dim, keepdims: 0 }),
  };
}

function variance(x, dim) {
  return {
    name: title("var", x, dim),
    inputs: [x],
    tensorlane: (_, a) => a.var(dim, { correction: 0 }),
    tfjs({ tf, temp }, a) {
      const moments = tf.moments(a, dim);
      temp(moments.mean);
      return moments.variance;
    },
    numpy: ({ np }, a) => np.var(a, dim),
    jax: ({ jnp }, a) => jnp.var_(a, dim),
    onnx({ op, constant }, a) {
      const axes = constant("int64", [dim]);
      const deviations = op("Sub", [a, op("ReduceMean", [a, axes])]);
      return op("ReduceMean", [op("Mul", [deviations, deviations]), axes], { keepdims: 0 });
    },
  };
}

function cumsum(x, dim) {
  return {
    name: title("cumsum", x, dim),
    inputs: [x],
    tensorlane: (_, a) => a.cumsum(dim),
    tfjs: ({ tf }, a) => tf.cumsum(a, dim),
    numpy: ({ np }, a) => np.cumsum(a, dim),
    onnx: ({ op, constant }, a) => op("CumSum", [a, constant("int64", dim)]),
  };
}

function softmax(shape, dim) {
  const x = input("float32", shape, { min: -5, max: 5 });
  return {
    name: title("softmax", x, dim),
    inputs: [x],
    tensorlane: (_, a) => a.softmax(dim),
    tfjs: dim === shape.length - 1 ? ({ tf }, a) => tf.softmax(a) : undefined,
    jax: ({ jax }, a) => jax.nn.softmax(a, dim),
    onnx: ({ op }, a) => op("Softmax", [a], { axis: dim }),
  };
}

function norm(x, dim) {
  return {
    name: title("norm", x, dim),
    inputs: [x],
    tensorlane: ({ tl }, a) => tl.linalg.norm(a, 2, dim),
    tfjs: ({ tf }, a) => tf.norm(a, 2, dim),
    numpy: ({ np }, a) => np.linalg.norm(a, 2, dim),
    jax: ({ jnp }, a) => jnp.sqrt(jnp.square(a).sum(dim)),
    onnx: ({ op, constant }, a) => op("ReduceL2", [a, constant("int64", [dim])], { keepdims: 0 }),
  };
}

const floats = (...shape) => input("float32", shape);
const square = floats(1000, 1000);

export default [
  reduce("sum", floats(100)),
  reduce("sum", square),
  reduce("sum", square, 0),
  reduce("sum", square, 1),
  reduce("sum", input("float64", [1000, 1000]), 1),
  reduce("sum", input("int32", [1000, 1000])),
  reduce("sum", floats(480, 640, 3), 2),
  reduce("mean", floats(480 * 640, 3), 0),
  reduce("mean", floats(4, 64, 3136), 2),
  reduce("amax", square),
  reduce("amax", square, 0),
  reduce("amax", input("uint8", [1000, 1000]), 1),
  reduce("logsumexp", input("float32", [1000, 1000], { min: -5, max: 5 }), 1),
  argmax(square, 1),
  argmax(floats(21, 256, 256), 0),
  variance(square, 0),
  variance(square, 1),
  cumsum(square, 0),
  cumsum(square, 1),
  softmax([1000, 1000], 1),
  softmax([20000, 10], 1),
  softmax([21, 256, 256], 0),
  norm(floats(10000, 384), 1),
];
