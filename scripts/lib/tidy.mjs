// Runs clang-tidy on every core, skipping the files that have passed since they were last compiled.
import { execFile } from "node:child_process";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, relative, resolve } from "node:path";
import { promisify } from "node:util";
import { cppFiles } from "./files.mjs";
import { fail, root, run } from "./run.mjs";
import { toolchain } from "./toolchain.mjs";

const modified = (path) => (existsSync(path) ? statSync(path).mtimeMs : 0);

/** By source file: how a build compiles it, and the stamp that records a pass. */
function unitsOf(buildName, extraFlags) {
  const folder = join(root, "build", buildName);
  const commands = JSON.parse(readFileSync(join(folder, "compile_commands.json"), "utf8"));
  return commands.map(({ file, output }) => {
    const object = resolve(folder, output);
    const flags = ["-p", folder, ...extraFlags.map((flag) => `--extra-arg-before=${flag}`)];
    return [relative(root, file), { args: [...flags, file], object, stamp: `${object}.tidy` }];
  });
}

/** Both builds must be up to date: an object file's age stands for that of all its headers. */
export async function runClangTidy() {
  const { env } = toolchain();
  // Its flags depend on the exception model.
  const query = ["--cflags", "-fwasm-exceptions"];
  const wasmFlags = run("em++", query, { env, stdio: "pipe", encoding: "utf8" }).stdout;
  // A file in both builds is checked as the native one compiles it.
  const units = new Map([
    ...unitsOf("wasm", wasmFlags.trim().split(/\s+/)),
    ...unitsOf("native", []),
  ]);
  const configured = modified(join(root, ".clang-tidy"));
  const queue = cppFiles()
    .filter((file) => units.has(file))
    .map((file) => units.get(file))
    .filter(({ object, stamp }) => modified(stamp) <= Math.max(modified(object), configured));

  let failures = 0;
  async function drainQueue() {
    for (let unit = queue.pop(); unit; unit = queue.pop()) {
      try {
        await promisify(execFile)("clang-tidy", ["--quiet", ...unit.args], { cwd: root, env });
        writeFileSync(unit.stamp, "");
      } catch (error) {
        console.error(error.stdout || error.message);
        failures++;
      }
    }
  }
  await Promise.all(Array.from({ length: availableParallelism() }, drainQueue));
  if (failures > 0) fail(`clang-tidy found faults in ${failures} file(s).`);
}
