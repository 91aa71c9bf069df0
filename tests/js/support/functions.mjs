// Every function that C++ defines, and a plausible call of each.
import { readFileSync } from "node:fs";
import * as tl from "tensorlane";

export const { functions } = JSON.parse(
  readFileSync(new URL("../../../build/tables.json", import.meta.url)),
);

export const functionNamed = (name) => name.split(".").reduce((space, key) => space[key], tl);

const MATRICES = [
  [3, 1, 4, 2],
  [2, 5, 4, 1],
  [4, 4, 5, 5],
];
const SETTINGS = {
  dim: 0,
  k: 1,
  equation: "ij,jk",
  dims: [1, 0],
  sizes: [2, 1],
  shape: [2, 2],
  repeats: [1, 2],
};

/** Arguments for the required parameters. `make` gives a tensor of small whole numbers. */
export function argumentsFor(name, parameters, make) {
  let made = 0;
  const shape = /^(dot|outer|meshgrid|bincount)$/.test(name) ? [4] : [2, 2];
  const operand = () => make(MATRICES[made++ % 3]).reshape(shape).T;
  const positional = parameters.filter(({ byName }) => !byName);
  const isNeeded = (p) => (!p.nullable && !("default" in p)) || p.name === "min";
  return positional.slice(0, positional.findLastIndex(isNeeded) + 1).map((parameter) => {
    if (/^(mask|condition)$/.test(parameter.name)) return tl.tensor([true, false]);
    if (parameter.name === "index" && parameter.type === "Tensor") {
      return tl.tensor(name === "indexSelect" ? [1, 0] : [[1, 0]], { dtype: "int32" });
    }
    if (/(Tensor|Operand)\[\]/.test(parameter.type)) return [operand(), operand()];
    if (/^(Tensor|Operand)$/.test(parameter.type)) return operand();
    if (parameter.type === "DTypeLike") return operand().dtype;
    return SETTINGS[parameter.name] ?? 1;
  });
}
