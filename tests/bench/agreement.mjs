// Decides whose results count.

const tolerances = { bfloat16: 2e-2, float16: 2e-3, float32: 1e-4, float64: 1e-12 };

/** How two results differ, or undefined if they agree. The tolerance is relative above 1. */
function difference(expected, actual, tolerance) {
  if (String(expected.shape) !== String(actual.shape)) {
    return `shape [${actual.shape}], not [${expected.shape}]`;
  }
  if (expected.values.length !== actual.values.length) {
    return `${actual.values.length} values, not ${expected.values.length}`;
  }
  for (let i = 0; i < expected.values.length; i++) {
    const want = Number(expected.values[i]);
    const got = Number(actual.values[i]);
    const close = Math.abs(got - want) / Math.max(1, Math.abs(want)) <= tolerance;
    if (!close && !Object.is(got, want)) return `element ${i} is ${got}, not ${want}`;
  }
  return undefined;
}

/**
 * Maps each peer entrant whose result is not ours to the difference. Throws if ours is the odd one
 * out: no peer agrees with it, or more libraries share some other result.
 */
export function findDissenters(ours, peers, tolerance = tolerances[ours.result.dtype] ?? 0) {
  const dissenters = new Map();
  for (const peer of peers) {
    const found = difference(ours.result, peer.result, tolerance);
    if (found) dissenters.set(peer, found);
  }
  const countLibraries = (entrants) => new Set(entrants.map(({ library }) => library)).size;
  const support = countLibraries([ours, ...peers.filter((peer) => !dissenters.has(peer))]);
  for (const [peer, found] of dissenters) {
    const allies = [...dissenters.keys()].filter(
      (other) => !difference(peer.result, other.result, tolerance),
    );
    if (support === 1 || countLibraries(allies) > support) {
      throw new Error(`tensorlane is the odd one out: in ${peer.library}, ${found}`);
    }
  }
  return dissenters;
}
