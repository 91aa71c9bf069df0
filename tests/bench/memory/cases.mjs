// What the memory benchmark runs, in Node and in the browsers.
import { loops, runLoop } from "../../js/memory/loops.mjs";

/** Loads a library before the clock starts. */
const libraries = {
  tensorlane: () => import("../../../dist/tensorlane.js"),
  "numpy-ts": () => import("numpy-ts"),
  "plain JS": () => null,
};

function requireSum(value) {
  if (value !== 4) throw new Error(`expected a sum of 4, got ${value}`);
}

function addArrays(a, b) {
  const sum = new Float32Array(a.length);
  for (let i = 0; i < sum.length; i++) sum[i] = a[i] + b[i];
  return sum;
}

function plainAdds(_, share) {
  const [a, b] = [1.5, 2.5].map((value) => new Float32Array(1_000_000).fill(value));
  let last;
  for (let i = 0; i < share * loops["large adds"].count; i++) last = addArrays(a, b);
  requireSum(last.at(-1));
}

function numpyAdds(np, share) {
  const [a, b] = [1.5, 2.5].map((value) => np.full([16], value, "float32"));
  let last;
  for (let i = 0; i < share * loops["small adds"].count; i++) last = np.add(a, b);
  requireSum(last.data[15]);
}

/** Passes over 2 GB of live tensors, with a dropped result after each. Only those may be evicted. */
function workingSet(tl, share) {
  const live = Array.from({ length: 500 }, () => tl.full([1_000_000], 1.5));
  const pass = () => live.map((x) => x.add(2.5).get(-1).item()).forEach(requireSum);
  pass();
  const passes = Math.ceil(10 * share);
  const before = tl.memory().evictedBytes;
  for (let i = 0; i < passes; i++) pass();
  const excess = tl.memory().evictedBytes - before - passes * live.length * live[0].nbytes;
  if (excess > 2 ** 27) throw new Error(`${excess} bytes of live tensors were evicted again`);
}

/** By case, and then by library: a function of the library and of the share of the full length. */
export const cases = {};
for (const name of Object.keys(loops)) {
  cases[name] = { tensorlane: (tl, share) => runLoop(tl, name, share) };
}
cases["large adds"]["plain JS"] = plainAdds;
cases["small adds"]["numpy-ts"] = numpyAdds;
cases["2 GB working set"] = { tensorlane: workingSet };

export async function measure(name, libraryName, share) {
  const library = await libraries[libraryName]();
  const began = performance.now();
  cases[name][libraryName](library, share);
  const seconds = (performance.now() - began) / 1000;
  return { seconds, heapBytes: libraryName === "tensorlane" ? library.memory().heapBytes : null };
}
