// Every elementwise op with several operands. They are float32 where the op takes that.
import { binary, clamp, named, where } from "../ops.mjs";
import { atEverySize, floatsIn } from "../sizes.mjs";

function sweep(names, operands, options) {
  return names.flatMap((name) => atEverySize(name, operands, binary(name), options));
}

const floats = ["float32", "float32"];
const streams = { streams: true };
const shifts = { dtype: "uint32", min: 0, max: 16 };

const lerp = {
  tensorlane: (_, a, b, weight) => a.lerp(b, weight),
  tfjs: ({ tf, temp }, a, b, weight) => tf.add(a, temp(tf.mul(weight, temp(tf.sub(b, a))))),
  numpy: ({ np, temp }, a, b, weight) =>
    np.add(a, temp(np.multiply(weight, temp(np.subtract(b, a))))),
  jax: (_, a, b, weight) => a.ref.add(weight.mul(b.sub(a))),
  onnx: ({ op }, a, b, weight) => op("Add", [a, op("Mul", [weight, op("Sub", [b, a])])]),
};

const maskedFill = {
  tensorlane: (_, x, mask) => x.maskedFill(mask, 0),
  tfjs: ({ tf }, x, mask) => tf.where(mask, 0, x),
  numpy: ({ np, temp }, x, mask) => np.where(mask, temp(np.zeros([], "float32")), x),
  jax: ({ jnp }, x, mask) => jnp.where(mask, 0, x),
  onnx: ({ op, constant }, x, mask) => op("Where", [mask, constant("float32", 0), x]),
};

/** An n-ary op on four operands, which most peers take two at a time. */
function ofFour(name, pairwise, onnxName) {
  const { tfjs, numpy, jax, onnx } = binary(pairwise);
  const chained =
    (way) =>
    (context, first, ...rest) =>
      rest.reduce((total, x, i) => way(context, i > 0 ? freed(context, total) : total, x), first);
  const freed = (context, x) => (context.tf || context.np ? context.temp(x) : x);
  return {
    tensorlane: ({ tl }, ...operands) => tl[name](operands),
    tfjs: [chained(tfjs), ...(name === "addN" ? [({ tf }, ...all) => tf.addN(all)] : [])],
    numpy: chained(numpy),
    jax: chained(jax),
    onnx: onnxName ? ({ op }, ...operands) => op(onnxName, operands) : chained(onnx),
  };
}

const four = Array(4).fill("float32");

export default [
  ...sweep(["add", "sub", "mul", "div", "maximum", "minimum", "fmax", "fmin"], floats, streams),
  ...sweep(["copysign", "eq", "ne", "lt", "le", "gt", "ge"], floats, streams),
  ...sweep(["floorDivide", "remainder"], ["int32", "int32"]),
  ...sweep(["fmod", "atan2", "hypot", "logaddexp"], floats),
  ...sweep(["pow"], [floatsIn(0.5, 4), floatsIn(0.5, 4)]),
  ...sweep(["logicalAnd", "logicalOr", "logicalXor"], ["bool", "bool"], streams),
  ...sweep(["bitwiseAnd", "bitwiseOr", "bitwiseXor"], ["int32", "int32"], streams),
  ...sweep(["bitwiseLeftShift", "bitwiseRightShift"], ["uint32", shifts], streams),
  ...atEverySize("where", ["bool", ...floats], where, streams),
  ...atEverySize("clamp", ["float32"], clamp("float32", 25, 75), streams),
  ...atEverySize("lerp", [...floats, floatsIn(0, 1)], lerp, streams),
  ...atEverySize("maskedFill", ["float32", "bool"], maskedFill, streams),
  ...atEverySize("isclose", floats, { ...named("isclose", null, null), jax: null }),
  ...atEverySize("addN", four, ofFour("addN", "add", "Sum"), streams),
  ...atEverySize("mulN", four, ofFour("mulN", "mul"), streams),
  ...atEverySize("maximumN", four, ofFour("maximumN", "maximum", "Max"), streams),
  ...atEverySize("minimumN", four, ofFour("minimumN", "minimum", "Min"), streams),
];
