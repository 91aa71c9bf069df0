// What the built-in layers share.
import { callInternal } from "../call.js";
import type { DType } from "../dtype.js";
import { full, rand, randn } from "../generated/ops.js";
import { runScoped } from "../memory/scope.js";
import { Complex, TypedFloat } from "../scalar.js";
import type { Tensor } from "../tensor.js";
import type { Placement } from "./arguments.js";
import type { Module } from "./module.js";
import { Parameter } from "./parameter.js";

/** Runs `make`, and reports what an op or an inner layer refuses under the name of the layer. */
export function onBehalfOf<T>(layer: string, make: () => T): T {
  try {
    return make();
  } catch (cause) {
    const type = [TypeError, RangeError, Error].find((type) => cause?.constructor === type);
    const reason = type && /^\w+: (.*)/s.exec((cause as Error).message)?.[1];
    throw type && reason ? new type(`${layer}: ${reason}`) : cause;
  }
}

/** Makes the members of the layer `name`, with one dtype and on one device. */
export class Initializer {
  readonly #name: string;
  readonly #dtype: DType;
  readonly #device: Placement["device"];

  constructor(name: string, { dtype, device }: Placement) {
    this.#name = name;
    this.#dtype =
      dtype == null ? new TypedFloat(0).dtype : (callInternal("dtype", name, [dtype]) as DType);
    this.#device = device;
    if (!this.#dtype.is("inexact")) {
      throw new TypeError(`${name}: expected a float or complex dtype, got ${this.#dtype}`);
    }
  }

  buffer(shape: number[], value: number, dtype = this.#dtype): Tensor {
    return onBehalfOf(this.#name, () => full(shape, value, { dtype, device: this.#device }));
  }

  constant(shape: number[], value: number): Parameter {
    return this.#parameter(() => this.buffer(shape, value));
  }

  /** Uniform within ±`bound`, which is taken as 0 where a size of 0 has made it infinite. */
  uniform(shape: number[], bound: number): Parameter {
    const half = this.#dtype.is("complex") ? new Complex(0.5, 0.5) : 0.5;
    const width = Number.isFinite(bound) ? 2 * bound : 0;
    return this.#parameter(() => rand(shape, this.#drawOptions()).sub_(half).mul_(width));
  }

  normal(shape: number[], deviation: number): Parameter {
    return this.#parameter(() => randn(shape, this.#drawOptions()).mul_(deviation));
  }

  /** Narrow floats are drawn as float32, so that they are rounded only once. */
  #drawOptions() {
    const dtype = this.#dtype.itemsize < 4 ? "float32" : this.#dtype;
    return { dtype, device: this.#device };
  }

  #parameter(make: () => Tensor): Parameter {
    const converted = () => new Parameter(make().to(this.#dtype));
    return onBehalfOf(this.#name, () => runScoped(this.#name, converted));
  }
}

/** The `forward` functions that keep no tensor for later, so that a scope around them is safe. */
export const statelessForwards = new WeakSet<Module["forward"]>();

/**
 * Completes a built-in layer. Fields that are part of PyTorch's keys have to be in snake_case, and
 * each of `keyFields` also gets its name in camelCase.
 */
export function finishLayer({ prototype }: { prototype: Module }, ...keyFields: string[]): void {
  statelessForwards.add(prototype.forward);
  for (const field of keyFields) {
    const alias = field.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
    Object.defineProperty(prototype, alias, {
      get() {
        return this[field];
      },
      set(value) {
        this[field] = value;
      },
    });
  }
}
