// Reductions, scans, softmax and norms.
import { input } from "../inputs.mjs";
import { atEverySize, floatsIn } from "../sizes.mjs";

/** The ONNX operator, then the names in TensorFlow.js and in the two NumPy-style libraries. */
const names = {
  sum: ["ReduceSum", "sum", "sum"],
  mean: ["ReduceMean", "mean", "mean"],
  amax: ["ReduceMax", "max", "max"],
  amin: ["ReduceMin", "min", "min"],
  prod: ["ReduceProd", "prod", "prod"],
  all: ["ReduceMin", "all", "all"],
  any: ["ReduceMax", "any", "any"],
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

function argExtreme(end, x, dim) {
  const name = `arg${end.toLowerCase()}`;
  return {
    name: title(name, x, dim),
    inputs: [x],
    tensorlane: (_, a) => a[name](dim),
    tfjs: ({ tf }, a) => tf[`arg${end}`](a, dim),
    numpy: ({ np }, a) => np[name](a, dim),
    jax: ({ jnp }, a) => jnp[name](a, dim),
    onnx: ({ op }, a) => op(`Arg${end}`, [a], { axis: dim, keepdims: 0 }),
  };
}

function countNonzero(dim) {
  return {
    tensorlane: (_, a) => a.countNonzero(dim),
    tfjs: ({ tf, temp }, a) => tf.sum(temp(tf.cast(a, "int32")), dim),
    numpy: ({ np }, a) => np.count_nonzero(a, dim),
    jax: ({ jnp }, a) => jnp.countNonzero(a, dim),
    onnx: ({ op, cast, constant }, a) =>
      op("ReduceSum", [cast(a, "int32"), constant("int64", [dim])], { keepdims: 0 }),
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

function standardDeviation(x, dim) {
  const { tfjs, onnx } = variance(x, dim);
  return {
    tensorlane: (_, a) => a.std(dim, { correction: 0 }),
    tfjs: (context, a) => context.tf.sqrt(context.temp(tfjs(context, a))),
    numpy: ({ np }, a) => np.std(a, dim),
    jax: ({ jnp }, a) => jnp.std(a, dim),
    onnx: (graph, a) => graph.op("Sqrt", [onnx(graph, a)]),
  };
}

/** jax-js is left out: its scans take memory for the square of the length. */
function scan(name, x, dim) {
  return {
    name: title(name, x, dim),
    inputs: [x],
    tensorlane: (_, a) => a[name](dim),
    tfjs: ({ tf }, a) => tf[name](a, dim),
    numpy: ({ np }, a) => np[name](a, dim),
    onnx: name === "cumsum" && (({ op, constant }, a) => op("CumSum", [a, constant("int64", dim)])),
  };
}

function softmax(shape, dim, name = "softmax") {
  const x = input("float32", shape, { min: -5, max: 5 });
  return {
    name: title(name, x, dim),
    inputs: [x],
    tensorlane: (_, a) => a[name](dim),
    tfjs: dim === shape.length - 1 ? ({ tf }, a) => tf[name](a) : undefined,
    jax: ({ jax }, a) => jax.nn[name](a, dim),
    onnx: ({ op }, a) => op(name === "softmax" ? "Softmax" : "LogSoftmax", [a], { axis: dim }),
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

/** An op along the rows of a matrix. `make` gives its case for an input, or just the entries. */
function alongRows(name, operand, make) {
  return atEverySize(`${name} along rows`, [operand], (shape) => {
    const { tensorlane, tfjs, numpy, jax, onnx } = make(floats(...shape));
    return { tensorlane, tfjs, numpy, jax, onnx };
  });
}

const plain = (name, operand) => alongRows(name, operand, (x) => reduce(name, x, 1));
const nearOne = floatsIn(0.99, 1.01);
const scores = floatsIn(-5, 5);

export default [
  ...["sum", "mean", "amax", "amin"].flatMap((name) => plain(name, "float32")),
  ...plain("prod", nearOne),
  ...plain("all", "bool"),
  ...plain("any", "bool"),
  ...plain("logsumexp", scores),
  ...alongRows("countNonzero", "bool", () => countNonzero(1)),
  ...alongRows("argmax", "float32", (x) => argExtreme("Max", x, 1)),
  ...alongRows("argmin", "float32", (x) => argExtreme("Min", x, 1)),
  ...alongRows("var", "float32", (x) => variance(x, 1)),
  ...alongRows("std", "float32", (x) => standardDeviation(x, 1)),
  ...alongRows("norm", "float32", (x) => norm(x, 1)),
  ...alongRows("cumsum", "float32", (x) => scan("cumsum", x, 1)),
  ...alongRows("cumprod", nearOne, (x) => scan("cumprod", x, 1)),
  ...alongRows("softmax", scores, (x) => softmax(x.shape, 1)),
  ...alongRows("logSoftmax", scores, (x) => softmax(x.shape, 1, "logSoftmax")),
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
  argExtreme("Max", square, 1),
  argExtreme("Max", floats(21, 256, 256), 0),
  variance(square, 0),
  variance(square, 1),
  scan("cumsum", square, 0),
  scan("cumsum", square, 1),
  softmax([1000, 1000], 1),
  softmax([20000, 10], 1),
  softmax([21, 256, 256], 0),
  norm(floats(10000, 384), 1),
];
