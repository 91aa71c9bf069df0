// The places in which the race runs. Each has a `title`, `measureCase` and `close`.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { launchBrowser, openPage } from "../../scripts/lib/browser.mjs";
import { loadLibraries, measureCase } from "./race.mjs";
import { serveSite } from "./site.mjs";

export async function inBrowser(name, libraries, threads) {
  const server = await serveSite(libraries);
  const browser = await launchBrowser(name);
  const close = async () => {
    await browser.close();
    await server.close();
  };
  try {
    const { page } = await openPage(browser, server.url);
    await page.evaluate((...args) => globalThis.loadLibraries(...args), libraries, threads);
    return {
      title: await browser.version(),
      measureCase: (...args) => page.evaluate((...all) => globalThis.measureCase(...all), ...args),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}

export async function inNode(libraries, threads) {
  const workers = [];
  await loadLibraries(libraries, threads, () => {
    const worker = new Worker(new URL("worker.mjs", import.meta.url));
    workers.push(worker);
    return async (message) => {
      worker.postMessage(message);
      return (await once(worker, "message"))[0];
    };
  });
  const close = () => Promise.all(workers.map((worker) => worker.terminate()));
  return { title: `Node ${process.versions.node}`, measureCase, close };
}
