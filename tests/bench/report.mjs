// Prints the benchmark's table as results arrive.

export const libraryTitles = {
  tensorlane: "tensorlane",
  tfjs: "TF.js",
  numpy: "numpy-ts",
  jax: "jax-js",
  onnx: "ORT Web",
};

/** A ratio below this is more than noise. */
const BEHIND = 0.9;

export function formatTime(ms) {
  if (ms < 0.9995e-3) return `${(ms * 1e6).toPrecision(3)} ns`;
  if (ms < 0.9995) return `${(ms * 1e3).toPrecision(3)} µs`;
  return `${ms < 100 ? ms.toPrecision(3) : Math.round(ms)} ms`;
}

function formatMean(ratios) {
  const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
  return `${mean.toFixed(2)}x over ${ratios.length} ${ratios.length === 1 ? "case" : "cases"}`;
}

export class Report {
  #ratios = new Map();
  #behind = [];
  #family;

  constructor({ libraries, nameWidth, verbose }) {
    this.libraries = libraries;
    this.nameWidth = nameWidth;
    this.verbose = verbose;
  }

  #printRow(name, cells) {
    console.log(name.padEnd(this.nameWidth) + cells.map((cell) => cell.padStart(11)).join(""));
  }

  startFamily(family) {
    this.#family = family;
    const titles = this.libraries.map((library) => libraryTitles[library]);
    console.log();
    this.#printRow(
      family,
      titles.length > 1 ? [...titles, "fastest", "ratio", "of limit"] : titles,
    );
  }

  addCase(name, { times, absent, leak, failure }) {
    if (failure) {
      console.log(`  ${name}: FAILED: ${failure}`);
      return;
    }
    const cells = this.libraries.map((library) => {
      if (library in times) return formatTime(times[library]) + (leak.includes(library) ? "*" : "");
      return absent[library].startsWith("disagrees") ? "disagrees" : "lacks";
    });
    const { tensorlane, limit, ...peers } = times;
    const [fastest] = Object.keys(peers).sort((a, b) => peers[a] - peers[b]);
    if (fastest) {
      const ratio = peers[fastest] / tensorlane;
      this.#ratios.set(this.#family, [...(this.#ratios.get(this.#family) ?? []), ratio]);
      cells.push(libraryTitles[fastest], `${ratio.toFixed(2)}x`);
      if (ratio < BEHIND) this.#behind.push(`${this.#family}/${name}: ${ratio.toFixed(2)}x`);
    }
    if (limit) cells.push(`${Math.round((100 * limit) / tensorlane)}%`);
    this.#printRow(`  ${name}`, cells);
    if (!this.verbose) return;
    for (const [library, reason] of Object.entries(absent)) {
      console.log(`      ${libraryTitles[library]}: ${reason.slice(0, 200)}`);
    }
  }

  finish() {
    if (this.#ratios.size === 0) return;
    console.log("\nGeometric mean of the fastest peer's time over tensorlane's");
    const rows = [...this.#ratios, ["overall", [...this.#ratios.values()].flat()]];
    for (const [name, ratios] of rows) console.log(`  ${name.padEnd(16)}${formatMean(ratios)}`);
    console.log(`\nCases below ${BEHIND}x: ${this.#behind.length}`);
    for (const line of this.#behind) console.log(`  ${line}`);
    console.log("\n* leaves memory for its finalizers. --verbose says why a peer is left out.");
  }
}
