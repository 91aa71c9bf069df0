import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { browserNames, launchBrowser, openPage } from "../../scripts/lib/browser.mjs";
import { root } from "../../scripts/lib/run.mjs";
import { serveFolder } from "../../scripts/lib/serve.mjs";

const site = join(root, "build", "memory");
cpSync(join(root, "tests", "js", "memory", "loops.mjs"), join(site, "loops.mjs"));
cpSync(join(root, "dist", "tensorlane.js"), join(site, "tensorlane.js"));
writeFileSync(join(site, "index.html"), "<!doctype html>");

async function runLoops() {
  const tl = await import("/tensorlane.js");
  const { loops, runLoop } = await import("/loops.mjs");
  for (const name of Object.keys(loops)) runLoop(tl, name, 0.005);
  return tl.memory();
}

for (const name of browserNames) {
  test(`loops that never dispose keep the heap small in ${name}`, async (t) => {
    const server = await serveFolder(site);
    t.after(() => server.close());
    const browser = await launchBrowser(name);
    t.after(() => browser.close());

    const { page } = await openPage(browser, server.url);
    const { tensors, heapBytes, evictedBytes } = await page.evaluate(runLoops);
    assert.ok(evictedBytes > 500e6, `only ${evictedBytes} bytes were evicted`);
    assert.ok(heapBytes < 200e6, `the heap has grown to ${heapBytes} bytes`);
    assert.ok(tensors < 10_000, `${tensors} tensors are in the heap`);
  });
}
