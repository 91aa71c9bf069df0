// Takes the libraries' workers through a case, one at a time. It runs in the page, or in Node.
import { findDissenters } from "./agreement.mjs";
import { byteLength, fill } from "./inputs.mjs";

const OURS = "tensorlane";
/** Runs what the machine can do at best, beside the libraries. */
const LIMIT = "limit";
/** A variant this many times slower than its fastest rival stops after two rounds. */
const FAR_BEHIND = 3;
/** Noise could decide a race that is this close either way, so it gets three times the rounds. */
const CLOSE = 1.25;

/** By library, a function that sends its worker a message and resolves with the answer. */
const workers = new Map();

/** These libraries' idle threads spin for a while, and would take a core from the next entrant. */
const SPINNING = ["onnx", "tfjs"];
const SPIN_MS = 60;
let isThreaded = false;
let lastAsked;

async function ask(library, ...message) {
  const wasSpinning = isThreaded && library !== lastAsked && SPINNING.includes(lastAsked);
  if (wasSpinning && message[0] === "time")
    await new Promise((resolve) => setTimeout(resolve, SPIN_MS));
  if (message[0] === "time" || message[0] === "compute") lastAsked = library;
  return workers.get(library)(message);
}

const libraries = () => [...workers.keys()].filter((library) => library !== LIMIT);

const median = (times) => times.toSorted((a, b) => a - b)[(times.length - 1) >> 1];

/** One entrant for each variant that computes a result. The others' reasons go into `absent`. */
async function enter(family, index, testCase, absent) {
  const inputs = testCase.inputs.map(fill);
  const entrants = [];
  for (const library of libraries()) {
    const excuse = (error) => {
      if (library === OURS) throw error;
      absent[library] = error.message;
    };
    const count = (await ask(library, "open", family, index, inputs).catch(excuse)) ?? 0;
    for (let variant = 0; variant < count; variant++) {
      const result = await ask(library, "compute", variant).catch(excuse);
      if (!result) continue;
      result.count = result.values.length;
      if (testCase.summarize) result.values = Float64Array.from(testCase.summarize(result.values));
      entrants.push({ library, variant, result, times: [] });
    }
  }
  return entrants;
}

/** A copy that moves as many bytes as the op, or a loop of as many multiplications and additions. */
async function enterLimit({ streams, depth, inputs }, { count, bytes }) {
  if (!streams && !depth) return [];
  const inputBytes = inputs.reduce((sum, spec) => sum + byteLength(spec), 0);
  const work = streams ? { bytes: inputBytes + bytes } : { products: count * depth };
  await ask(LIMIT, "openLimit", work);
  return [{ library: LIMIT, variant: 0, times: [] }];
}

/** Runs ever larger batches until the JIT has had its time, and settles on a batch size. */
async function warmUp(entrant, { warmUpMs, batchMs }) {
  let end;
  entrant.count = 1;
  do {
    const { time } = await ask(entrant.library, "time", entrant.variant, entrant.count);
    end ??= performance.now() - time + warmUpMs;
    entrant.count = Math.min(entrant.count * 10, Math.ceil(batchMs / time));
  } while (performance.now() < end);
}

async function race(entrants, effort) {
  for (const entrant of entrants) await warmUp(entrant, effort);
  let running = entrants;
  let { rounds } = effort;
  for (let round = 0; round < rounds; round++) {
    for (const entrant of round % 2 ? running.toReversed() : running) {
      const { time, leaks } = await ask(entrant.library, "time", entrant.variant, entrant.count);
      entrant.times.push(time);
      entrant.leaks ||= leaks;
    }
    if (round !== 1) continue;
    const isPeer = ({ library }) => library !== OURS && library !== LIMIT;
    const bestOf = (some) => Math.min(...some.map(({ times }) => median(times)));
    const best = bestOf(entrants.filter(isPeer));
    const ours = bestOf(entrants.filter(({ library }) => library === OURS));
    if (ours < CLOSE * best && best < CLOSE * ours) rounds *= 3;
    running = entrants.filter((x) => !isPeer(x) || median(x.times) <= FAR_BEHIND * best);
  }
}

/** `startWorker()` gives a function that asks the new worker something. */
export async function loadLibraries(names, threads, startWorker) {
  isThreaded = threads > 1;
  for (const library of [...names, LIMIT]) {
    const send = startWorker();
    workers.set(library, async (message) => {
      const answer = await send(message);
      if ("error" in answer) throw new Error(answer.error);
      return answer.value;
    });
    await ask(library, "load", library, threads);
  }
}

/** By library: `times` in milliseconds per call, why it is `absent`, and those that `leak`. */
export async function measureCase(family, index, effort) {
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
    entrants.push(...(await enterLimit(testCase, ours.result)));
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
}
