// The packed tarball, through each bundler, in a page and a module worker of each browser.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { browserNames, launchBrowser } from "../../scripts/lib/browser.mjs";
import { assertPrintsComments } from "../../scripts/lib/examples.mjs";
import { root } from "../../scripts/lib/run.mjs";
import { isolationHeaders } from "../../scripts/lib/serve.mjs";
import { App, example } from "./support/app.mjs";
import { sites } from "./support/sites.mjs";

const strictPolicy = { "Content-Security-Policy": "script-src 'self' 'wasm-unsafe-eval'" };
const settings = {
  "no headers": { isolated: false, strict: false },
  "cross-origin isolation": { isolated: true, strict: false },
  "a strict policy": { isolated: false, strict: true },
  "isolation and a strict policy": { isolated: true, strict: true },
};
const RAMP_TOTAL = (2 ** 20 * (2 ** 20 - 1)) / 2;
const PATIENCE_MS = 20_000;

/** A tab, and the uncaught errors in it. */
async function openTab(browser) {
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", ({ message }) => {
    // Firefox also reports what the policy has blocked, such as the app's own attempt at `eval`.
    if (!message.startsWith("Content-Security-Policy:")) errors.push(message);
  });
  return { page, errors };
}

async function loadReports({ page, errors }, url, attempts) {
  errors.length = 0;
  await page.goto(url);
  assert.deepEqual(errors, []);
  const reports = await page.evaluate((patience) => {
    const deadline = new Promise((resolve) => setTimeout(resolve, patience, null));
    return Promise.race([globalThis.reports, deadline]);
  }, PATIENCE_MS);
  if (reports !== null) return reports;
  assert.ok(attempts > 1, `the app did not report within ${PATIENCE_MS} ms`);
  return loadReports({ page, errors }, url, attempts - 1);
}

async function assertWorks(name, tab, url, { isolated, strict }) {
  // Under a WebDriver session, and only then, Firefox sometimes deadlocks in the `new Worker` of
  // any worker that starts another.
  const attempts = name === "firefox" && isolated ? 3 : 1;
  const [inPage, inWorker] = await loadReports(tab, url, attempts);
  // The policy allows no worker from a blob.
  const threads = isolated && !strict ? 2 : 1;
  for (const [{ printed, ...rest }, factor] of [
    [inPage, 2],
    [inWorker, 3],
  ]) {
    assertPrintsComments(example, printed);
    assert.deepEqual(rest, { total: factor * RAMP_TOTAL, threads, isolated, allowsEval: !strict });
  }
  assert.deepEqual(tab.errors, []);
}

describe("the packed tarball", { timeout: 600_000 }, () => {
  const app = new App();
  const tabs = new Map();
  const servers = new Map();
  const browsers = [];

  before(async () => {
    app.installTarball();
    cpSync(join(root, "tests/package/app"), app.folder, { recursive: true });
    for (const name of browserNames) {
      browsers.push(await launchBrowser(name));
      tabs.set(name, await openTab(browsers.at(-1)));
    }
  });
  after(() => Promise.all(browsers.map((browser) => browser.close())));

  for (const [site, prepare] of Object.entries(sites)) {
    describe(`from ${site}`, () => {
      before(async () => servers.set(site, await prepare(app)));

      for (const [title, setting] of Object.entries(settings)) {
        test(`with ${title}`, async (t) => {
          const server = await servers.get(site)({
            ...(setting.isolated && isolationHeaders),
            ...(setting.strict && strictPolicy),
          });
          t.after(() => server.close());
          for (const [name, tab] of tabs) {
            await t.test(`in ${name}`, () => assertWorks(name, tab, server.url, setting));
          }
        });
      }
    });
  }

  const skip = process.arch !== "x64" && "only on x86-64 can V8 be made to go without SIMD";
  test("gives one clear message in a browser without SIMD", { skip }, async (t) => {
    const server = await servers.get("plain module scripts")({});
    t.after(() => server.close());
    browsers.push(await launchBrowser("chromium", ["--js-flags=--no-enable-sse4-1"]));
    const { page, errors } = await openTab(browsers.at(-1));
    page.on("console", (message) => /wasm/i.test(message.text()) && errors.push(message.text()));
    await page.goto(server.url);
    assert.equal(errors.length, 1, errors.join("\n"));
    assert.match(errors[0], /^tensorlane needs WebAssembly SIMD, which this browser/);
  });
});
