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
  const enterOp = (args: unknown[]) =>
    activeMode === null ? run(args) : dispatch(activeMode, op, args);
  const op: Op = named(name, (...args) => enterOp(args));
  if (receiver === 0) {
    defineMethod(name, function (...args) {
      return enterOp([this, ...args]);
    });
  } else if (receiver !== NO_METHOD) {
    defineMethod(name, function (...args) {
      return enterOp([...args.slice(0, receiver), this, ...args.slice(receiver)]);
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

/** As `nativeOp`, for row `row` of the op table, whose commonest calls take a shorter way. */
export function binaryOp(name: string, index: number, row: number): Untyped {
  const short = { name, row, inPlace: name.endsWith("_") };
  const op = defineOp(name, NO_METHOD, (args) => {
    const input = args[0];
    const other = args[1];
    if (args.length === 2 && isShortOperand(other) && isTensor(input) && isUnwatched()) {
      return callShort(short, input, other) ?? call(name, index, args);
    }
    return call(name, index, args);
  });
  defineMethod(name, function (...args: unknown[]) {
    const other = args[0];
    if (args.length === 1 && isShortOperand(other) && isTensor(this) && isUnwatched()) {
      return callShort(short, this, other) ?? call(name, index, [this, other]);
    }
    return (op as Op)(this, ...args);
  });
  return op;
}

/** As `binaryOp`, for a unary row. */
export function unaryOp(name: string, index: number, row: number): Untyped {
  const short = { name, row, inPlace: name.endsWith("_") };
  const op = defineOp(name, NO_METHOD, (args) => {
    const input = args[0];
    if (args.length === 1 && isTensor(input) && isUnwatched())
      return callShort(short, input, 0) ?? call(name, index, args);
    return call(name, index, args);
  });
  defineMethod(name, function (...args: unknown[]) {
    if (args.length === 0 && isTensor(this) && isUnwatched())
      return callShort(short, this, 0) ?? call(name, index, [this]);
    return (op as Op)(this, ...args);
  });
  return op;
}
