// `npm run bench -- --startup`: the time from import to a first result, and of the first calls.
import { launchBrowser, openPage } from "../../scripts/lib/browser.mjs";
import { formatTime, libraryTitles } from "./report.mjs";
import { serveSite } from "./site.mjs";

const LAUNCHES = 11;
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Runs in a new page. It includes fetching the library from this machine. */
async function firstResult(name) {
  const start = performance.now();
  const library = await (await import(`/libraries/${name}.mjs`)).default(1);
  const spec = { dtype: "float32", shape: [4], data: new Float32Array(4) };
  if (library.prepare) {
    await (await library.prepare(({ op }, x) => op("Add", [x, x]), [spec])).compute();
  } else {
    const [a, b] = [spec, spec].map(library.upload);
    library.read(library.context.tf ? library.context.tf.add(a, b) : a.add(b));
  }
  return performance.now() - start;
}

/** Runs in a new page. An engine first runs a function from a quick, slow compilation. */
async function firstCalls() {
  const { tl } = (await (await import("/libraries/tensorlane.mjs")).default(1)).context;
  const x = tl.rand([1000, 1000]);
  const square = tl.rand([512, 512]);
  const ops = { exp: () => x.exp(), sum: () => x.sum(), matmul: () => square.matmul(square) };
  return Object.entries(ops).map(([name, op]) => {
    const times = Array.from({ length: 60 }, () => {
      const start = performance.now();
      op().dispose();
      return performance.now() - start;
    });
    return { name, times };
  });
}

/** Each run has a new browser, so that no compiled code is left from the one before. */
async function inFreshBrowser(place, url, work, ...args) {
  const browser = await launchBrowser(place);
  try {
    const { page } = await openPage(browser, `${url}blank.html`);
    // The server would otherwise compress each file while the page waits.
    await page.setExtraHTTPHeaders({ "Accept-Encoding": "identity" });
    // The browser's own start-up would compete for the cores.
    await new Promise((resolve) => setTimeout(resolve, 1000));
    return await page.evaluate(work, ...args);
  } finally {
    await browser.close();
  }
}

export async function timeStartup(place, libraries) {
  const server = await serveSite(libraries);
  try {
    const starts = new Map(libraries.map((library) => [library, []]));
    const runs = [];
    for (let launch = 0; launch < LAUNCHES; launch++) {
      for (const [library, times] of starts)
        times.push(await inFreshBrowser(place, server.url, firstResult, library));
      runs.push(await inFreshBrowser(place, server.url, firstCalls));
    }
    console.log(`From import to a first result, median of ${LAUNCHES} new browsers`);
    for (const [library, times] of starts)
      console.log(`  ${libraryTitles[library].padEnd(12)}${formatTime(median(times))}`);
    console.log("\ntensorlane's calls 1, 2, 3 and 10 of an op, and the median of the next 50");
    for (const [index, { name }] of runs[0].entries()) {
      const across = (pick) => formatTime(median(runs.map((run) => pick(run[index].times))));
      const early = [0, 1, 2, 9].map((call) => across((times) => times[call]));
      const cells = [...early, across((times) => median(times.slice(10)))];
      console.log(`  ${name.padEnd(8)}${cells.map((cell) => cell.padStart(11)).join("")}`);
    }
  } finally {
    await server.close();
  }
}
