// Lets a handler see every op before it runs.
import { withRecording } from "./compile.js";
import { describe, requireSyncFunction, requireSyncResult } from "./guard.js";

/** A `tl` function, such as `tl.add`. */
export type Op = (...args: unknown[]) => unknown;

/** Gives an op's result, or `NotImplemented`. */
export type ModeHandler = (op: Op, args: unknown[]) => unknown;

/** What a mode's handler returns to let the op run as if that mode were absent. */
export const NotImplemented: unique symbol = Symbol("NotImplemented");

interface Mode {
  readonly handler: ModeHandler;
  readonly outer: Mode | null;
}

/** @internal The innermost mode. */
export let activeMode: Mode | null = null;

/** @internal Hands a call to the innermost mode, which is off the stack meanwhile. */
export function dispatch(mode: Mode, op: Op, args: unknown[]): unknown {
  const { handler, outer } = mode;
  activeMode = outer;
  try {
    const result = handler(op, [...args]);
    return result === NotImplemented ? op(...args) : result;
  } finally {
    activeMode = mode;
  }
}

/**
 * Sends every op that `fn` calls to `handler` first, with a method's receiver among the arguments.
 * Calling `op(...args)` in the handler reaches the next mode out, and at last the op itself.
 *
 * @example
 * tl.withMode((op, args) => (console.log(op.name), op(...args)), () => x.add(1));
 */
export function withMode<T>(handler: ModeHandler, fn: () => T): T {
  if (typeof handler !== "function") {
    throw new TypeError(`withMode: the handler must be a function, got ${describe(handler)}`);
  }
  requireSyncFunction("withMode", fn);
  const outer = activeMode;
  activeMode = { handler, outer };
  try {
    return requireSyncResult("withMode", withRecording(false, fn));
  } finally {
    activeMode = outer;
  }
}
