// Runs in the page: takes the libraries' workers through a case, one at a time.
import { findDissenters } from "./agreement.mjs";
import { fill } from "./inputs.mjs";

const OURS = "tensorlane";
/** A variant this many times slower than its fastest rival stops after two rounds. */
const FAR_BEHIND = 3;

const workers = new Map();

function ask(library, ...message) {
  const worker = workers.get(library);
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) =>
      "error" in data ? reject(new Error(data.error)) : resolve(data.value);
    worker.onerror = (event) => reject(new Error(event.message));
    worker.postMessage(message);
  });
}

const median = (times) => times.toSorted((a, b) => a - b)[(times.length - 1) >> 1];

/** One entrant for each variant that computes a result. The others' reasons go into `absent`. */
async function enter(family, index, testCase, absent) {
  const inputs = testCase.inputs.map(fill);
  const entrants = [];
  for (const library of workers.keys()) {
    const excuse = (error) => {
      if (library === OURS) throw error;
      absent[library] = error.message;
    };
    const count = (await ask(library, "open", family, index, inputs).catch(excuse)) ?? 0;
    for (let variant = 0; variant < count; variant++) {
      const result = await ask(library, "compute", variant).catch(excuse);
      if (!result) continue;
      if (testCase.summarize) result.values = Float64Array.from(testCase.summarize(result.values));
      entrants.push({ library, variant, result, times: [] });
    }
  }
  return entrants;
}

/** Runs ever larger batches until the JIT has had its time, and settles on a batch size. */
async function warmUp(entrant, { warmUpMs, batchMs }) {
  const end = performance.now() + warmUpMs;
  entrant.count = 1;
  do {
    const { time } = await ask(entrant.library, "time", entrant.variant, entrant.count);
    entrant.count = Math.min(entrant.count * 10, Math.ceil(batchMs / time));
  } while (performance.now() < end);
}

async function race(entrants, effort) {
  for (const entrant of entrants) await warmUp(entrant, effort);
  let running = entrants;
  for (let round = 0; round < effort.rounds; round++) {
    for (const entrant of round % 2 ? running.toReversed() : running) {
      const { time, leaks } = await ask(entrant.library, "time", entrant.variant, entrant.count);
      entrant.times.push(time);
      entrant.leaks ||= leaks;
    }
    if (round !== 1) continue;
    const peers = entrants.filter(({ library }) => library !== OURS);
    const limit = FAR_BEHIND * Math.min(...peers.map(({ times }) => median(times)));
    running = entrants.filter(({ library, times }) => library === OURS || median(times) <= limit);
  }
}

globalThis.loadLibraries = async (libraries) => {
  if (!crossOriginIsolated) throw new Error("The page is not isolated, so its timer is coarse");
  for (const library of libraries) {
    workers.set(library, new Worker("/worker.js", { type: "module" }));
    await ask(library, "load", library);
  }
};

/** By library: `times` in milliseconds per call, why it is `absent`, and those that `leak`. */
globalThis.measureCase = async (family, index, effort) => {
  const testCase = (await import(`./cases/${family}.mjs`)).default[index];
  const absent = {};
  try {
    const [ours, ...others] = await enter(family, index, testCase, absent);
    const dissenters = findDissenters(ours, others, testCase.tolerance);
    for (const [{ library }, found] of dissenters) {
      if (library === OURS) throw new Error(`tensorlane's variants disagree: ${found}`);
      absent[library] = `disagrees: ${found}`;
    }
    const entrants = [ours, ...others.filter((entrant) => !dissenters.has(entrant))];
    await race(entrants, effort);

    const times = {};
    for (const entrant of entrants) {
      times[entrant.library] = Math.min(times[entrant.library] ?? Infinity, median(entrant.times));
      delete absent[entrant.library];
    }
    const leak = [...new Set(entrants.filter(({ leaks }) => leaks).map(({ library }) => library))];
    if (leak.includes(OURS)) throw new Error("tensorlane left tensors unfreed");
    return { times, absent, leak };
  } catch (error) {
    return { failure: error.message };
  } finally {
    for (const library of workers.keys()) await ask(library, "close");
  }
};
