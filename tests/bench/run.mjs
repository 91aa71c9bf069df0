// `npm run bench`: see README.md in this folder.
import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { launchBrowser, openPage } from "../../scripts/lib/browser.mjs";
import { fail, root } from "../../scripts/lib/run.mjs";
import { isolationHeaders, serveFolder } from "../../scripts/lib/serve.mjs";
import { installNodePackages } from "../../scripts/lib/toolchain.mjs";
import { libraryTitles, Report } from "./report.mjs";

const here = join(root, "tests", "bench");
const site = join(root, "build", "bench");

const fullEffort = { warmUpMs: 60, batchMs: 15, rounds: 7 };
const quickEffort = { warmUpMs: 25, batchMs: 6, rounds: 3 };

function readArguments() {
  const options = {
    quick: { type: "boolean" },
    verbose: { type: "boolean" },
    only: { type: "string", default: Object.keys(libraryTitles).join(",") },
    browser: { type: "string", default: "chromium" },
  };
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    return { ...values, filters: positionals.map((pattern) => new RegExp(pattern)) };
  } catch (error) {
    return fail(`${error.message}\nThe options are listed in tests/bench/README.md.`);
  }
}

/** The cases whose "family/name" matches any filter. */
async function selectCases(filters) {
  const cases = [];
  for (const file of readdirSync(join(here, "cases")).sort()) {
    const family = basename(file, ".mjs");
    const { default: list } = await import(`./cases/${file}`);
    cases.push(...list.map(({ name }, index) => ({ family, index, name })));
  }
  if (filters.length === 0) return cases;
  return cases.filter(({ family, name }) => filters.some((f) => f.test(`${family}/${name}`)));
}

async function buildSite(libraries) {
  const { build } = await import("esbuild");
  rmSync(site, { recursive: true, force: true });
  await build({
    absWorkingDir: here,
    entryPoints: ["page.mjs", "worker.mjs", ...libraries.map((name) => `libraries/${name}.mjs`)],
    outdir: site,
    bundle: true,
    format: "esm",
    external: ["node:*"],
    loader: { ".wasm": "file" },
    publicPath: "/",
    logLevel: "error",
  });
  const page = '<!doctype html><script type="module" src="page.js"></script>';
  writeFileSync(join(site, "index.html"), page);
}

const { quick, verbose, only, browser: browserName, filters } = readArguments();
const libraries = [...new Set(["tensorlane", ...only.split(",")])];
if (!libraries.every((library) => library in libraryTitles)) {
  fail(`--only takes a list from: ${Object.keys(libraryTitles).join(",")}`);
}
const cases = await selectCases(filters);
if (cases.length === 0) fail(`No case matches ${filters.join(" or ")}.`);
if (!existsSync(join(root, "dist", "tensorlane.js"))) fail("Run `npm run build` first.");

installNodePackages();
if (libraries.length > 1) installNodePackages(here);
await buildSite(libraries);

const server = await serveFolder(site, isolationHeaders);
const browser = await launchBrowser(browserName);
try {
  const { page } = await openPage(browser, server.url);
  await page.evaluate((names) => loadLibraries(names), libraries);
  console.log(`${await browser.version()}, one thread, median time per call`);

  const nameWidth = 2 + Math.max(...cases.flatMap((c) => [c.name.length, c.family.length]));
  const report = new Report({ libraries, nameWidth, verbose });
  const effort = quick ? quickEffort : fullEffort;
  for (const [position, { family, index, name }] of cases.entries()) {
    if (family !== cases[position - 1]?.family) report.startFamily(family);
    const outcome = await page.evaluate((...args) => measureCase(...args), family, index, effort);
    report.addCase(name, outcome);
    if (outcome.failure) process.exitCode = 1;
  }
  report.finish();
} finally {
  await browser.close();
  await server.close();
}
