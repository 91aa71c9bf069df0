// Decides when to evict: as results pile up, before the heap outgrows 512 MiB, and when it is full.
import { core } from "../core.js";
import { dropSpares } from "./natives.js";
import { largeStorages, MIB, returning, smallStorages, views } from "./residency.js";

const HEAP_LIMIT = 2 ** 32;
/** Only live tensors may take the heap past this size. */
const SOFT_LIMIT = 512 * MIB;
/** The heap grows by up to 16 MiB more than is asked for, and small blocks come unannounced. */
const GROWTH_LIMIT = SOFT_LIMIT - 24 * MIB;
/** Tensors of this total, all in use at once, show that the program needs a larger heap. */
const WORKING_SET_BYTES = (3 / 4) * SOFT_LIMIT;
/** From this size on, a block is worth clearing the small ones that split the free space. */
const HUGE_BYTES = 32 * MIB;
/** Each round of eviction scans a pool, so it frees at least this much. */
const BATCH_BYTES = 16 * MIB;

/** Keeps the small pools within bounds. The large one is trimmed as C++ allocates. */
export function trim(): void {
  if (smallStorages.isFull) smallStorages.makeRoom(0);
  if (views.isFull) views.makeRoom(0);
}

function clearSmallBlocks(): boolean {
  return smallStorages.evictAtLeast(Infinity) + views.evictAtLeast(Infinity) > 0 || dropSpares();
}

function avoidGrowth(bytes: number, heapEnd: number): boolean {
  if (core.HEAPU8.length > SOFT_LIMIT || bytes > SOFT_LIMIT) return false;
  // An operand cannot move during its op, so it must lie low enough for a result to fit above it.
  if (heapEnd + 2 * bytes <= GROWTH_LIMIT) return false;
  const batch = Math.max(bytes, BATCH_BYTES);
  if (largeStorages.evictFresh(batch) > 0) return true;
  const isHuge = bytes >= HUGE_BYTES;
  if (isHuge && clearSmallBlocks()) return true;
  if (heapEnd + bytes <= GROWTH_LIMIT) return false;
  // What came back may since have been dropped, and a huge new result may well replace it.
  const replacesThem = isHuge && returning === null;
  if (!replacesThem && largeStorages.provenCost(returning) >= WORKING_SET_BYTES) return false;
  return largeStorages.evictUntested(batch) > 0;
}

function recover(bytes: number): boolean {
  if (largeStorages.pinnedCost() + bytes >= HEAP_LIMIT) return false;
  return largeStorages.evictAtLeast(Math.max(bytes, BATCH_BYTES)) > 0 || clearSmallBlocks();
}

/** If the engine has no room for a copy, nothing is lost, and C++ reports the size if it matters. */
function attempt(evict: () => unknown): boolean {
  try {
    return evict() === true;
  } catch (error) {
    if (error instanceof RangeError) return false;
    throw error;
  }
}

core.pressure = {
  beforeAllocation: (bytes) => attempt(() => largeStorages.makeRoom(bytes)),
  beforeGrowth: (bytes, heapEnd) => attempt(() => avoidGrowth(bytes, heapEnd)),
  afterFailure: (bytes) => attempt(() => recover(bytes)),
};
