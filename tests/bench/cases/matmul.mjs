// Products of matrices and vectors.
import { input } from "../inputs.mjs";
import { named } from "../ops.mjs";

// Positive factors keep the sums from cancelling, and small ones keep them within float16.
const factor = (dtype, shape, constant = false) =>
  input(dtype, shape, dtype === "int32" ? {} : { min: 0.1, max: 1, constant });
const title = (shape) => `[${shape.join(", ")}]`;

/** The order of dims that swaps the last two. */
const swapped = ({ length }) => [...Array(length - 2).keys(), length - 1, length - 2];

/** TensorFlow.js multiplies only matrices, and reshapes for free. */
function tfjsProduct({ tf, temp }, a, b, transposeA, transposeB) {
  if (a.rank > 1 && b.rank > 1) return tf.matMul(a, b, transposeA, transposeB);
  const left = a.rank === 1 ? temp(tf.reshape(a, [1, -1])) : a;
  const right = b.rank === 1 ? temp(tf.reshape(b, [-1, 1])) : b;
  return tf.reshape(temp(tf.matMul(left, right, transposeA, transposeB)), [-1]);
}

/** `weight` makes the right operand a model's weight. A transpose is timed with the product. */
function product(dtype, left, right, { transposeA = false, transposeB = false, weight } = {}) {
  const operands = (a, b, transpose) => [
    transposeA ? transpose(a, swapped(left)) : a,
    transposeB ? transpose(b, swapped(right)) : b,
  ];
  const sides = operands(title(left), title(right), (text) => `${text}.T`);
  return {
    name: `${dtype} ${sides.join(" @ ")}${weight ? " weight" : ""}`,
    inputs: [factor(dtype, left), factor(dtype, right, weight)],
    ...(dtype === "float32" &&
      left.at(-1) >= 256 &&
      right.length > 1 && { depth: left.at(transposeA ? 0 : -1) }),
    tensorlane: ({ tl, temp }, a, b) => tl.matmul(...operands(a, b, (x) => temp(x.mT))),
    tfjs: (context, a, b) => tfjsProduct(context, a, b, transposeA, transposeB),
    numpy: ({ np, temp }, a, b) =>
      np.matmul(...operands(a, b, (x, dims) => temp(np.transpose(x, dims)))),
    jax: ({ jnp }, a, b) => jnp.matmul(...operands(a, b, (x, dims) => x.transpose(dims))),
    onnx: ({ op }, a, b) =>
      op(
        "MatMul",
        operands(a, b, (x, perm) => op("Transpose", [x], { perm })),
      ),
  };
}

function einsum(equation, left, right) {
  return {
    name: `einsum ${equation} ${title(left)}, ${title(right)}`,
    inputs: [factor("float32", left), factor("float32", right)],
    tensorlane: ({ tl }, a, b) => tl.einsum(equation, a, b),
    tfjs: ({ tf }, a, b) => tf.einsum(equation, a, b),
    numpy: ({ np }, a, b) => np.einsum(equation, a, b),
    jax: ({ jnp }, a, b) => jnp.einsum(equation, a, b),
    onnx: ({ op }, a, b) => op("Einsum", [a, b], { equation }),
  };
}

function ofVectors(name, length) {
  return {
    name: `${name} of two [${length}]`,
    inputs: [factor("float32", [length]), factor("float32", [length])],
    ...named(name, name === "dot" ? "MatMul" : null, name === "dot" ? "dot" : "outerProduct"),
  };
}

function singularValues(size) {
  return {
    name: `svdvals [${size}, ${size}]`,
    inputs: [factor("float64", [size, size])],
    tolerance: 1e-6,
    tensorlane: ({ tl }, a) => tl.linalg.svdvals(a),
    numpy: ({ np }, a) => np.linalg.svdvals(a),
  };
}

const square = (dtype, size, options) => product(dtype, [size, size], [size, size], options);
const floats = (left, right, options) => product("float32", left, right, options);
const layer = { transposeB: true, weight: true };

export default [
  ...[4, 16, 64, 256, 512, 1024].map((size) => square("float32", size)),
  floats([301, 457], [457, 211]),
  square("float32", 512, { transposeA: true }),
  square("float32", 512, { transposeB: true }),
  floats([128, 384], [1536, 384], layer),
  floats([128, 1536], [384, 1536], layer),
  floats([2, 768], [768, 768], layer),
  floats([8, 768], [768, 768], layer),
  floats([8, 768], [768, 768]),
  floats([1, 768], [3072, 768], layer),
  floats([1000, 1000], [1000]),
  floats([1000], [1000, 1000]),
  floats([10000, 384], [384]),
  product("float16", [1000, 1000], [1000]),
  product("float16", [1000], [1000, 1000]),
  floats([100000, 3], [3, 3]),
  floats([12, 128, 64], [12, 128, 64], { transposeB: true }),
  floats([12, 128, 128], [12, 128, 64]),
  floats([10000, 4, 4], [10000, 4, 4]),
  square("float64", 512),
  square("int32", 256),
  ofVectors("dot", 101),
  ofVectors("dot", 100_001),
  ofVectors("outer", 1001),
  singularValues(65),
  einsum("bqhd,bkhd->bhqk", [2, 64, 4, 32], [2, 64, 4, 32]),
];
