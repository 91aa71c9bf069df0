// The transcendental functions, on a million elements unless a size is named.
import { input } from "../inputs.mjs";
import { unary } from "../ops.mjs";
import { atEverySize } from "../sizes.mjs";

const centered = { min: -5, max: 5 };
const unit = { min: -0.99, max: 0.99 };
const positive = { min: 0.01, max: 100 };

const domains = {
  exp: centered,
  exp2: centered,
  expm1: centered,
  log: positive,
  log2: positive,
  log10: positive,
  log1p: positive,
  sin: centered,
  cos: centered,
  tan: { min: -1.5, max: 1.5 },
  asin: unit,
  acos: unit,
  atan: centered,
  sinh: centered,
  cosh: centered,
  tanh: centered,
  asinh: centered,
  acosh: { min: 1, max: 100 },
  atanh: unit,
  sigmoid: centered,
  erf: centered,
  gelu: centered,
  silu: centered,
  softplus: centered,
};

function call(name, dtype) {
  return { name: `${name} ${dtype}`, inputs: [input(dtype, [1e6], domains[name])], ...unary(name) };
}

const inFloat64 = ["exp", "log", "sin", "cos", "tan", "asin", "atan", "sinh", "tanh", "sigmoid"];

export default [
  ...Object.entries(domains).flatMap(([name, domain]) =>
    atEverySize(name, [{ dtype: "float32", ...domain }], unary(name)),
  ),
  ...inFloat64.map((name) => call(name, "float64")),
  ...["exp", "log", "tanh"].map((name) => call(name, "float16")),
];
