// Makes `tl` functions and their methods.
import { call, callShort } from "./call.js";
import { labels } from "./labels.js";
import { activeMode, dispatch, type Op } from "./modes.js";
import { isTensor, Tensor } from "./tensor.js";

/** The generated declarations give each op its precise type. */
export type Untyped = (...args: never[]) => unknown;

type Implementation = (args: unknown[]) => unknown;

/** Where a method's receiver goes among the function's arguments. */
export const NO_METHOD = -1;

export function named<F>(name: string, fn: F): F {
  return Object.defineProperty(fn, "name", { value: name });
}

export function defineMethod(
  name: string | symbol,
  method: (this: Tensor, ...args: never[]) => unknown,
): void {
  const value = named(String(name), method);
  Object.defineProperty(Tensor.prototype, name, { value, writable: true, configurable: true });
}

/** An op: the function that is returned and, unless `receiver` is `NO_METHOD`, a method. */
export function defineOp(name: string, receiver: number, run: Implementation): Untyped {
  const op: Op = named(name, (...args) =>
    activeMode === null ? run(args) : dispatch(activeMode, op, args),
  );
  if (receiver === 0) {
    defineMethod(name, function (...args) {
      return op(this, ...args);
    });
  } else if (receiver !== NO_METHOD) {
    defineMethod(name, function (...args) {
      return op(...args.slice(0, receiver), this, ...args.slice(receiver));
    });
  }
  return op;
}

/** An op that is the C++ function with this index. */
export function nativeOp(name: string, receiver: number, index: number): Untyped {
  return defineOp(name, receiver, (args) => call(name, index, args));
}

/** A call that a mode or a trace must see cannot take the short way. */
const isUnwatched = () => activeMode === null && labels === null;

const isShortOperand = (other: unknown) => typeof other === "number" || isTensor(other);

/** As `nativeOp`, for a row of the op table, whose commonest calls take a shorter way. */
export function tableOp(
  name: string,
  receiver: number,
  index: number,
  row: number,
  arity: number,
): Untyped {
  const short = { name, row, inPlace: name.endsWith("_") };
  /** The operands after the first start at `args[next]`. */
  function tryShort(input: unknown, args: unknown[], next: number): Tensor | null {
    if (args.length !== next + arity - 1 || !isTensor(input) || !isUnwatched()) return null;
    const second = arity > 1 ? args[next] : 0;
    const third = arity > 2 ? args[next + 1] : 0;
    const isShort = isShortOperand(second) && isShortOperand(third);
    return isShort ? callShort(short, input, second, third) : null;
  }

  const run = (args: unknown[]) => tryShort(args[0], args, 1) ?? call(name, index, args);
  const op = defineOp(name, receiver, run) as Op;
  if (receiver === 0) {
    defineMethod(name, function (...args: unknown[]) {
      return tryShort(this, args, 0) ?? op(this, ...args);
    });
  }
  return op;
}
