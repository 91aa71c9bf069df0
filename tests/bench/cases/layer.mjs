// The functions of `tl.nn` that the model family does not time, each by itself.
import { input } from "../inputs.mjs";
import { atEverySize } from "../sizes.mjs";

const EPS = 1e-5;

const layerNorm = ([, width]) => ({
  tensorlane: ({ tl }, x) => tl.nn.functional.layerNorm(x, [width]),
  jax: ({ jax }, x) => jax.nn.standardize(x, -1, { epsilon: EPS }),
  onnx: ({ op, constant }, x) =>
    op("LayerNormalization", [x, constant("float32", Array(width).fill(1))]),
});

const rmsNorm = ([, width]) => ({
  tensorlane: ({ tl }, x) => tl.nn.functional.rmsNorm(x, [width], { eps: EPS }),
  jax: ({ jnp }, x) => x.ref.div(jnp.sqrt(jnp.square(x).mean(-1, { keepdims: true }).add(EPS))),
  onnx: ({ op, constant }, x) =>
    op("SimplifiedLayerNormalization", [x, constant("float32", Array(width).fill(1))]),
});

const normalize = {
  tensorlane: ({ tl }, x) => tl.nn.functional.normalize(x),
  tfjs: ({ tf, temp }, x) => tf.div(x, temp(tf.norm(x, 2, 1, true))),
  numpy: ({ np, temp }, x) => np.divide(x, temp(np.linalg.norm(x, 2, 1, true))),
  jax: ({ jnp }, x) => x.ref.div(jnp.sqrt(jnp.square(x).sum(1, { keepdims: true }))),
  onnx: ({ op }, x) => op("LpNormalization", [x]),
};

const cosineSimilarity = {
  tensorlane: ({ tl }, a, b) => tl.nn.functional.cosineSimilarity(a, b),
  jax({ jnp }, a, b) {
    const squares = jnp.square(a.ref).sum(1).mul(jnp.square(b.ref).sum(1));
    return a.mul(b).sum(1).div(jnp.sqrt(squares));
  },
  onnx({ op, constant }, a, b) {
    const rows = (type, x) => op(type, [x, constant("int64", [1])], { keepdims: 0 });
    const norms = op("Mul", [rows("ReduceL2", a), rows("ReduceL2", b)]);
    return op("Div", [rows("ReduceSum", op("Mul", [a, b])), norms]);
  },
};

const pad = {
  tensorlane: ({ tl }, x) => tl.nn.functional.pad(x, [1, 1, 1, 1]),
  tfjs: ({ tf }, x) => tf.pad(x, Array(2).fill([1, 1])),
  numpy: ({ np }, x) => np.pad(x, 1),
  jax: ({ jnp }, x) => jnp.pad(x, 1),
  onnx: ({ op, constant }, x) => op("Pad", [x, constant("int64", [1, 1, 1, 1])]),
};

const images = input("float32", [1, 32, 111, 113]);
const perChannel = input("float32", [32], { constant: true });

/** Only ONNX Runtime has these for images in this layout. */
function onImages(name, ours, onnxName, attributes, ...parameters) {
  return {
    name: `${name} [${images.shape.join(", ")}]`,
    inputs: [images, ...parameters],
    tensorlane: ({ tl }, ...operands) => ours(tl.nn.functional[name], ...operands),
    onnx: ({ op }, ...operands) => op(onnxName, operands, attributes),
  };
}

const window = (size, stride) => ({ kernel_shape: [size, size], strides: [stride, stride] });

export default [
  ...Object.entries({ layerNorm, rmsNorm, normalize, pad }).flatMap(([name, entries]) =>
    atEverySize(name, ["float32"], entries),
  ),
  ...atEverySize("cosineSimilarity", ["float32", "float32"], cosineSimilarity),
  onImages("maxPool2d", (pool, x) => pool(x, 3, 2), "MaxPool", window(3, 2)),
  onImages("avgPool2d", (pool, x) => pool(x, 2), "AveragePool", window(2, 2)),
  onImages("adaptiveAvgPool2d", (pool, x) => pool(x, 1), "GlobalAveragePool", {}),
  onImages(
    "batchNorm",
    (norm, x, gain, bias, mean, variance) => norm(x, mean, variance, gain, bias),
    "BatchNormalization",
    {},
    ...Array(4).fill(perChannel),
  ),
];
