// The transcendental functions, on a million elements unless the name says otherwise.
import { input } from "../inputs.mjs";
import { unary } from "../ops.mjs";

const centered = { min: -5, max: 5 };
const unit = { min: -0.99, max: 0.99 };
const positive = { min: 0.01, max: 100 };

const domains = {
  exp: centered,
  expm1: centered,
  log: positive,
  log2: positive,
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
  atanh: unit,
  sigmoid: centered,
  erf: centered,
  gelu: centered,
  softplus: centered,
};

function call(name, dtype, length = 1e6) {
  return {
    name: `${name} ${dtype}${length === 1e6 ? "" : ` [${length}]`}`,
    inputs: [input(dtype, [length], domains[name])],
    ...unary(name),
  };
}

const inFloat64 = ["exp", "log", "sin", "cos", "tan", "asin", "atan", "sinh", "tanh", "sigmoid"];

export default [
  ...Object.keys(domains).map((name) => call(name, "float32")),
  ...inFloat64.map((name) => call(name, "float64")),
  ...["exp", "log", "tanh"].map((name) => call(name, "float16")),
  ...["exp", "tanh"].map((name) => call(name, "float32", 1000)),
];
