// Dense layers, lookups and activations.
import { nn_functional as F, flatten, gelu, relu, relu_ } from "../generated/ops.js";
import type { Tensor } from "../tensor.js";
import {
  type Arguments,
  flag,
  integer,
  magnitude,
  nullable,
  oneOf,
  type Placement,
  placement,
  readArguments,
  size,
  withDefault,
} from "./arguments.js";
import { finishLayer, Initializer } from "./layer.js";
import { Module } from "./module.js";
import type { Parameter } from "./parameter.js";

interface LinearOptions extends Placement {
  inFeatures: number;
  outFeatures: number;
  bias?: boolean;
}

/** Computes `input @ weight.T + bias`. */
export class Linear extends Module {
  readonly inFeatures: number;
  readonly outFeatures: number;
  weight: Parameter;
  bias: Parameter | null;

  constructor(
    ...args: Arguments<LinearOptions, ["inFeatures", "outFeatures", "bias", "device", "dtype"]>
  ) {
    super();
    const readers = { inFeatures: size, outFeatures: size, bias: flag(true), ...placement };
    const { inFeatures, outFeatures, bias, ...place } = readArguments("Linear", args, readers);
    const make = new Initializer("Linear", place);
    const bound = 1 / Math.sqrt(inFeatures);
    this.inFeatures = inFeatures;
    this.outFeatures = outFeatures;
    this.weight = make.uniform([outFeatures, inFeatures], bound);
    this.bias = bias ? make.uniform([outFeatures], bound) : null;
  }

  override forward(input: Tensor): Tensor {
    return F.linear(input, this.weight, this.bias);
  }
}

interface EmbeddingOptions extends Placement {
  numEmbeddings: number;
  embeddingDim: number;
  /** The row that starts as zeros. */
  paddingIdx?: number | null;
  /** Rows with a larger norm are scaled down to it in the result. The weight does not change. */
  maxNorm?: number | null;
  normType?: number;
  scaleGradByFreq?: boolean;
  sparse?: boolean;
}

/** Looks up rows of `weight` by integer indices. */
export class Embedding extends Module {
  readonly numEmbeddings: number;
  readonly embeddingDim: number;
  readonly paddingIdx: number | null;
  readonly maxNorm: number | null;
  readonly normType: number;
  weight: Parameter;

  constructor(
    ...args: Arguments<
      EmbeddingOptions,
      [
        "numEmbeddings",
        "embeddingDim",
        "paddingIdx",
        "maxNorm",
        "normType",
        "scaleGradByFreq",
        "sparse",
      ]
    >
  ) {
    super();
    const given = readArguments("Embedding", args, {
      numEmbeddings: size,
      embeddingDim: size,
      paddingIdx: nullable(integer),
      maxNorm: nullable(magnitude),
      normType: withDefault(magnitude, 2),
      scaleGradByFreq: flag(false),
      sparse: flag(false),
      ...placement,
    });
    const { numEmbeddings: rows, paddingIdx } = given;
    if (paddingIdx !== null && (paddingIdx < -rows || paddingIdx >= rows)) {
      throw new RangeError(`Embedding: paddingIdx ${paddingIdx} is out of range for ${rows} rows`);
    }
    this.numEmbeddings = rows;
    this.embeddingDim = given.embeddingDim;
    this.paddingIdx = paddingIdx === null ? null : (paddingIdx + rows) % rows;
    this.maxNorm = given.maxNorm;
    this.normType = given.normType;
    this.weight = new Initializer("Embedding", given).normal([rows, given.embeddingDim], 1);
    if (paddingIdx !== null) this.weight.set([paddingIdx], 0);
  }

  override forward(input: Tensor): Tensor {
    const { weight, maxNorm, normType } = this;
    return F.embedding(input, weight, null, maxNorm, normType);
  }
}

/** Merges a range of dims: by default, all but the first. */
export class Flatten extends Module {
  readonly startDim: number;
  readonly endDim: number;

  constructor(...args: Arguments<{ startDim?: number; endDim?: number }, ["startDim", "endDim"]>) {
    super();
    const readers = { startDim: withDefault(integer, 1), endDim: withDefault(integer, -1) };
    const given = readArguments("Flatten", args, readers);
    this.startDim = given.startDim;
    this.endDim = given.endDim;
  }

  override forward(input: Tensor): Tensor {
    return flatten(input, this.startDim, this.endDim);
  }
}

/** Applies `relu`. */
export class ReLU extends Module {
  readonly inplace: boolean;

  constructor(...args: Arguments<{ inplace?: boolean }, ["inplace"]>) {
    super();
    this.inplace = readArguments("ReLU", args, { inplace: flag(false) }).inplace;
  }

  override forward(input: Tensor): Tensor {
    return this.inplace ? relu_(input) : relu(input);
  }
}

/** Applies `gelu`. */
export class GELU extends Module {
  readonly approximate: "none" | "tanh";

  constructor(...args: Arguments<{ approximate?: "none" | "tanh" }, ["approximate"]>) {
    super();
    const readers = { approximate: oneOf("none", "tanh") };
    this.approximate = readArguments("GELU", args, readers).approximate;
  }

  override forward(input: Tensor): Tensor {
    return gelu(input, this.approximate);
  }
}

/** Returns its input. In a `Sequential`, it holds the index of a layer such as PyTorch's `Dropout`. */
export class Identity extends Module {
  override forward(input: Tensor): Tensor {
    return input;
  }
}

for (const layer of [Linear, Embedding, Flatten, ReLU, GELU, Identity]) finishLayer(layer);
