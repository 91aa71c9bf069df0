// Finds the parameters and buffers of a module, and gives them other contents.
import { evictEarly } from "../memory/residency.js";
import { runScoped } from "../memory/scope.js";
import { handleOf, swapContents, type Tensor } from "../tensor.js";
import type { Module } from "./module.js";
import {
  getSwapModuleParamsOnConversion,
  hasCompatibleShallowCopyType,
  Parameter,
} from "./parameter.js";

/** A field that holds a parameter or a buffer. Tied members hold the same tensor. */
export interface Member {
  readonly module: Module;
  readonly field: string;
  /** Its dotted name from the root. */
  readonly key: string;
  readonly tensor: Tensor;
  readonly role: "parameter" | "buffer" | "transient buffer";
}

function keepsIdentity(old: Tensor, converted: Tensor): boolean {
  return (
    old instanceof Parameter &&
    (getSwapModuleParamsOnConversion() || hasCompatibleShallowCopyType(old, converted))
  );
}

/**
 * Replaces each distinct tensor with what `convert` makes of it. Everything that can fail happens
 * before the first change.
 */
export function convertMembers(
  name: string,
  members: readonly Member[],
  convert: (tensor: Tensor) => Tensor,
): void {
  runScoped(name, () => {
    const swapped = new Map<Tensor, Tensor>();
    const replaced = new Map<Tensor, Tensor>();
    for (const old of new Set(members.map(({ tensor }) => tensor))) {
      const converted = convert(old);
      if (converted !== old)
        (keepsIdentity(old, converted) ? swapped : replaced).set(old, converted);
    }
    for (const [old, converted] of replaced) {
      if (old instanceof Parameter) replaced.set(old, new Parameter(converted));
      // Another module may still hold the old tensor, so it must stay valid.
      evictEarly(handleOf(old));
    }

    // After the swap, this scope holds the old contents, and frees them.
    for (const [old, converted] of swapped) swapContents(old, converted);
    for (const { module, field, tensor } of members) {
      if (replaced.has(tensor)) Reflect.set(module, field, replaced.get(tensor));
    }
  });
}
