import { int64 } from "../generated/dtypes.js";
import { nn_functional as F } from "../generated/ops.js";
import { requireTensor } from "../read.js";
import type { Tensor } from "../tensor.js";
import type { Dims } from "../types.js";
import {
  type Arguments,
  flag,
  listOf,
  magnitude,
  nullable,
  type Placement,
  placement,
  readArguments,
  size,
  withDefault,
} from "./arguments.js";
import { finishLayer, Initializer } from "./layer.js";
import { Module } from "./module.js";
import type { Parameter } from "./parameter.js";

export const readEps = withDefault(magnitude, 1e-5);

interface LayerNormOptions extends Placement {
  normalizedShape: Dims;
  eps?: number;
  elementwiseAffine?: boolean;
  bias?: boolean;
}

/** Gives the last dims a mean of 0 and a variance of 1, and then scales and shifts them. */
export class LayerNorm extends Module {
  readonly normalizedShape: readonly number[];
  readonly eps: number;
  weight: Parameter | null;
  bias: Parameter | null;

  constructor(
    ...args: Arguments<
      LayerNormOptions,
      ["normalizedShape", "eps", "elementwiseAffine", "bias", "device", "dtype"]
    >
  ) {
    super();
    const given = readArguments("LayerNorm", args, {
      normalizedShape: listOf(size),
      eps: readEps,
      elementwiseAffine: flag(true),
      bias: flag(true),
      ...placement,
    });
    const { normalizedShape, elementwiseAffine } = given;
    const make = new Initializer("LayerNorm", given);
    this.normalizedShape = normalizedShape;
    this.eps = given.eps;
    this.weight = elementwiseAffine ? make.constant(normalizedShape, 1) : null;
    this.bias = elementwiseAffine && given.bias ? make.constant(normalizedShape, 0) : null;
  }

  override forward(input: Tensor): Tensor {
    const { normalizedShape, weight, bias, eps } = this;
    return F.layerNorm(input, normalizedShape, weight, bias, eps);
  }
}

interface RMSNormOptions extends Placement {
  normalizedShape: Dims;
  /** The dtype's epsilon by default. */
  eps?: number | null;
  elementwiseAffine?: boolean;
}

/** Divides the last dims by their root mean square, and then scales them. */
export class RMSNorm extends Module {
  readonly normalizedShape: readonly number[];
  readonly eps: number | null;
  weight: Parameter | null;

  constructor(
    ...args: Arguments<
      RMSNormOptions,
      ["normalizedShape", "eps", "elementwiseAffine", "device", "dtype"]
    >
  ) {
    super();
    const given = readArguments("RMSNorm", args, {
      normalizedShape: listOf(size),
      eps: nullable(magnitude),
      elementwiseAffine: flag(true),
      ...placement,
    });
    const make = new Initializer("RMSNorm", given);
    this.normalizedShape = given.normalizedShape;
    this.eps = given.eps;
    this.weight = given.elementwiseAffine ? make.constant(given.normalizedShape, 1) : null;
  }

  override forward(input: Tensor): Tensor {
    return F.rmsNorm(input, this.normalizedShape, this.weight, this.eps);
  }
}

interface BatchNorm2dOptions extends Placement {
  numFeatures: number;
  eps?: number;
  momentum?: number | null;
  affine?: boolean;
  /** Without running statistics, each batch is normalized by its own. */
  trackRunningStats?: boolean;
}

/** Normalizes each channel of [N, C, H, W] by the statistics that training left. */
export class BatchNorm2d extends Module {
  readonly numFeatures: number;
  readonly eps: number;
  weight: Parameter | null;
  bias: Parameter | null;
  declare runningMean: Tensor | null;
  declare runningVar: Tensor | null;
  declare numBatchesTracked: Tensor | null;

  constructor(
    ...args: Arguments<
      BatchNorm2dOptions,
      ["numFeatures", "eps", "momentum", "affine", "trackRunningStats", "device", "dtype"]
    >
  ) {
    super();
    const given = readArguments("BatchNorm2d", args, {
      numFeatures: size,
      eps: readEps,
      momentum: nullable(magnitude),
      affine: flag(true),
      trackRunningStats: flag(true),
      ...placement,
    });
    const { numFeatures, affine, trackRunningStats: tracks } = given;
    const make = new Initializer("BatchNorm2d", given);
    this.numFeatures = numFeatures;
    this.eps = given.eps;
    this.weight = affine ? make.constant([numFeatures], 1) : null;
    this.bias = affine ? make.constant([numFeatures], 0) : null;
    this.registerBuffer("running_mean", tracks ? make.buffer([numFeatures], 0) : null);
    this.registerBuffer("running_var", tracks ? make.buffer([numFeatures], 1) : null);
    this.registerBuffer("num_batches_tracked", tracks ? make.buffer([], 0, int64) : null);
  }

  override forward(input: Tensor): Tensor {
    requireTensor("BatchNorm2d", input);
    if (input.ndim !== 4) {
      throw new RangeError(`BatchNorm2d: expected [N, C, H, W], got [${input.shape.join(", ")}]`);
    }
    const { runningMean, runningVar, weight, bias, eps } = this;
    const training = runningMean === null && runningVar === null;
    return F.batchNorm(input, runningMean, runningVar, weight, bias, { training, eps });
  }
}

finishLayer(LayerNorm);
finishLayer(RMSNorm);
finishLayer(BatchNorm2d, "running_mean", "running_var", "num_batches_tracked");
