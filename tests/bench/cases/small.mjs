// Tensors so small that the cost of a call matters. Each time includes freeing the result.
import { input } from "../inputs.mjs";
import { binary, cast, clamp, scale, where } from "../ops.mjs";

const floats = (...shape) => input("float32", shape);

export default [
  ...[4, 16, 256, 4000].map((size) => ({
    name: `add float32 [${size}]`,
    inputs: [floats(size), floats(size)],
    ...binary("add"),
  })),
  { name: "mul float32 [64] by a number", inputs: [floats(64)], ...scale(1.5) },
  {
    name: "mul float64 [1000]",
    inputs: [input("float64", [1000]), input("float64", [1000])],
    ...binary("mul"),
  },
  {
    name: "lt int32 [100]",
    inputs: [input("int32", [100]), input("int32", [100])],
    ...binary("lt"),
  },
  { name: "sub float32 [8, 8] - [8]", inputs: [floats(8, 8), floats(8)], ...binary("sub") },
  {
    name: "where float32 [256]",
    inputs: [input("bool", [256]), floats(256), floats(256)],
    ...where,
  },
  { name: "clamp float32 [256]", inputs: [floats(256)], ...clamp("float32", 25, 75) },
  { name: "int32 to float32 [256]", inputs: [input("int32", [256])], ...cast("float32") },
];
