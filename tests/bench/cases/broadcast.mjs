// Operands of different shapes, with about a million elements in the result.
import { input } from "../inputs.mjs";
import { binary } from "../ops.mjs";

function broadcast(kind, op, dtype, left, right) {
  return {
    name: `${kind}: ${op} ${dtype} [${left.join(", ")}], [${right.join(", ")}]`,
    inputs: [input(dtype, left), input(dtype, right)],
    ...binary(op),
  };
}

export default [
  broadcast("row", "add", "float32", [1000, 1000], [1000]),
  broadcast("column", "mul", "float32", [1000, 1000], [1000, 1]),
  broadcast("outer", "mul", "float32", [1000, 1], [1, 1000]),
  broadcast("channel", "sub", "float32", [480, 640, 3], [3]),
  broadcast("channel", "add", "uint8", [480, 640, 3], [3]),
  broadcast("pixel", "mul", "float32", [480, 640, 3], [480, 640, 1]),
  broadcast("plane", "mul", "float32", [4, 64, 56, 56], [64, 1, 1]),
];
