// Each library's spelling of the ops that several families time.

/** The ONNX operator, then the names in TensorFlow.js and in the two NumPy-style libraries. */
const binaryNames = {
  add: ["Add", "add", "add"],
  sub: ["Sub", "sub", "subtract"],
  mul: ["Mul", "mul", "multiply"],
  div: ["Div", "div", "divide"],
  pow: ["Pow", "pow", "power"],
  maximum: ["Max", "maximum", "maximum"],
  remainder: ["Mod", "mod", "remainder"],
  atan2: [null, "atan2", "arctan2"],
  lt: ["Less", "less", "less"],
  eq: ["Equal", "equal", "equal"],
  bitwiseAnd: ["BitwiseAnd", "bitwiseAnd", "bitwise_and", "bitwiseAnd"],
};

/** A binary op on two tensors, in every library. */
export function binary(name) {
  const [onnxName, tfjsName, numpyName, jaxName = numpyName] = binaryNames[name];
  return {
    tensorlane: (_, a, b) => a[name](b),
    tfjs: ({ tf }, a, b) => tf[tfjsName](a, b),
    numpy: ({ np }, a, b) => np[numpyName](a, b),
    jax: ({ jnp }, a, b) => jnp[jaxName](a, b),
    onnx: onnxName && (({ op }, a, b) => op(onnxName, [a, b])),
  };
}

export const where = {
  tensorlane: ({ tl }, mask, a, b) => tl.where(mask, a, b),
  tfjs: ({ tf }, mask, a, b) => tf.where(mask, a, b),
  numpy: ({ np }, mask, a, b) => np.where(mask, a, b),
  jax: ({ jnp }, mask, a, b) => jnp.where(mask, a, b),
  onnx: ({ op }, mask, a, b) => op("Where", [mask, a, b]),
};

export function clamp(dtype, min, max) {
  return {
    tensorlane: (_, x) => x.clamp(min, max),
    tfjs: ({ tf }, x) => tf.clipByValue(x, min, max),
    numpy: ({ np }, x) => np.clip(x, min, max),
    jax: ({ jnp }, x) => jnp.clip(x, min, max),
    onnx: ({ op, constant }, x) => op("Clip", [x, constant(dtype, min), constant(dtype, max)]),
  };
}

/** A float32 tensor times a JS number. */
export function scale(factor) {
  return {
    tensorlane: (_, x) => x.mul(factor),
    tfjs: ({ tf }, x) => tf.mul(x, factor),
    numpy: ({ np }, x) => np.multiply(x, factor),
    jax: (_, x) => x.mul(factor),
    onnx: ({ op, constant }, x) => op("Mul", [x, constant("float32", factor)]),
  };
}

export function cast(dtype) {
  return {
    tensorlane: ({ tl }, x) => x.to(tl[dtype]),
    tfjs: ({ tf }, x) => tf.cast(x, dtype),
    numpy: (_, x) => x.astype(dtype),
    jax: (_, x) => x.astype(dtype),
    onnx: ({ cast }, x) => cast(x, dtype),
  };
}
