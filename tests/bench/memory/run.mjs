// `npm run bench:memory`: see docs/memory.md.
import { spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { launchBrowser, openPage } from "../../../scripts/lib/browser.mjs";
import { fail, root } from "../../../scripts/lib/run.mjs";
import { serveFolder } from "../../../scripts/lib/serve.mjs";
import { installNodePackages } from "../../../scripts/lib/toolchain.mjs";
import { cases } from "./cases.mjs";

const here = join(root, "tests", "bench", "memory");
const site = join(root, "build", "bench-memory");

function measureInNode(args) {
  const child = spawnSync(process.execPath, [join(here, "child.mjs"), ...args], {
    encoding: "utf8",
    maxBuffer: 2 ** 26,
  });
  if (child.status === 0) return JSON.parse(child.stdout.trim().split("\n").at(-1));
  throw new Error(child.stderr.match(/^(\w*Error|FATAL ERROR): .*/m)?.[0] ?? child.signal);
}

async function measureInBrowser(browserName, url, args) {
  const browser = await launchBrowser(browserName);
  try {
    const { page } = await openPage(browser, url);
    // One long `evaluate` would run into the protocol's time limit.
    const reported = new Promise((resolve, reject) => {
      page.on("console", (line) => line.text().startsWith("{") && resolve(JSON.parse(line.text())));
      page.on("error", reject).on("pageerror", reject);
    });
    await page.evaluate(
      async (...args) => {
        const { measure } = await import("/cases.js");
        setTimeout(async () => console.log(JSON.stringify(await measure(...args))), 100);
      },
      ...args,
    );
    return await reported;
  } finally {
    await browser.close();
  }
}

async function buildSite() {
  const { build } = await import("esbuild");
  const options = { bundle: true, format: "esm", external: ["node:*"], logLevel: "error" };
  await build({ entryPoints: [join(here, "cases.mjs")], outdir: site, ...options });
  writeFileSync(join(site, "index.html"), "<!doctype html>");
}

function describe({ seconds, heapBytes, peakBytes }) {
  const size = (label, bytes) => (bytes ? `  ${label} ${Math.round(bytes / 1e6)} MB` : "");
  return `${seconds.toFixed(2).padStart(7)} s${size("heap", heapBytes)}${size("process", peakBytes)}`;
}

const { values, positionals } = parseArgs({
  options: {
    in: { type: "string", default: "node,chromium,firefox" },
    share: { type: "string", default: "1" },
  },
  allowPositionals: true,
});
const share = Number(values.share);
if (!(share > 0)) fail("--share takes a positive number.");
const runs = Object.entries(cases)
  .flatMap(([name, libraries]) => Object.keys(libraries).map((library) => [name, library]))
  .filter((run) => positionals.length === 0 || positionals.some((p) => run.join("/").match(p)));
if (runs.length === 0) fail(`No case matches ${positionals.join(" or ")}.`);
if (!existsSync(join(root, "dist", "tensorlane.js"))) fail("Run `npm run build` first.");

installNodePackages();
installNodePackages(join(here, ".."));
await buildSite();
const server = await serveFolder(site);
for (const engine of values.in.split(",")) {
  for (const run of runs) {
    const args = [...run, share];
    const label = `${engine.padEnd(10)}${run.join("/").padEnd(34)}`;
    try {
      const figures =
        engine === "node" ? measureInNode(args) : await measureInBrowser(engine, server.url, args);
      console.log(label + describe(figures));
    } catch (error) {
      console.log(`${label}failed: ${error.message}`);
      if (run[1] === "tensorlane") process.exitCode = 1;
    }
  }
}
await server.close();
