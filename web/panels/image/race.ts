// Times both versions of the edit, each from an ImageData to a new ImageData.
import * as tl from "tensorlane";
import { pause } from "../../shared/dom";
import { editWithTensors } from "./edit";
import { editWithLoops } from "./plain";
import type { Settings } from "./settings";

const WARM_UP_ROUNDS = 2;
const TIMED_ROUNDS = 5;
/** Long enough for a slider that is being dragged to move again. */
const SETTLE_MILLISECONDS = 200;

export interface RaceResult {
  /** Median milliseconds. */
  tensors: number;
  loops: number;
  /** How many the library used. */
  threads: number;
  /** The largest difference between the two results, in levels of 255. */
  difference: number;
}

function largestDifference(a: ImageData, b: ImageData): number {
  const levels = (image: ImageData) => tl.fromImageData(image).to(tl.int16);
  return tl.scope(() => Number(levels(a).sub(levels(b)).abs().amax().item()));
}

const median = (times: number[]) => times.toSorted((a, b) => a - b)[times.length >> 1] ?? 0;

/** Gives null once `signal` is aborted. The two take turns, so that other load slows both alike. */
export async function race(
  image: ImageData,
  settings: Settings,
  signal: AbortSignal,
): Promise<RaceResult | null> {
  const tensors = { edit: editWithTensors, times: [] as number[], result: image };
  const loops = { edit: editWithLoops, times: [] as number[], result: image };
  await pause(SETTLE_MILLISECONDS);
  for (let round = -WARM_UP_ROUNDS; round < TIMED_ROUNDS; round++) {
    for (const runner of [tensors, loops]) {
      await pause();
      if (signal.aborted) return null;
      const began = performance.now();
      runner.result = runner.edit(image, settings);
      if (round >= 0) runner.times.push(performance.now() - began);
    }
  }
  return {
    tensors: median(tensors.times),
    loops: median(loops.times),
    threads: tl.getNumThreads(),
    difference: largestDifference(tensors.result, loops.result),
  };
}
