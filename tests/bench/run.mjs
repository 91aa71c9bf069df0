// `npm run bench`: see README.md in this folder.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { fail, root } from "../../scripts/lib/run.mjs";
import { installNodePackages, toolchain } from "../../scripts/lib/toolchain.mjs";
import { inBrowser, inNode } from "./hosts.mjs";
import { canFill } from "./inputs.mjs";
import { libraryTitles, Report } from "./report.mjs";
import { here } from "./site.mjs";
import { timeStartup } from "./startup.mjs";

const fullEffort = { warmUpMs: 60, batchMs: 15, rounds: 7 };
const quickEffort = { warmUpMs: 25, batchMs: 6, rounds: 3 };

function readArguments() {
  const options = {
    quick: { type: "boolean" },
    verbose: { type: "boolean" },
    only: { type: "string", default: Object.keys(libraryTitles).join(",") },
    in: { type: "string", default: "chromium" },
    threads: { type: "string", default: "1" },
    startup: { type: "boolean" },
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
    cases.push(...list.map(({ name, inputs }, index) => ({ family, index, name, inputs })));
  }
  if (filters.length === 0) return cases;
  return cases.filter(({ family, name }) => filters.some((f) => f.test(`${family}/${name}`)));
}

function assembleLimit() {
  const assembler = join(toolchain().env.EM_BINARYEN_ROOT, "bin", "wasm-as");
  const flags = ["--enable-simd", "--enable-bulk-memory", "--enable-bulk-memory-opt", "-o", "-"];
  const binary = execFileSync(assembler, [join(here, "limit.wat"), ...flags]);
  writeFileSync(join(root, "build", "bench-limit.mjs"), `export const binary = [${[...binary]}];`);
}

async function race(libraries, { quick, verbose, in: place, threads, filters }) {
  // Node 20 has no Float16Array.
  const cases = (await selectCases(filters)).filter(
    ({ inputs }) => place !== "node" || inputs.every(canFill),
  );
  if (cases.length === 0) fail(`No case matches ${filters.join(" or ")}.`);
  const host = await (place === "node"
    ? inNode(libraries, Number(threads))
    : inBrowser(place, libraries, Number(threads)));
  try {
    console.log(`${host.title}, threads: ${threads}, median time per call`);
    const nameWidth = 3 + Math.max(...cases.flatMap((c) => [c.name.length, c.family.length]));
    const report = new Report({ libraries, nameWidth, verbose });
    for (const [position, { family, index, name }] of cases.entries()) {
      if (family !== cases[position - 1]?.family) report.startFamily(family);
      const outcome = await host.measureCase(family, index, quick ? quickEffort : fullEffort);
      report.addCase(name, outcome);
      if (outcome.failure) process.exitCode = 1;
    }
    report.finish();
  } finally {
    await host.close();
  }
}

const options = readArguments();
const libraries = [...new Set(["tensorlane", ...options.only.split(",")])];
if (!libraries.every((library) => library in libraryTitles)) {
  fail(`--only takes a list from: ${Object.keys(libraryTitles).join(",")}`);
}
if (!existsSync(join(root, "dist", "tensorlane.js"))) fail("Run `npm run build` first.");

installNodePackages();
if (libraries.length > 1) installNodePackages(here);
assembleLimit();
await (options.startup ? timeStartup(options.in, libraries) : race(libraries, options));
