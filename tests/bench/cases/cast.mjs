// A million elements converted to another dtype.
import { input } from "../inputs.mjs";
import { cast } from "../ops.mjs";

export default [
  ["uint8", "float32"],
  ["float32", "uint8"],
  ["float32", "float16"],
  ["float16", "float32"],
  ["float32", "float64"],
  ["float64", "float32"],
  ["float32", "int32"],
  ["int32", "float32"],
  ["int32", "int64"],
  ["int64", "float32"],
].map(([from, to]) => ({
  name: `${from} to ${to}`,
  inputs: [input(from, [1000, 1000])],
  ...cast(to),
}));
