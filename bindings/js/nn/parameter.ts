// Parameters, and the rule for when one keeps its identity through a conversion.
import { describe } from "../guard.js";
import { keep, runScoped } from "../memory/scope.js";
import { requireTensor } from "../read.js";
import { handleOf, MAKER, Tensor } from "../tensor.js";

/** A tensor that registers itself with the module whose field holds it. No scope frees it. */
export class Parameter extends Tensor {
  /** It shares the memory of `data`, unless that is weak and has to be made strong. */
  constructor(data: Tensor) {
    requireTensor("Parameter", data);
    super(handleOf(runScoped("Parameter", () => keep(data.to(data.dtype).get("...")))), MAKER);
  }
}

let swapsAlways = false;

/** Makes parameters keep their identity even when `Module.to` moves them to another device. */
export function setSwapModuleParamsOnConversion(enabled: boolean): void {
  if (typeof enabled !== "boolean") {
    throw new TypeError(
      `setSwapModuleParamsOnConversion: expected a boolean, got ${describe(enabled)}`,
    );
  }
  swapsAlways = enabled;
}

/** The flag that `setSwapModuleParamsOnConversion` sets. It starts as false. */
export function getSwapModuleParamsOnConversion(): boolean {
  return swapsAlways;
}

/** Whether one tensor can take over the other's contents: both are on cpu, or both on meta. */
export function hasCompatibleShallowCopyType(input: Tensor, other: Tensor): boolean {
  requireTensor("hasCompatibleShallowCopyType", input);
  requireTensor("hasCompatibleShallowCopyType", other);
  return input.device === other.device;
}
