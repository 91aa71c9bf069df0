// Runs the examples in the README and docs/.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { format } from "node:util";
import * as tl from "tensorlane";
import { assertPrintsComments, examplesIn } from "../../scripts/lib/examples.mjs";
import { filesUnder } from "../../scripts/lib/files.mjs";

const AsyncFunction = (async () => {}).constructor;

async function outputOf(code) {
  const body = code
    .replace('import * as tl from "tensorlane";', "")
    .replace(/^(.*); \/\/ throws (\w+)$/gm, 'assert.throws(() => $1, { name: "$2" });');
  const lines = [];
  const console = { log: (...values) => lines.push(format(...values)) };
  await new AsyncFunction("tl", "assert", "console", `"use strict";${body}`)(tl, assert, console);
  return lines.join("\n");
}

for (const page of ["README.md", ...filesUnder("docs", /\.md$/)]) {
  for (const { needs, code, line } of examplesIn(page)) {
    const skip = ["dom", "network"].includes(needs) && `needs the ${needs}`;
    test(`the example at ${page}:${line}`, { skip }, async () => {
      assertPrintsComments(code, await outputOf(code));
    });
  }
}

test("every translation from PyTorch runs", async () => {
  const page = readFileSync(new URL("../../docs/from-pytorch.md", import.meta.url), "utf8");
  const [{ code: setUp }] = examplesIn("docs/from-pytorch.md");
  const section = page.slice(page.indexOf("## Translations"), page.indexOf("## Differences"));
  const calls = section.match(/(?<=`)[^`|]+(?=` +\|$)/gm);
  assert.equal(calls.length, section.match(/^\| `/gm).length);
  for (const call of calls) {
    const output = await outputOf(`${setUp}\nconsole.log(${call});`);
    // A property that does not exist would not throw.
    assert.ok(call.endsWith(")") || !output.endsWith("undefined"), call);
  }
});
