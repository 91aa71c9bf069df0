// Loading through a browser's own fetch, Blob and DecompressionStream, under a strict policy.
import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as tl from "tensorlane";
import { browserNames, launchBrowser, openPage } from "../../scripts/lib/browser.mjs";
import { root } from "../../scripts/lib/run.mjs";
import { serveFolder } from "../../scripts/lib/serve.mjs";
import { pythonFiles, snapshot } from "../js/support/files.mjs";

const policy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'none'";

const site = join(root, "build", "files-site");
cpSync(join(root, "tests", "browser", "files"), site, { recursive: true });
cpSync(join(root, "dist", "tensorlane.js"), join(site, "tensorlane.js"));

const archives = pythonFiles("loadNpz");
const large = tl.saveSafetensors({ x: tl.arange(3_000_000) });
for (const [index, file] of archives.entries()) writeFileSync(join(site, `${index}.npz`), file);
writeFileSync(join(site, "large.safetensors"), large);

for (const name of browserNames) {
  test(`loads files in ${name}`, async (t) => {
    const server = await serveFolder(site, { "Content-Security-Policy": policy });
    t.after(() => server.close());
    const browser = await launchBrowser(name);
    t.after(() => browser.close());
    const { page, errors } = await openPage(browser, server.url);

    for (const [index, file] of archives.entries()) {
      const expected = snapshot(await tl.loadNpz(file)).map(([key, , , bytes]) => [
        key,
        [...bytes],
      ]);
      assert.deepEqual(
        await page.evaluate((url) => globalThis.readNpz(url), `${index}.npz`),
        expected,
      );
    }
    assert.deepEqual(await page.evaluate(() => globalThis.readLarge("large.safetensors")), {
      last: 2_999_999,
      lastFromBlob: 2_999_999,
      progress: { loaded: large.length, total: large.length },
      aborted: "AbortError",
      leaked: 0,
    });
    for (const [url, message] of [
      ["index.html", /HTML page/],
      ["missing.npz", /HTTP 404/],
    ]) {
      await assert.rejects(
        page.evaluate((path) => globalThis.readNpz(path), url),
        message,
      );
    }
    assert.deepEqual(errors, []);
  });
}
