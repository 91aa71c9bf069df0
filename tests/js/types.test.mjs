import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as tl from "tensorlane";
import { filesUnder, npmProgram } from "../../scripts/lib/files.mjs";
import { root } from "../../scripts/lib/run.mjs";
import { DTYPES } from "./support/dtypes.mjs";
import { argumentsFor, functionNamed, functions } from "./support/functions.mjs";

const NAMES = [...DTYPES, "string", "float8_e4m3fn"];
/** Between them, these have each way to promote several operands. */
const PROMOTING = ["add", "div", "atan2", "clamp", "where", "cat", "matmul", "maskedFill"];
const SCALARS = [2, 0.5];

function assertCompiles(...args) {
  const result = spawnSync(npmProgram("tsc"), args, { cwd: root, encoding: "utf8" });
  assert.equal(result.status, 0, result.stdout + result.stderr);
}

function assertProgramCompiles(file, lines) {
  const program = join(root, "build", file);
  writeFileSync(program, ['import * as tl from "tensorlane";', ...lines].join("\n"));
  assertCompiles(program, "--strict", "--noEmit", "--skipLibCheck", "--module", "nodenext");
}

test("the programs in types/ compile strictly against the built declarations", () => {
  assertCompiles("--project", "tests/js/types");
});

test("the TypeScript examples in the documentation compile", () => {
  const text = filesUnder("docs", /\.md$/).map((page) => readFileSync(join(root, page), "utf8"));
  const blocks = text.join("\n").match(/(?<=^```ts\n).*?(?=^```)/gms);
  assertProgramCompiles(
    "examples.ts",
    blocks.map((block) => `{\n${block}}`),
  );
});

/** Makes the first operand of one dtype, and the others of another dtype or a number. */
function operandMaker(first, other) {
  let count = 0;
  return (values) => {
    const dtype = count++ === 0 ? first : other;
    if (typeof dtype === "number") return { reshape: () => ({ T: dtype }) };
    return dtype === "string" ? tl.tensor(values.map(String)) : tl.tensor(values).to({ dtype });
  };
}

function spell(value) {
  if (value instanceof tl.Tensor) return `tensors.${value.dtype}`;
  return Array.isArray(value) ? `[${value.map(spell).join(", ")}]` : JSON.stringify(value);
}

/** A statement that compiles only if the call's type admits the dtype that it has when run. */
function claimOf(name, args) {
  let result;
  try {
    result = functionNamed(name)(...args);
  } catch (error) {
    assert.match(error.name, /^(Type|Range)Error$/);
    return null;
  }
  const path = Array.isArray(result) ? "[0]" : result.indices ? ".values" : "";
  const { dtype } = result[0] ?? (result.indices ? result.values : result);
  return `admits(tl.${name}(${args.map(spell).join(", ")})${path}, "${dtype}");`;
}

function* calls() {
  for (const { name, overloads } of functions) {
    for (const { parameters, result } of overloads) {
      if (!/^(Tensor(\[\])?|ValuesAndIndices)$/.test(result)) continue;
      for (const first of NAMES) {
        const others = PROMOTING.includes(name) ? NAMES : [first, "int16", "float64"];
        for (const other of [...others, ...SCALARS]) {
          yield [name, argumentsFor(name, parameters, operandMaker(first, other))];
        }
      }
    }
  }
}

test("no function's type names a dtype other than the one that it gives, in either mode", () => {
  const claims = new Set();
  for (const [name, args] of calls()) {
    for (const x64 of [false, true]) claims.add(tl.withX64(x64, () => claimOf(name, args)));
  }
  const lines = [...claims].filter(Boolean);
  assert.ok(lines.length > 5000, `only ${lines.length} calls ran`);
  assertProgramCompiles("dtype-claims.ts", [
    "declare const tensors: { [Name in tl.DTypeName]: tl.Tensor<Name> };",
    "declare function admits<Name extends string>(x: tl.Tensor<Name>, is: NoInfer<Name>): void;",
    // One function each keeps the compiler's flow analysis short.
    ...lines.map((line) => `() => { ${line} };`),
  ]);
});
