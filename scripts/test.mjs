// `npm test` runs every step below; `npm test -- js lint` runs only those named.
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { browserNames, browserPath } from "./lib/browser.mjs";
import { buildNative } from "./lib/cmake.mjs";
import { cppFiles, filesUnder, npmProgram } from "./lib/files.mjs";
import { fail, root, run } from "./lib/run.mjs";
import { runClangTidy } from "./lib/tidy.mjs";
import { toolchain } from "./lib/toolchain.mjs";

const SIZE_BUDGET = 350_000;

function runNodeTests(folder, ...flags) {
  const files = filesUnder(folder, /\.test\.mjs$/);
  if (files.length === 0) fail(`There are no tests in ${folder}.`);
  run(process.execPath, ["--test", "--test-reporter=spec", ...flags, ...files]);
}

const steps = {
  async lint() {
    run("clang-format", ["--dry-run", "--Werror", ...cppFiles()], { env: toolchain().env });
    run(npmProgram("biome"), ["check", "--error-on-warnings"]);
    for (const project of ["bindings/js", "web"]) {
      run(npmProgram("tsc"), ["--project", project, "--noEmit"]);
    }
    await buildNative();
    await runClangTidy();
  },

  async native() {
    await buildNative();
    const flags = ["--output-on-failure", "--no-tests=error", `-j${availableParallelism()}`];
    run("ctest", ["--test-dir", "build/native", ...flags], { env: toolchain().env });
    runNodeTests("tests/native");
  },

  js() {
    runNodeTests("tests/js");
  },

  browser() {
    // Any installing happens here, and not within a test's time limit.
    for (const name of browserNames) browserPath(name);
    runNodeTests("tests/browser", "--test-concurrency=1");
  },

  package() {
    for (const name of browserNames) browserPath(name);
    runNodeTests("tests/package", "--test-concurrency=1");
  },

  size() {
    const bytes = gzipSync(readFileSync(join(root, "dist", "tensorlane.js"))).length;
    const summary = `dist/tensorlane.js is ${(bytes / 1000).toFixed(1)} KB gzipped`;
    if (bytes > SIZE_BUDGET) fail(`${summary}, over the budget of ${SIZE_BUDGET / 1000} KB.`);
    console.log(`${summary}, of a budget of ${SIZE_BUDGET / 1000} KB.`);
  },
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(steps);
const unknown = names.find((name) => !Object.hasOwn(steps, name));
if (unknown) fail(`Unknown step "${unknown}". Choose from: ${Object.keys(steps).join(", ")}.`);

const passed = [];
async function runStep(name, step) {
  console.log(`\n== ${name}`);
  const began = performance.now();
  await step();
  passed.push(`${name} (${Math.round((performance.now() - began) / 1000)} s)`);
}

if (names.some((name) => name !== "native")) {
  await runStep("build", () => run(process.execPath, ["scripts/build.mjs"]));
}
for (const name of names) await runStep(name, steps[name]);
console.log(`\nPassed: ${passed.join(", ")}.`);
