// The seeds of random streams.
import { callInternal } from "./call.js";
import { describe } from "./guard.js";
import { keep, scope } from "./memory/scope.js";
import type { Tensor } from "./tensor.js";

const unpredictableSeed = (): bigint => crypto.getRandomValues(new BigUint64Array(1))[0];

/** A random stream of its own, for the `generator` option. Like a tensor, it needs no freeing. */
export class Generator {
  readonly #state: Tensor;

  /** Without a seed, the stream differs from run to run. */
  constructor(seed: number | bigint = unpredictableSeed()) {
    this.#state = scope(() => {
      const state = callInternal("allocate", "Generator", [2, "uint64", 2]) as Tensor;
      callInternal("seed", "Generator", [seed, state]);
      return keep(state);
    });
  }

  /** Starts the stream again, from this seed. */
  manualSeed(seed: number | bigint): this {
    callInternal("seed", "manualSeed", [seed, this.#state]);
    return this;
  }

  /** @internal What C++ gets for a `generator` option: the tensor that holds the state. */
  static stateOf(name: string, option: unknown): Tensor | undefined {
    if (option === undefined || option === null) return undefined;
    if (typeof option === "object" && #state in option) return option.#state;
    throw new TypeError(`${name}: generator must be a tl.Generator, got ${describe(option)}`);
  }
}

/** Starts the stream that random ops use by default again, from this seed. */
export function manualSeed(seed: number | bigint): void {
  callInternal("seed", "manualSeed", [seed]);
}

/** @internal Call it once, when the library is ready. */
export function seedUnpredictably(): void {
  manualSeed(unpredictableSeed());
}
