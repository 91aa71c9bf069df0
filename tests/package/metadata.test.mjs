// What the tarball holds, and what the tools that read package.json and the types make of it.
import assert from "node:assert/strict";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { npmProgram } from "../../scripts/lib/files.mjs";
import { root } from "../../scripts/lib/run.mjs";
import { App } from "./support/app.mjs";

const app = new App();
const tarball = app.installTarball();
cpSync(join(root, "tests/package/consumer.ts"), app.path("consumer.ts"));

test("the package holds the build and its licence, and depends on nothing", () => {
  const list = (folder) => readdirSync(app.path(folder)).filter((name) => !name.startsWith("."));
  assert.deepEqual(list("node_modules"), ["tensorlane"]);
  assert.deepEqual(list("node_modules/tensorlane"), [
    "LICENSE",
    "README.md",
    "dist",
    "package.json",
  ]);
});

test("publint has nothing to remark", () => {
  assert.match(app.run(npmProgram("publint"), "run", tarball, "--strict"), /All good/);
});

test("the types resolve for an ES module, says Are the Types Wrong", () => {
  app.run(npmProgram("attw"), tarball, "--profile", "esm-only", "--no-definitely-typed");
});

const projects = {
  "the default settings": [],
  "a bundler's settings": ["--target", "es2020", "--module", "preserve"],
  "no DOM": ["--module", "nodenext", "--lib", "es2022"],
  "a worker's globals": ["--lib", "es2022,webworker"],
  "the strictest settings": ["--exactOptionalPropertyTypes", "--noUncheckedIndexedAccess"],
};
for (const [settings, flags] of Object.entries(projects)) {
  test(`a strict TypeScript project compiles with ${settings}`, () => {
    const strict = ["--strict", "--declaration", "--outDir", "out"];
    app.run(npmProgram("tsc"), "consumer.ts", ...strict, ...flags);
  });
}
