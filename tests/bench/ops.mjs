// Each library's spelling of the ops that several families time.

const snakeCase = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/**
 * Entries for an op that each library calls by a name, with tensors alone. The names are ours, then
 * ONNX's, TensorFlow.js's and jax-js's, which is NumPy's in camel case. Null means that it is lacking.
 */
export function named(name, onnxName, tfjsName = name, jaxName = name) {
  const numpyName = jaxName && snakeCase(jaxName);
  return {
    tensorlane: (_, x, ...others) => x[name](...others),
    tfjs: tfjsName && (({ tf }, ...operands) => tf[tfjsName](...operands)),
    numpy: numpyName && (({ np }, ...operands) => np[numpyName](...operands)),
    jax: jaxName && (({ jnp }, ...operands) => jnp[jaxName](...operands)),
    onnx: onnxName && (({ op }, ...operands) => op(onnxName, operands)),
  };
}

const binaryNames = {
  add: ["Add"],
  sub: ["Sub", "sub", "subtract"],
  mul: ["Mul", "mul", "multiply"],
  div: ["Div", "div", "divide"],
  floorDivide: [null, "floorDiv"],
  remainder: ["Mod", "mod"],
  fmod: [null, null],
  pow: ["Pow", "pow", "power"],
  maximum: ["Max"],
  minimum: ["Min"],
  fmax: [null, null],
  fmin: [null, null],
  atan2: [null, "atan2", "arctan2"],
  hypot: [null, null],
  copysign: [null, null],
  logaddexp: [null, null],
  eq: ["Equal", "equal", "equal"],
  ne: [null, "notEqual", "notEqual"],
  lt: ["Less", "less", "less"],
  le: ["LessOrEqual", "lessEqual", "lessEqual"],
  gt: ["Greater", "greater", "greater"],
  ge: ["GreaterOrEqual", "greaterEqual", "greaterEqual"],
  logicalAnd: ["And"],
  logicalOr: ["Or"],
  logicalXor: ["Xor"],
  bitwiseAnd: ["BitwiseAnd"],
  bitwiseOr: ["BitwiseOr", null],
  bitwiseXor: ["BitwiseXor", null],
  bitwiseLeftShift: [null, null, "leftShift"],
  bitwiseRightShift: [null, null, "rightShift"],
};

const bitShift = (direction) => ({ onnx: ({ op }, a, b) => op("BitShift", [a, b], { direction }) });

/** Where a library needs more than a name. */
const binarySpellings = {
  fmod: { onnx: ({ op }, a, b) => op("Mod", [a, b], { fmod: 1 }) },
  ne: { onnx: ({ op }, a, b) => op("Not", [op("Equal", [a, b])]) },
  bitwiseLeftShift: bitShift("LEFT"),
  bitwiseRightShift: bitShift("RIGHT"),
};

/** A binary op on two tensors, in every library that has it. */
export function binary(name) {
  return { ...named(name, ...binaryNames[name]), ...binarySpellings[name] };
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
  acosh: arc("cosh"),
  atanh: arc("tanh"),
  exp2: { tfjs: null, onnx: null },
  log10: { tfjs: null, onnx: null },
  trunc: { tfjs: null, onnx: null },
  silu: {
    tfjs: ({ tf, temp }, x) => tf.mul(x, temp(tf.sigmoid(x))),
    numpy: null,
    jax: ({ jax }, x) => jax.nn.silu(x),
    onnx: ({ op }, x) => op("Mul", [x, op("Sigmoid", [x])]),
  },
  isinf: { tfjs: ({ tf }, x) => tf.isInf(x), onnx: ({ op }, x) => op("IsInf", [x]) },
  isfinite: { tfjs: ({ tf }, x) => tf.isFinite(x), onnx: null },
  nanToNum: { tfjs: null, numpy: ({ np }, x) => np.nan_to_num(x), onnx: null },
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
  bitwiseNot: { tfjs: null, numpy: ({ np }, x) => np.bitwise_not(x) },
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
