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

const capitalized = (name) => name[0].toUpperCase() + name.slice(1);
const arc = (name) => ({
  numpy: ({ np }, x) => np[`arc${name}`](x),
  jax: ({ jnp }, x) => jnp[`arc${name}`](x),
});

/** Where a library spells a unary op in its own way, or lacks it. */
const unarySpellings = {
  asin: arc("sin"),
  acos: arc("cos"),
  atan: arc("tan"),
  asinh: arc("sinh"),
  atanh: arc("tanh"),
  expm1: { onnx: null },
  log1p: { onnx: null },
  log2: { tfjs: null, onnx: null },
  sigmoid: { numpy: null, jax: ({ jax }, x) => jax.nn.sigmoid(x) },
  softplus: { numpy: null, jax: ({ jax }, x) => jax.nn.softplus(x) },
  erf: { numpy: null, jax: ({ jax }, x) => jax.scipySpecial.erf(x) },
  gelu: { tfjs: null, numpy: null, jax: ({ jax }, x) => jax.nn.gelu(x, { approximate: false }) },
  relu: { numpy: ({ np }, x) => np.maximum(x, 0), jax: ({ jax }, x) => jax.nn.relu(x) },
  neg: { numpy: ({ np }, x) => np.negative(x), jax: ({ jnp }, x) => jnp.negative(x) },
  abs: { numpy: ({ np }, x) => np.absolute(x) },
  round: { numpy: ({ np }, x) => np.rint(x) },
  square: { onnx: ({ op }, x) => op("Mul", [x, x]) },
  isnan: { tfjs: ({ tf }, x) => tf.isNaN(x), onnx: ({ op }, x) => op("IsNaN", [x]) },
  rsqrt: {
    numpy: ({ np, temp }, x) => np.reciprocal(temp(np.sqrt(x))),
    jax: ({ jnp }, x) => jnp.reciprocal(jnp.sqrt(x)),
    onnx: ({ op }, x) => op("Reciprocal", [op("Sqrt", [x])]),
  },
  bitwiseNot: { tfjs: null, numpy: ({ np }, x) => np.bitwise_not(x), jax: null },
  logicalNot: { numpy: ({ np }, x) => np.logical_not(x), onnx: ({ op }, x) => op("Not", [x]) },
};

/** A unary op, in every library that has it. */
export function unary(name) {
  return {
    tensorlane: (_, x) => x[name](),
    tfjs: ({ tf }, x) => tf[name](x),
    numpy: ({ np }, x) => np[name](x),
    jax: ({ jnp }, x) => jnp[name](x),
    onnx: ({ op }, x) => op(capitalized(name), [x]),
    ...unarySpellings[name],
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
