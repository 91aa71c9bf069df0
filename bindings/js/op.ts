// Makes `tl` functions and their methods.
import { call, callShort } from "./call.js";
import { isTensor, Tensor } from "./tensor.js";

/** The generated declarations give each op its precise type. */
export type Untyped = (...args: never[]) => unknown;

type Implementation = (args: unknown[]) => unknown;

/** Where a method's receiver goes among the function's arguments. */
export const NO_METHOD = -1;

function named<F>(name: string, fn: F): F {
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
  if (receiver === 0) {
    defineMethod(name, function (...args) {
      return run([this, ...args]);
    });
  } else if (receiver !== NO_METHOD) {
    defineMethod(name, function (...args) {
      return run([...args.slice(0, receiver), this, ...args.slice(receiver)]);
    });
  }
  return named(name, (...args: unknown[]) => run(args));
}

/** An op that is the C++ function with this index. */
export function nativeOp(name: string, receiver: number, index: number): Untyped {
  return defineOp(name, receiver, (args) => call(name, index, args));
}

/** As `nativeOp`, for row `op` of the op table, whose commonest calls take a shorter way. */
export function binaryOp(name: string, index: number, op: number): Untyped {
  const isShort = (other: unknown) => typeof other === "number" || isTensor(other);
  defineMethod(name, function (...args: unknown[]) {
    const other = args[0];
    if (args.length === 1 && isShort(other) && isTensor(this)) {
      return callShort(name, op, this, other);
    }
    return call(name, index, [this, ...args]);
  });
  return defineOp(name, NO_METHOD, (args) => {
    const input = args[0];
    const other = args[1];
    if (args.length === 2 && isShort(other) && isTensor(input)) {
      return callShort(name, op, input, other);
    }
    return call(name, index, args);
  });
}

/** As `binaryOp`, for a unary row. */
export function unaryOp(name: string, index: number, op: number): Untyped {
  defineMethod(name, function (...args: unknown[]) {
    if (args.length === 0 && isTensor(this)) return callShort(name, op, this, 0);
    return call(name, index, [this, ...args]);
  });
  return defineOp(name, NO_METHOD, (args) => {
    const input = args[0];
    if (args.length === 1 && isTensor(input)) return callShort(name, op, input, 0);
    return call(name, index, args);
  });
}
