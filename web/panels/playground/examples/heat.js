import * as tl from "tensorlane";

const RATE = 0.2; // Stable up to 0.25.

// A cold plate with two hot patches. Its edges stay at 0.
const plate = tl.zeros([128, 192]);
plate.set(["24:56", "30:80"], 100);
plate.set(["64:110", "116:150"], 80);
const start = plate.clone();

// Slices are views, so these five follow the plate as it changes.
const inner = plate.get("1:-1", "1:-1");
const up = plate.get(":-2", "1:-1");
const down = plate.get("2:", "1:-1");
const left = plate.get("1:-1", ":-2");
const right = plate.get("1:-1", "2:");

// compile fuses the arithmetic. The write overlaps what it reads, and
// acts as if that had been copied first.
const step = tl.compile(() => {
  const laplacian = up.add(down).add(left).add(right).sub(inner.mul(4));
  inner.add_(laplacian.mul(RATE));
});

for (let i = 0; i < 1000; i++) step();

console.log("Before and after 1,000 steps", tl.stack([start, plate]));
console.log("Hottest point:", plate.amax().item().toFixed(2));
const share = plate.sum().div(start.sum()).item();
console.log(`Heat left: ${(100 * share).toFixed(1)}%`);
