// A million elements, with operands of one shape and dtype.
import { input } from "../inputs.mjs";
import { binary, clamp, scale, where } from "../ops.mjs";

const shape = [1000, 1000];

function sameShape(op, dtype, range) {
  const operand = input(dtype, shape, range);
  const streams = op === "add" && dtype !== "float16";
  return { name: `${op} ${dtype}`, inputs: [operand, operand], streams, ...binary(op) };
}

export default [
  ...["float16", "float32", "float64", "int32", "int64", "uint8"].map((dtype) =>
    sameShape("add", dtype),
  ),
  ...["float16", "int32", "int64"].map((dtype) => sameShape("mul", dtype)),
  { name: "mul float32 by a number", inputs: [input("float32", shape)], ...scale(1.5) },
  sameShape("div", "float32"),
  sameShape("div", "float64"),
  sameShape("maximum", "float32"),
  sameShape("maximum", "uint8"),
  sameShape("pow", "float32", { min: 0.5, max: 4 }),
  sameShape("atan2", "float32", { min: -10, max: 10 }),
  sameShape("remainder", "int32"),
  sameShape("lt", "float32"),
  sameShape("eq", "int64"),
  sameShape("bitwiseAnd", "int32"),
  ...["float32", "uint8"].flatMap((dtype) => [
    {
      name: `where ${dtype}`,
      inputs: [input("bool", shape), input(dtype, shape), input(dtype, shape)],
      ...where,
    },
    { name: `clamp ${dtype}`, inputs: [input(dtype, shape)], ...clamp(dtype, 25, 75) },
  ]),
];
