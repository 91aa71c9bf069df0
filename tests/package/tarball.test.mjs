// Installs the packed tarball in an empty folder, and runs the README's first example from there.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { build } from "vite";
import { launchBrowser, openPage } from "../../scripts/lib/browser.mjs";
import { assertPrintsComments, examplesIn } from "../../scripts/lib/examples.mjs";
import { root } from "../../scripts/lib/run.mjs";
import { serveFolder } from "../../scripts/lib/serve.mjs";

const [{ code: example }] = examplesIn("README.md");

describe("the packed tarball", { timeout: 180_000 }, () => {
  const app = mkdtempSync(join(tmpdir(), "tensorlane-"));
  const inApp = (program, ...args) => execFileSync(program, args, { cwd: app, encoding: "utf8" });
  let browser;

  before(async () => {
    writeFileSync(join(app, "package.json"), '{ "private": true, "type": "module" }');
    const tarball = inApp("npm", "pack", "--silent", root).trim();
    inApp("npm", "install", "--offline", "--no-audit", "--no-fund", `./${tarball}`);
    cpSync(join(root, "tests", "package", "app"), app, { recursive: true });
    writeFileSync(join(app, "example.js"), example);
    browser = await launchBrowser("chromium");
  });
  after(async () => {
    await browser?.close();
    rmSync(app, { recursive: true });
  });

  async function outcomeOf(t, folder, file) {
    const server = await serveFolder(folder);
    t.after(() => server.close());
    const { page, errors } = await openPage(browser, server.url + file);
    assert.deepEqual(errors, []);
    return page.evaluate(() => globalThis.outcome);
  }

  test("holds the types and the licence", () => {
    const installed = join(app, "node_modules", "tensorlane");
    const { exports } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
    for (const file of [exports["."].types, "LICENSE"]) {
      assert.ok(existsSync(join(installed, file)), `${file} is missing`);
    }
  });

  test("runs the example in Node", () => {
    assertPrintsComments(example, inApp(process.execPath, "example.js"));
  });

  test("runs the example from a plain module script", async (t) => {
    assertPrintsComments(example, (await outcomeOf(t, app, "plain.html")).join("\n"));
  });

  test("runs the example in a Vite-built worker, which answers its first message", async (t) => {
    await build({ root: app, configFile: false, logLevel: "error" });
    const { logged, doubled } = await outcomeOf(t, join(app, "dist"), "");
    assertPrintsComments(example, logged.join("\n"));
    assert.deepEqual(doubled, [2, 4, 6]);
  });
});
