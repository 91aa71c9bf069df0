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

/** A call that a mode or a trace must see cannot take the short way. */
const isUnwatched = () => activeMode === null && labels === null;

const isShortOperand = (other: unknown) => typeof other === "number" || isTensor(other);

/** An op that is the C++ function with this index, and perhaps a row of the op table. */
export function nativeOp(
  name: string,
  receiver: number,
  index: number,
  row = -1,
  arity = 0,
): Untyped {
  const short = { name, index, row, arity, inPlace: name.endsWith("_") };
  /** The arguments after the first start at `args[next]`. */
  function tryShort(input: unknown, args: unknown[], next: number): unknown {
    let count = 1 + args.length - next;
    while (count > 1 && args[next + count - 2] === undefined) count--;
    if (count > 3 || !isTensor(input) || !isUnwatched()) return undefined;
    const second = count > 1 ? args[next] : 0;
    const third = count > 2 ? args[next + 1] : 0;
    const isShort = isShortOperand(second) && isShortOperand(third);
    return isShort ? callShort(short, count, input, second, third) : undefined;
  }

  const op = defineOp(name, receiver, (args) => {
    const result = tryShort(args[0], args, 1);
    return result === undefined ? call(name, index, args) : result;
  }) as Op;
  if (receiver === 0) {
    defineMethod(name, function (...args: unknown[]) {
      const result = tryShort(this, args, 0);
      return result === undefined ? op(this, ...args) : result;
    });
  }
  return op;
}
