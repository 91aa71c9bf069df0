// The unary ops that take a few instructions, on a million elements.
import { input } from "../inputs.mjs";
import { unary } from "../ops.mjs";

function call(name, dtype, domain = { min: -100, max: 100 }) {
  return { name: `${name} ${dtype}`, inputs: [input(dtype, [1e6], domain)], ...unary(name) };
}

const positive = { min: 1, max: 100 };

export default [
  ...["neg", "abs", "sign", "square", "relu", "floor", "round", "isnan"].map((name) =>
    call(name, "float32"),
  ),
  ...["sqrt", "rsqrt", "reciprocal"].map((name) => call(name, "float32", positive)),
  call("abs", "float64"),
  call("sqrt", "float64", positive),
  call("neg", "float16"),
  call("relu", "float16"),
  call("abs", "int32"),
  call("bitwiseNot", "uint8", positive),
  call("logicalNot", "bool"),
];
