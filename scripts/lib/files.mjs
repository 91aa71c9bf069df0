import { readdirSync } from "node:fs";
import { join } from "node:path";
import { root } from "./run.mjs";

/** The files under a folder whose names match, as sorted paths from the project's root. */
export function filesUnder(folder, pattern) {
  return readdirSync(join(root, folder), { recursive: true })
    .filter((path) => pattern.test(path))
    .map((path) => join(folder, path))
    .sort();
}

export function cppFiles() {
  return ["src", "bindings", "tests/native"].flatMap((folder) => filesUnder(folder, /\.(cc|h)$/));
}

/** A program from one of the development dependencies. */
export const npmProgram = (name) => join(root, "node_modules", ".bin", name);
