// The unary ops that take a few instructions, on a million elements unless a size is named.
import { input } from "../inputs.mjs";
import { unary } from "../ops.mjs";
import { atEverySize, floatsIn } from "../sizes.mjs";

function call(name, dtype, domain = { min: -100, max: 100 }) {
  return { name: `${name} ${dtype}`, inputs: [input(dtype, [1e6], domain)], ...unary(name) };
}

const positive = { min: 1, max: 100 };

const anySign = ["neg", "abs", "sign", "square", "relu", "floor", "ceil", "round", "trunc"];
const tests = ["isnan", "isinf", "isfinite", "nanToNum"];
const sweep = (name, operand, streams = true) =>
  atEverySize(name, [operand], unary(name), { streams });

export default [
  ...[...anySign, ...tests].flatMap((name) => sweep(name, floatsIn(-100, 100))),
  ...["sqrt", "rsqrt", "reciprocal"].flatMap((name) => sweep(name, "float32", false)),
  ...sweep("bitwiseNot", "int32"),
  ...sweep("logicalNot", "bool"),
  call("abs", "float64"),
  call("sqrt", "float64", positive),
  call("neg", "float16"),
  call("relu", "float16"),
  call("abs", "int32"),
  call("bitwiseNot", "uint8", positive),
];
