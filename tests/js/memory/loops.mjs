// Synchronous loops that never dispose. The tests run them shortened, and the benchmark in full.

function adds(length) {
  return (tl, count) => {
    const [a, b] = [tl.full([length], 1.5), tl.full([length], 2.5)];
    const early = a.add(b);
    const alias = early.get("1:");
    let last;
    for (let i = 0; i < count; i++) last = a.add(b);
    alias.add_(1);
    return [last.get(-1).item(), ...early.get(":2").toArray()];
  };
}

function rowViews(tl, count) {
  const matrix = tl.full([1000, 1000], 4);
  const early = matrix.get(1);
  let last;
  for (let i = 0; i < count; i++) last = matrix.get(i % 1000);
  early.add_(1);
  return [last.get(0).item(), ...matrix.get(":2", 0).toArray()];
}

const bare = {
  "large adds": { count: 20_000, run: adds(1_000_000) },
  "small adds": { count: 20_000_000, run: adds(16) },
  "row views": { count: 20_000_000, run: rowViews },
};

export const loops = { ...bare };
for (const [name, { count, run }] of Object.entries(bare)) {
  loops[`${name} in a scope`] = { count, run: (tl, count) => tl.scope(() => run(tl, count)) };
}

/** Runs a share of a loop, and throws unless the tensors that lived through it are intact. */
export function runLoop(tl, name, share) {
  const { count, run } = loops[name];
  const values = String(run(tl, Math.round(count * share)));
  if (values !== "4,4,5") throw new Error(`${name}: expected 4,4,5 at the end, got ${values}`);
}
