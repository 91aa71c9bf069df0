// Which node of the trace under way each tensor stands for. ../tracing.cc is the other side.
import type { Tensor } from "./tensor.js";

export class Labels {
  readonly #labels = new WeakMap<Tensor, number>();
  #constants = 0;

  /** A tensor that no traced op has made gets a negative label. */
  of(tensor: Tensor): number {
    if (!this.#labels.has(tensor)) this.#labels.set(tensor, -++this.#constants);
    return this.#labels.get(tensor) as number;
  }

  set(tensor: Tensor, label: number): void {
    this.#labels.set(tensor, label);
  }
}

/** Null outside a trace. */
export let labels: Labels | null = null;

export function useLabels(next: Labels | null): void {
  labels = next;
}
