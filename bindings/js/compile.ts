// Records the ops of a call, so that C++ can fuse them.
import { enter } from "./call.js";
import { _record, core } from "./core.js";
import { requireSyncFunction } from "./guard.js";
import { noteComputed, oldestPending } from "./memory/residency.js";
import { runScoped } from "./memory/scope.js";
import { activeMode } from "./modes.js";
import { throwReply } from "./wire.js";

/** @internal */
export let isRecording = false;

core.computed = (place) => noteComputed(place);

function setRecording(enabled: boolean): void {
  isRecording = enabled;
  _record(enabled ? 1 : 0);
}

/** @internal */
export function withRecording<T>(enabled: boolean, fn: () => T): T {
  const before = isRecording;
  setRecording(enabled);
  try {
    return fn();
  } finally {
    setRecording(before);
  }
}

/** Computes the recorded tensors that have outlived their scope, in the order of their making. */
function computeSurvivors(): void {
  for (let native = oldestPending(); native !== null; native = oldestPending()) {
    enter("compile");
    if (core._compute(native.pointer) < 0) throwReply("compile");
  }
}

/**
 * A function that gives what `tl.scope(() => fn(...args))` gives, but runs chains of elementwise
 * ops, casts, views and a closing reduction in one pass. `fn` runs on every call, so nothing in it
 * can go stale.
 *
 * @example
 * const distances = tl.compile((rows, query) => rows.sub(query).square().sum(1));
 */
export function compile<This, Args extends unknown[], Result>(
  fn: (this: This, ...args: Args) => Result,
): (this: This, ...args: Args) => Result {
  requireSyncFunction("compile", fn);
  return function (...args) {
    const run = () => fn.apply(this, args);
    if (isRecording || activeMode !== null) return runScoped("compile", run);
    setRecording(true);
    try {
      return runScoped("compile", run);
    } finally {
      setRecording(false);
      computeSurvivors();
    }
  };
}
