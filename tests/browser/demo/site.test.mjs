// The demo as a whole: built, and from the server that `npm start` runs.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { createServer } from "vite";
import { launchBrowser, openPage } from "../../../scripts/lib/browser.mjs";
import { root } from "../../../scripts/lib/run.mjs";
import { assertSelfContained, serveDemo, textOf, waitForPanel, waitForText } from "./support.mjs";

/** For each panel, text that shows only once the library has done its work. */
const PANELS = {
  digits: ["#digits output", "3"],
  files: ["#files [role=status]", "Showing 5"],
  types: ["#types output", "int16"],
  playground: ["#playground [role=status]", "Finished"],
  image: [".image-tensors", " ms"],
};

const browser = await launchBrowser("chromium");
after(() => browser.close());

/** Goes to each panel from the keyboard, and waits until it has worked. */
async function visitPanels(page, inspect = () => {}) {
  for (const [id, [selector, text]] of Object.entries(PANELS)) {
    await page.focus(`nav [href="#/${id}"]`);
    await page.keyboard.press("Enter");
    await waitForText(page, selector, text);
    const shown = await page.$$eval(".panel:not([hidden])", (all) => all.map((panel) => panel.id));
    assert.deepEqual(shown, [id]);
    await inspect(id);
  }
}

test("the built site works in a nested folder, on a phone, without isolation", async (t) => {
  const server = await serveDemo(false);
  t.after(server.close);
  const tab = await openPage(browser, `${server.url}#/digits`);
  const { page, requests } = tab;
  await page.setViewport({ width: 340, height: 720 });
  await waitForPanel(page, "digits");
  assert.equal(await page.evaluate(() => crossOriginIsolated), false);
  const panelScripts = () => requests.filter((url) => /\/panel-.*\.js$/.test(url)).length;
  assert.equal(panelScripts(), 1);

  await visitPanels(page, async (id) => {
    const overflow = await page.$eval("html", (html) => html.scrollWidth - html.clientWidth);
    assert.ok(overflow <= 0, `${id} is ${overflow} pixels too wide`);
  });
  assert.equal(panelScripts(), 5);
  await page.goBack();
  await waitForText(page, "nav [aria-current]", "Playground");
  assert.equal(await textOf(page, "title"), "Playground · tensorlane");
  assertSelfContained(tab, server.url);
  await page.close();
});

test("the development server is cross-origin isolated, and serves every panel", async (t) => {
  const server = await createServer({
    root: join(root, "web"),
    logLevel: "error",
    server: { host: "127.0.0.1", port: 0 },
  });
  t.after(() => server.close());
  const [url] = (await server.listen()).resolvedUrls.local;
  const tab = await openPage(browser, `${url}#/digits`);
  assert.equal(await tab.page.evaluate(() => crossOriginIsolated), true);
  await visitPanels(tab.page);
  assertSelfContained(tab, url);
  await tab.page.close();
});
