// How many threads large ops use.
import { isMemoryShared } from "../binary.js";
import { core } from "../core.js";
import { describe } from "../guard.js";
import { countCores, startsAtOnce, startWorker } from "./worker.js";

/** Beyond this, memory bandwidth leaves little to gain, and each worker costs memory. */
const MOST_BY_DEFAULT = 8;
const MOST_THREADS = 64;

interface PoolWorker {
  /** Whether it counts as a thread in use. */
  serves: boolean;
  settled: Promise<void>;
}

const workers: PoolWorker[] = [];
/** Allocated early, since one that came to lie between large tensors would split the heap. */
const spareStacks: number[] = [];
let wantedWorkers = isMemoryShared ? Math.min(countCores(), MOST_BY_DEFAULT) - 1 : 0;

function updatePool(): void {
  core._use_workers(getNumThreads() > 1 ? wantedWorkers : 0);
}

function launchWorkers(): void {
  while (workers.length < wantedWorkers) {
    const stack = spareStacks.pop() ?? core._allocate_stack();
    const started = stack === 0 ? Promise.resolve(false) : startWorker(workers.length, stack);
    const worker: PoolWorker = {
      serves: startsAtOnce,
      settled: started.then((serves) => {
        worker.serves = serves;
        updatePool();
      }),
    };
    workers.push(worker);
  }
}

/** The number of threads that large ops use, the calling one included. */
export function getNumThreads(): number {
  const idle = workers.slice(0, wantedWorkers).filter(({ serves }) => !serves);
  return 1 + wantedWorkers - idle.length;
}

/**
 * Sets how many threads large ops use, up to 64. Resolves, once the workers are ready, with the
 * number in use, which is 1 where memory cannot be shared or workers cannot start.
 */
export async function setNumThreads(count: number): Promise<number> {
  if (typeof count !== "number") {
    throw new TypeError(`setNumThreads: expected a number, got ${describe(count)}`);
  }
  if (!Number.isInteger(count) || count < 1) {
    throw new RangeError(`setNumThreads: expected a whole number of at least 1, got ${count}`);
  }
  if (!isMemoryShared) return 1;
  wantedWorkers = Math.min(count, MOST_THREADS) - 1;
  launchWorkers();
  updatePool();
  // Workers do not keep Node alive, so a timer does while the caller waits for them.
  const keepAlive = setInterval(() => {}, 1000);
  await Promise.all(workers.slice(0, wantedWorkers).map(({ settled }) => settled));
  clearInterval(keepAlive);
  return getNumThreads();
}

export function enableThreads(): void {
  while (spareStacks.length < wantedWorkers) spareStacks.push(core._allocate_stack());
  core.launchWorkers = launchWorkers;
  if (startsAtOnce) core._launch_on_demand();
  else launchWorkers();
  updatePool();
}
