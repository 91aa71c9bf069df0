// Reads the tables of dtypes, ops and functions out of the built module, with their documentation.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { filesUnder } from "../lib/files.mjs";
import { fail, root } from "../lib/run.mjs";
import { findMemoryImport } from "./memory-import.mjs";

const OP_TABLE = "src/schema/elementwise_ops.def";

async function describeModule(wasmFolder) {
  const { default: createModule } = await import(pathToFileURL(join(wasmFolder, "core.mjs")));
  const bytes = readFileSync(join(wasmFolder, "core.wasm"));
  const limits = { initial: findMemoryImport(bytes).pages, maximum: 2 ** 16, shared: true };
  const core = createModule({
    wasmModule: new WebAssembly.Module(bytes),
    wasmMemory: new WebAssembly.Memory(limits),
  });
  return JSON.parse(core.describe());
}

/** By function name, the `///` comment above each of its rows or definitions. */
function readDocs() {
  const documented =
    /((?:^ *\/\/\/.*\n)+) *(?:OP\(\w+, \w+, |[\w.<>:]+\(\s*(?:api,\s*)?)"([\w.]+)"/gm;
  const docs = new Map();
  for (const file of [OP_TABLE, ...filesUnder("bindings/api", /\.cc$/)]) {
    for (const [, comment, name] of readFileSync(join(root, file), "utf8").matchAll(documented)) {
      const text = comment.replace(/^ *\/\/\/ ?/gm, "").trim();
      docs.set(name, [...(docs.get(name) ?? []), text.replaceAll("\n", " ")]);
    }
  }
  return docs;
}

/** Adds to each op the names of the rules in its row, which give its result's dtype. */
function withRules(ops) {
  const rows = readFileSync(join(root, OP_TABLE), "utf8").match(/^OP\(.*/gm);
  return ops.map((op, index) => {
    const [operating, result] = rows[index].split(", ").slice(6);
    return { ...op, operating, result };
  });
}

/** Public functions come as `{ name, index, overloads: [{ doc, parameters, result }] }`. */
export async function readTables(wasmFolder) {
  const { dtypes, ops, functions: definitions } = await describeModule(wasmFolder);
  const docs = readDocs();
  const internal = {};
  const functions = new Map();
  for (const [index, { name, parameters, result }] of definitions.entries()) {
    if (name.startsWith("#")) {
      internal[name.slice(1)] ??= index;
      continue;
    }
    if (!functions.has(name)) functions.set(name, { name, index, overloads: [] });
    const { overloads } = functions.get(name);
    const inPlace = name.endsWith("_") && docs.has(name.slice(0, -1));
    const doc =
      docs.get(name)?.[overloads.length] ??
      (inPlace ? `As \`${name.slice(0, -1)}\`, in place.` : fail(`${name} has no /// comment.`));
    overloads.push({ doc, result, parameters: parameters.filter((p) => p.name !== "") });
  }
  return { dtypes, ops: withRules(ops), internal, functions: [...functions.values()] };
}
