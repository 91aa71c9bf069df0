import { logged } from "./capture.js";
import "./example.js";
import * as tl from "tensorlane";

function allowsEval() {
  try {
    return new Function("return true")();
  } catch {
    return false;
  }
}

/** What the example printed, a large result, and the conditions under which they came about. */
export async function report(factor) {
  const threads = await tl.setNumThreads(2);
  const ramp = tl.arange(2 ** 20, { dtype: tl.float64 });
  return {
    printed: logged.join("\n"),
    total: ramp.mul(factor).sum().item(),
    threads,
    isolated: crossOriginIsolated,
    allowsEval: allowsEval(),
  };
}
