import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { scenarios } from "./scenarios.mjs";

const script = fileURLToPath(new URL("scenarios.mjs", import.meta.url));

for (const name of Object.keys(scenarios)) {
  test(name, () => {
    const options = { encoding: "utf8", timeout: 120_000, maxBuffer: 2 ** 26 };
    const { status, stderr } = spawnSync(process.execPath, [script, name], options);
    assert.equal(status, 0, stderr.slice(-2000));
  });
}
