// Reads arguments that go by position in PyTorch's order, or by name in a trailing object.
import type { DeviceLike } from "../device.js";
import type { DTypeLike } from "../dtype.js";
import { checkOptions, describe, isPlainObject } from "../guard.js";
import { isTensor, type Tensor } from "../tensor.js";

/** Any number of `Keys` by position, and then the rest of `Options` by name. */
export type Arguments<Options, Keys> = Keys extends [infer Key extends keyof Options, ...infer Rest]
  ? ByName<Options> | [Options[Key], ...Arguments<Omit<Options, Key>, Rest>]
  : ByName<Options>;

type ByName<Options> = Partial<Options> extends Options ? [options?: Options] : [options: Options];

/** Checks one argument, and returns its value. `label` names the function and the argument. */
type Reader<T> = (value: unknown, label: string) => T;

type Values<Readers> = { [Key in keyof Readers]: Readers[Key] extends Reader<infer T> ? T : never };

/** The keys of `readers` are in positional order. */
export function readArguments<Readers extends Record<string, Reader<unknown>>>(
  name: string,
  args: readonly unknown[],
  readers: Readers,
): Values<Readers> {
  const keys = Object.keys(readers);
  const positional = args.slice(0, args.findLastIndex((value) => value !== undefined) + 1);
  const named = (isPlainObject(positional.at(-1)) ? positional.pop() : {}) as Values<Readers>;
  checkOptions(name, named, keys);
  if (positional.length > keys.length) {
    throw new TypeError(`${name}: too many arguments; expected (${keys.join(", ")})`);
  }
  const entries = keys.map((key, i) => {
    const label = `${name}: ${key}`;
    if (positional[i] === undefined) return [key, readers[key](named[key], label)];
    if (named[key] !== undefined) throw new TypeError(`${label} is given by position and by name`);
    return [key, readers[key](positional[i], label)];
  });
  return Object.fromEntries(entries);
}

/** A value of the wrong kind is a `TypeError`, and one that is not valid a `RangeError`. */
export function reader<T>(
  expected: string,
  isKind: (value: unknown) => boolean,
  isValid: (value: T) => boolean = () => true,
): Reader<T> {
  return (value, label) => {
    if (isKind(value) && isValid(value as T)) return value as T;
    const ErrorType = isKind(value) ? RangeError : TypeError;
    throw new ErrorType(`${label} must be ${expected}, got ${describe(value)}`);
  };
}

export function withDefault<T>(read: Reader<T>, fallback: T): Reader<T> {
  return (value, label) => (value === undefined ? fallback : read(value, label));
}

/** Null is Python's `None`, and also the default. */
export function nullable<T>(read: Reader<T>): Reader<T | null> {
  return (value, label) => (value == null ? null : read(value, label));
}

const isNumber = (value: unknown) => typeof value === "number";
const isString = (value: unknown) => typeof value === "string";

const wholeFrom = (least: number) =>
  reader<number>(
    `a whole number from ${least}`,
    isNumber,
    (value) => Number.isSafeInteger(value) && value >= least,
  );

export const size = wholeFrom(0);
export const positive = wholeFrom(1);
export const integer = reader<number>("a whole number", isNumber, Number.isSafeInteger);
export const magnitude = reader<number>("a number from 0", isNumber, (value) => value >= 0);
export const text = reader<string>("a string", isString);
export const tensor = reader<Tensor>("a tensor", isTensor);

const boolean = reader<boolean>("a boolean", (value) => typeof value === "boolean");
export const flag = (fallback: boolean) => withDefault(boolean, fallback);

/** The first choice is the default. */
export function oneOf<T extends string>(...choices: T[]): Reader<T> {
  const expected = `one of ${choices.map(describe).join(", ")}`;
  const read = reader<T>(expected, isString, (value) => choices.includes(value));
  return withDefault(read, choices[0]);
}

/** A single number stands for a list of one. */
export function listOf(read: Reader<number>): Reader<number[]> {
  return (value, label) =>
    Array.from(Array.isArray(value) ? value : [value], (item) => read(item, label));
}

/** A height and a width. A single number stands for both. */
export function pairOf(read: Reader<number>): Reader<number[]> {
  return (value, label) => {
    const list = listOf(read)(value, label);
    if (list.length === 1 || list.length === 2) return [list[0], list[list.length - 1]];
    throw new RangeError(`${label} must be one number or two, got ${list.length}`);
  };
}

/** Where a layer makes its parameters. */
export interface Placement {
  device?: DeviceLike | null;
  dtype?: DTypeLike | null;
}

/** The ops that make the parameters check these. */
export const placement = {
  device: (value: unknown) => (value ?? undefined) as DeviceLike | undefined,
  dtype: (value: unknown) => (value ?? undefined) as DTypeLike | undefined,
};
