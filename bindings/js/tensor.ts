import { callInternal, requireAlive } from "./call.js";
import type { ConversionMethods } from "./conversion.js";
import { cpu, type Device, meta } from "./device.js";
import { type DType, dtypes } from "./dtype.js";
import type { OpMethods } from "./generated/ops.js";
import { refuseIfBlocked } from "./guard.js";
import type { ImageMethods } from "./image.js";
import type { IndexMethods } from "./indexing.js";
import { DTYPE, type Layout, META, RANK, SHAPE, WEAK } from "./memory/natives.js";
import { dropNewestOwner, swapOwners } from "./memory/owners.js";
import { type Handle, layoutOf } from "./memory/residency.js";
import { activeMode } from "./modes.js";
import type { OrtMethods } from "./ort.js";
import type { ReadMethods } from "./read.js";

/** @internal */
export let handleOf: (tensor: Tensor) => Handle;
/** @internal */
export let isTensor: (value: unknown) => value is Tensor;
/** @internal Exchanges all that two live tensors hold, apart from their identities and owners. */
export let swapContents: (a: Tensor, b: Tensor) => void;

/** @internal Proves that the library is making the tensor. */
export const MAKER = Symbol("maker");

/** @internal */
export function wrap(handle: Handle): Tensor {
  return new Tensor(handle, MAKER);
}

/** C++ stores a symbol as a negative size. */
function isSymbolic(layout: Layout): boolean {
  return layout[META] !== 0 && layout.slice(SHAPE, SHAPE + layout[RANK]).some((size) => size < 0);
}

// biome-ignore lint/correctness/noUnusedVariables: merged declarations need the same parameters
export interface Tensor<Name extends string = string>
  extends OpMethods,
    ConversionMethods,
    IndexMethods,
    ReadMethods,
    ImageMethods,
    OrtMethods,
    Disposable {}

/**
 * An n-dimensional array. Make one with `tl.tensor`, `tl.zeros` and the like. It never has to be
 * freed, though `dispose`, `using` and `tl.scope` make loops faster. `Name` is the name of its
 * dtype, where the compiler can know it.
 */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: op.ts adds the methods to the prototype
export class Tensor<Name extends string = string> {
  #handle: Handle;
  #shape: readonly number[] | undefined;

  static {
    handleOf = (tensor) => tensor.#handle;
    isTensor = (value): value is Tensor => {
      // `#handle in value` says the same, but V8 does not optimize it.
      try {
        return value instanceof Tensor && value.#handle !== null;
      } catch {
        return false;
      }
    };
    swapContents = (a, b) => {
      swapOwners(a.#handle, b.#handle);
      [a.#handle, b.#handle] = [b.#handle, a.#handle];
      [a.#shape, b.#shape] = [b.#shape, a.#shape];
    };
  }

  /** @internal */
  constructor(handle: Handle, maker: symbol) {
    if (maker !== MAKER) {
      throw new TypeError("Tensor: make tensors with tl.tensor(data), not with new");
    }
    this.#handle = handle;
  }

  #layout(property: string): Layout {
    return layoutOf(requireAlive(property, this.#handle));
  }

  #knownLayout(property: string): Layout {
    const layout = this.#layout(property);
    if (!isSymbolic(layout)) return layout;
    throw new RangeError(`${property}: the shape [${this.shape.join(", ")}] has a symbolic dim`);
  }

  /** The size of each dim. Inside `infer` and `trace`, a size may be a name or null. */
  get shape(): readonly number[] {
    const layout = this.#layout("shape");
    if (this.#shape === undefined) {
      const sizes = layout.slice(SHAPE, SHAPE + layout[RANK]);
      this.#shape = Object.freeze(
        isSymbolic(layout) ? (callInternal("shape", "shape", [this]) as number[]) : sizes,
      );
    }
    return this.#shape;
  }

  /** How many elements apart neighbours are along each dim. */
  get strides(): readonly number[] {
    const layout = this.#knownLayout("strides");
    return Object.freeze(layout.slice(SHAPE + layout[RANK]));
  }

  /** The type of the elements. */
  get dtype(): DType<Name> {
    return dtypes[this.#layout("dtype")[DTYPE]] as DType<Name>;
  }

  /** Where the tensor lives: cpu, or meta if it has no data. */
  get device(): Device {
    return this.#layout("device")[META] ? meta : cpu;
  }

  /** Whether the dtype yields to that of a strong operand of the same or a higher kind. */
  get weakType(): boolean {
    return this.#layout("weakType")[WEAK] !== 0;
  }

  /** The number of dims. */
  get ndim(): number {
    return this.#layout("ndim")[RANK];
  }

  /** The number of elements. */
  get numel(): number {
    const layout = this.#knownLayout("numel");
    let count = 1;
    for (let dim = 0; dim < layout[RANK]; dim++) count *= layout[SHAPE + dim];
    return count;
  }

  /** The size of the elements in bytes. */
  get nbytes(): number {
    return this.numel * this.dtype.itemsize;
  }

  /** A view with the dims in reverse order. */
  get T(): Tensor<Name> {
    if (activeMode !== null) return this.permute([...this.shape.keys()].reverse());
    return callInternal("T", "T", [this]) as Tensor<Name>;
  }

  /** A view with the last two dims exchanged. */
  get mT(): Tensor<Name> {
    if (activeMode !== null && this.ndim >= 2) return this.transpose(-2, -1);
    return callInternal("mT", "mT", [this]) as Tensor<Name>;
  }

  /** Releases one owner. After the last, the tensor is freed and any other use throws. */
  dispose(): void {
    refuseIfBlocked("dispose");
    dropNewestOwner(this.#handle);
  }

  /** Also keeps reactive frameworks from wrapping a tensor in a proxy. */
  get [Symbol.toStringTag](): string {
    return "Tensor";
  }
}

// Where `using` is compiled for an engine that lacks it, the registered symbol stands in.
Object.defineProperty(Tensor.prototype, Symbol.dispose ?? Symbol.for("Symbol.dispose"), {
  value: Tensor.prototype.dispose,
});
