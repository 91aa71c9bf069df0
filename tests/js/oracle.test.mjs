// Every recorded case of every family in tests/oracle.
import assert from "node:assert/strict";
import { test } from "node:test";
import { families, loadCases, runCase } from "./support/fixtures.mjs";

const SHOWN_FAILURES = 40;

for (const family of families) {
  test(`oracle: ${family}`, async () => {
    const cases = loadCases(family);
    assert.notEqual(cases.length, 0);
    const failures = [];
    for (const recorded of cases) {
      await runCase(recorded).catch((error) => failures.push(error.message));
    }
    if (failures.length === 0) return;
    const summary = `${failures.length} of ${cases.length} cases failed:`;
    assert.fail([summary, ...failures.slice(0, SHOWN_FAILURES)].join("\n"));
  });
}
