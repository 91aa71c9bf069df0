// The packed tarball in the oldest Node that it allows, the latest Node 20 and the newest Node.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertPrintsComments } from "../../scripts/lib/examples.mjs";
import { root } from "../../scripts/lib/run.mjs";
import { condaPrefix, toolchain } from "../../scripts/lib/toolchain.mjs";
import { App, example } from "./support/app.mjs";

const prefixes = [
  condaPrefix("node", ["nodejs=20"]),
  // Emscripten brings along the newest Node that conda-forge has.
  toolchain().prefix,
];

const app = new App();
app.installTarball();
app.write(
  "example.cjs",
  example.replace('import * as tl from "tensorlane"', 'const tl = require("tensorlane")'),
);
app.write(
  "worker.js",
  `import { Worker } from "node:worker_threads";
   new Worker(new URL("./example.js", import.meta.url));`,
);

for (const prefix of prefixes) {
  const node = (...args) => app.run(join(prefix, "bin", "node"), ...args);
  const version = node("--version").trim();

  for (const [way, file] of [
    ["import", "example.js"],
    ["require", "example.cjs"],
    ["import in a worker thread", "worker.js"],
  ]) {
    test(`Node ${version} runs the example by ${way}`, () => {
      assertPrintsComments(example, node(file));
    });
  }

  test(`Node ${version} starts threads, and then exits`, () => {
    const script = 'require("tensorlane").setNumThreads(2).then(console.log)';
    assert.equal(node("--input-type=commonjs", "--eval", script), "2\n");
  });

  test(`Node ${version} gets a clear message if WebAssembly is turned off`, () => {
    const script = 'import("tensorlane").catch((error) => console.log(error.message))';
    assert.match(node("--jitless", "--eval", script), /^tensorlane needs WebAssembly, /);
  });
}

test("the oldest Node in `engines` runs the example, starts threads and can inflate", () => {
  const { engines } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const oldest = condaPrefix("node", [`nodejs=${engines.node.match(/[\d.]+/)}`]);
  const node = (...args) => app.run(join(oldest, "bin", "node"), ...args);
  assertPrintsComments(example, node("example.js"));
  const script = `new DecompressionStream("deflate-raw");
    import("tensorlane").then((tl) => tl.setNumThreads(2)).then(console.log)`;
  assert.equal(node("--eval", script), "2\n");
});
