import assert from "node:assert/strict";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { browserNames, launchBrowser, openPage } from "../../scripts/lib/browser.mjs";
import { root } from "../../scripts/lib/run.mjs";
import { isolationHeaders, serveFolder } from "../../scripts/lib/serve.mjs";

const site = join(root, "build", "threads");
mkdirSync(site, { recursive: true });
cpSync(join(root, "dist", "tensorlane.js"), join(site, "tensorlane.js"));
writeFileSync(join(site, "index.html"), "<!doctype html>");

async function compute() {
  const tl = await import("/tensorlane.js");
  const work = () => {
    const x = tl
      .arange(600 * 600)
      .reshape(600, 600)
      .sin();
    return x.matmul(x.T).abs().sum().item();
  };
  // No worker can have started yet.
  const atOnce = work();
  const threads = await tl.setNumThreads(3);
  const isSame = Array.from({ length: 10 }, work).every((result) => result === atOnce);
  const pixels = tl.ones([300, 300, 4], { dtype: "uint8" });
  let message;
  try {
    pixels.add(tl.ones([5]));
  } catch (error) {
    message = error.message;
  }
  const { width } = pixels.toImageData();
  return { threads, reported: tl.getNumThreads(), isSame, width, message };
}

const withoutBlobs = { "Content-Security-Policy": "script-src 'self' 'wasm-unsafe-eval'" };
const pages = [
  ["an isolated page", isolationHeaders, 3],
  ["a page that is not isolated", {}, 1],
  ["a page whose policy blocks workers", { ...isolationHeaders, ...withoutBlobs }, 1],
];

for (const name of browserNames) {
  test(`threads in ${name}`, async (t) => {
    const browser = await launchBrowser(name);
    t.after(() => browser.close());
    for (const [kind, headers, threads] of pages) {
      await t.test(`${kind} has ${threads}`, async (step) => {
        const server = await serveFolder(site, headers);
        step.after(() => server.close());
        const { page } = await openPage(browser, server.url);
        assert.deepEqual(await page.evaluate(compute), {
          threads,
          reported: threads,
          isSame: true,
          width: 300,
          message: "add: cannot broadcast [300, 300, 4] with [5]",
        });
        await page.close();
      });
    }
  });
}
