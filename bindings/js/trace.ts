// Runs a function on tensors without data, to learn its result's type or its graph.
import { callInternal } from "./call.js";
import { type DType, type DTypeLike, KnownDType } from "./dtype.js";
import { describe, isPlainObject, requireSyncFunction, requireSyncResult } from "./guard.js";
import { Labels, labels, useLabels } from "./labels.js";
import { runScoped } from "./memory/scope.js";
import { isTensor, type Tensor } from "./tensor.js";

/** A number, a symbol that is equal wherever it appears, or null for an unknown size. */
export type Size = number | string | null;

/** What is known of a tensor without its data. */
export interface Spec {
  readonly dtype: DType;
  readonly shape: readonly Size[];
  readonly weakType: boolean;
}

/** One step of a traced function. */
export interface GraphNode {
  /** An op's name, or "input", "constant", "cast" or "alignRank". */
  readonly op: string;
  /** The indices of earlier nodes. */
  readonly inputs: readonly number[];
  readonly dtype: DType;
  readonly shape: readonly Size[];
  /** A scalar constant, as text. */
  readonly value?: string;
}

/** What `trace` returns. */
export interface Graph {
  readonly nodes: readonly GraphNode[];
  /** One line for each node. */
  toString(): string;
}

/** A value with a spec in the place of each tensor. */
export type Specs<T> = T extends Tensor
  ? Spec
  : T extends object
    ? { [Key in keyof T]: Specs<T[Key]> }
    : T;

const MAX_DEPTH = 32;

const isSize = (size: unknown) =>
  size === null || typeof size === "string" || typeof size === "number";

/** Describes a tensor, for `infer` and `trace`. */
export function spec(dtype: DTypeLike, shape: readonly Size[]): Spec {
  if (!Array.isArray(shape) || shape.length > 16 || !Array.from(shape).every(isSize)) {
    throw new TypeError(
      `spec: the shape must be an array of at most 16 numbers, names or nulls, got ${describe(shape)}`,
    );
  }
  const wrong = shape.find(
    (size) => typeof size === "number" && !(Number.isSafeInteger(size) && size >= 0),
  );
  if (wrong !== undefined)
    throw new RangeError(`spec: a size must be a whole number from 0, got ${wrong}`);
  const known = callInternal("dtype", "spec", [dtype]) as DType;
  return Object.freeze({ dtype: known, shape: Object.freeze([...shape]), weakType: false });
}

function isSpec(value: unknown): value is Spec {
  return isPlainObject(value) && value.dtype instanceof KnownDType && Array.isArray(value.shape);
}

/** Replaces the tensors and specs in a value, also inside arrays and plain objects. */
function mapLeaves(
  name: string,
  value: unknown,
  replace: (leaf: Spec) => unknown,
  depth = 0,
): unknown {
  if (isTensor(value) || isSpec(value)) return replace(value);
  if (depth === MAX_DEPTH)
    throw new RangeError(`${name}: values can be nested at most ${MAX_DEPTH} deep`);
  const inner = (item: unknown) => mapLeaves(name, item, replace, depth + 1);
  if (Array.isArray(value)) return value.map(inner);
  if (!isPlainObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inner(item)]));
}

function addInput(name: string, described: Spec): Tensor {
  const { dtype, shape } = spec(described.dtype, described.shape);
  const weak = described.weakType === true;
  const [label, tensor] = callInternal("addInput", name, [dtype, shape, weak]) as [number, Tensor];
  labels?.set(tensor, label);
  return tensor;
}

function run(
  name: string,
  fn: (...args: never[]) => unknown,
  specs: unknown[],
): { result: unknown; nodes: GraphNode[] } {
  requireSyncFunction(name, fn);
  callInternal("beginTrace", name, []);
  const outer = labels;
  useLabels(new Labels());
  let result: unknown;
  let nodes: GraphNode[];
  try {
    result = runScoped(name, () => {
      const inputs = mapLeaves(name, specs, (leaf) => addInput(name, leaf)) as never[];
      const outputs = requireSyncResult(name, fn(...inputs));
      return mapLeaves(name, outputs, ({ dtype, shape, weakType }) =>
        Object.freeze({ dtype, shape, weakType }),
      );
    });
  } finally {
    useLabels(outer);
    nodes = callInternal("endTrace", name, []) as GraphNode[];
  }
  return { result, nodes };
}

/**
 * The dtype and shape of what `fn` would return for tensors like these, without computing it.
 *
 * @example
 * tl.infer((x) => x.sum(1), tl.spec(tl.float32, ["N", 3])).shape; // ["N"]
 */
export function infer<Result>(
  fn: (...args: Tensor[]) => Result,
  ...specs: (Spec | Tensor)[]
): Specs<Result>;
export function infer<Result>(fn: (...args: never[]) => Result, ...specs: unknown[]): Specs<Result>;
export function infer<Result>(
  fn: (...args: never[]) => Result,
  ...specs: unknown[]
): Specs<Result> {
  return run("infer", fn, specs).result as Specs<Result>;
}

function formatNode({ op, inputs, dtype, shape, value }: GraphNode, index: number): string {
  const operands = value ?? inputs.map((input) => `%${input}`).join(", ");
  return `%${index}: ${dtype}[${shape.map((size) => size ?? "?").join(", ")}] = ${op}(${operands})`;
}

/** The typed graph of the ops that `fn` would run on tensors like these. */
export function trace(fn: (...args: Tensor[]) => unknown, ...specs: (Spec | Tensor)[]): Graph;
export function trace(fn: (...args: never[]) => unknown, ...specs: unknown[]): Graph;
export function trace(fn: (...args: never[]) => unknown, ...specs: unknown[]): Graph {
  const { nodes } = run("trace", fn, specs);
  return { nodes, toString: () => nodes.map(formatNode).join("\n") };
}
