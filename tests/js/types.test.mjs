import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { npmProgram } from "../../scripts/lib/files.mjs";
import { root } from "../../scripts/lib/run.mjs";

test("the programs in types/ compile strictly against the built declarations", () => {
  const options = { cwd: root, encoding: "utf8" };
  const result = spawnSync(npmProgram("tsc"), ["--project", "tests/js/types"], options);
  assert.equal(result.status, 0, result.stdout + result.stderr);
});
