import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { browserNames, launchBrowser, openPage } from "../../scripts/lib/browser.mjs";
import { root } from "../../scripts/lib/run.mjs";
import { serveFolder } from "../../scripts/lib/serve.mjs";

const policy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'";

const site = join(root, "build", "strict-csp");
cpSync(join(root, "tests", "browser", "strict-csp"), site, { recursive: true });
cpSync(join(root, "dist", "tensorlane.js"), join(site, "tensorlane.js"));

for (const name of browserNames) {
  test(`computes in ${name} under ${policy}`, async (t) => {
    const server = await serveFolder(site, { "Content-Security-Policy": policy });
    t.after(() => server.close());
    const browser = await launchBrowser(name);
    t.after(() => browser.close());

    const { page, errors } = await openPage(browser, server.url);
    const results = await page.evaluate(() => globalThis.results);
    assert.ok(results, `the page's script did not finish: ${errors}`);
    assert.deepEqual(results, {
      // Shows that the policy is in force.
      generatedCode: "EvalError",
      ramp: Array.from({ length: 1003 }, (_, i) => i * i - 0.5),
      broadcast: [
        [11, 24],
        [12, 25],
        [13, 26],
      ],
      selected: [
        [-1, -1, -1],
        [4, 5, 5],
      ],
      half: ["0.0999755859375", "2048", "Infinity"],
      saturated: [0, 7, 255, 0],
      wide: "9007199254740993",
      inverted: [245, 235, 225, 0, 55, 155, 255, 127],
      badBroadcast: "RangeError",
    });
  });
}
