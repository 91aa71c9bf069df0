// Builds the demo into a nested folder of a site, and opens its panels in each browser.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, describe } from "node:test";
import { build } from "vite";
import { browserNames, launchBrowser, openPage } from "../../../scripts/lib/browser.mjs";
import { root } from "../../../scripts/lib/run.mjs";
import { isolationHeaders, serveFolder } from "../../../scripts/lib/serve.mjs";

const SUB_PATH = "some/other-folder/";

const site = mkdtempSync(join(tmpdir(), "tensorlane-demo-"));
process.on("exit", () => rmSync(site, { recursive: true }));
await build({ root: join(root, "web"), logLevel: "warn", build: { outDir: join(site, SUB_PATH) } });

export async function serveDemo(isolated) {
  const server = await serveFolder(site, isolated ? isolationHeaders : {});
  return { url: server.url + SUB_PATH, close: server.close };
}

export const waitForPanel = (page, id) => page.waitForSelector(`#${id}[aria-busy=false]`);

/**
 * Calls `defineTests` for each browser with a tab, whose `page` is there once the tests run and is
 * shared by them. One browser is cross-origin isolated and the other is not.
 */
export function describePanel(id, defineTests) {
  for (const name of browserNames) {
    describe(`the ${id} panel in ${name}`, () => {
      const tab = {};
      let server;
      let browser;
      before(async () => {
        server = await serveDemo(name === "chromium");
        browser = await launchBrowser(name);
        Object.assign(tab, await openPage(browser, `${server.url}#/${id}`));
        await waitForPanel(tab.page, id);
      });
      afterEach(() => assertSelfContained(tab, server.url));
      after(() => Promise.all([browser?.close(), server?.close()]));
      defineTests(tab);
    });
  }
}

/** Checks that a tab had no uncaught error, and asked for nothing outside the demo's folder. */
export function assertSelfContained({ errors, requests }, url) {
  assert.deepEqual(errors, []);
  const fetched = requests.filter((request) => request.startsWith("http"));
  assert.ok(fetched.length > 0);
  assert.deepEqual(
    fetched.filter((request) => !request.startsWith(url)),
    [],
  );
}

// These avoid element handles, each of which costs several round trips in Firefox.
export const textOf = (page, selector) =>
  page.evaluate((selector) => document.querySelector(selector).textContent, selector);

export function textsOf(page, selector) {
  const read = (selector) =>
    [...document.querySelectorAll(selector)].map((found) => found.textContent);
  return page.evaluate(read, selector);
}

export function waitForText(page, selector, text) {
  const contains = (selector, text) => document.querySelector(selector)?.textContent.includes(text);
  return page.waitForFunction(contains, {}, selector, text);
}

export const nextFrame = (page) => page.evaluate(() => new Promise(requestAnimationFrame));

export function fillForm(page, selector, values) {
  const fill = (selector, values) => {
    const form = document.querySelector(selector);
    for (const [name, value] of Object.entries(values)) form.elements[name].value = value;
    form.dispatchEvent(new Event("input"));
  };
  return page.evaluate(fill, selector, values);
}

export function dropFile(page, name, bytes) {
  const drop = (target, name, base64) => {
    const contents = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([contents], name));
    target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  };
  return page.$eval(".drop-target", drop, name, Buffer.from(bytes).toString("base64"));
}

export async function pixelsOf(page, selector) {
  const read = (selector) => {
    const canvas = document.querySelector(selector);
    return canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.join();
  };
  return (await page.evaluate(read, selector)).split(",").map(Number);
}

export async function pressWithControl(page, key) {
  await page.keyboard.down("Control");
  await page.keyboard.press(key);
  await page.keyboard.up("Control");
}
