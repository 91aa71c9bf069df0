// Layers that slide a window over images.
import { nn_functional as F } from "../generated/ops.js";
import { runScoped } from "../memory/scope.js";
import type { Tensor } from "../tensor.js";
import type { Dims } from "../types.js";
import {
  type Arguments,
  flag,
  nullable,
  oneOf,
  type Placement,
  pairOf,
  placement,
  positive,
  readArguments,
  size,
  withDefault,
} from "./arguments.js";
import { finishLayer, Initializer } from "./layer.js";
import { Module } from "./module.js";
import type { Parameter } from "./parameter.js";

type PaddingMode = "zeros" | "reflect" | "replicate" | "circular";

interface Conv2dOptions extends Placement {
  inChannels: number;
  outChannels: number;
  kernelSize: Dims;
  stride?: Dims;
  padding?: Dims | "valid" | "same";
  dilation?: Dims;
  groups?: number;
  bias?: boolean;
  paddingMode?: PaddingMode;
}

const readStep = withDefault(pairOf(positive), [1, 1]);
const readMargin = withDefault(pairOf(size), [0, 0]);
const readPadding = (value: unknown, label: string) =>
  typeof value === "string" ? oneOf("valid", "same")(value, label) : readMargin(value, label);

/** Convolves [N, C, H, W] or [C, H, W]. */
export class Conv2d extends Module {
  declare readonly inChannels: number;
  declare readonly outChannels: number;
  declare readonly kernelSize: readonly number[];
  declare readonly stride: readonly number[];
  declare readonly padding: readonly number[] | "valid" | "same";
  declare readonly dilation: readonly number[];
  declare readonly groups: number;
  declare readonly paddingMode: PaddingMode;
  weight: Parameter;
  bias: Parameter | null;

  constructor(
    ...args: Arguments<
      Conv2dOptions,
      [
        "inChannels",
        "outChannels",
        "kernelSize",
        "stride",
        "padding",
        "dilation",
        "groups",
        "bias",
        "paddingMode",
        "device",
        "dtype",
      ]
    >
  ) {
    super();
    const { bias, device, dtype, ...settings } = readArguments("Conv2d", args, {
      inChannels: size,
      outChannels: size,
      kernelSize: pairOf(positive),
      stride: readStep,
      padding: readPadding,
      dilation: readStep,
      groups: withDefault(positive, 1),
      bias: flag(true),
      paddingMode: oneOf("zeros", "reflect", "replicate", "circular"),
      ...placement,
    });
    const { inChannels, outChannels, kernelSize, groups, stride } = settings;
    if (inChannels % groups !== 0 || outChannels % groups !== 0) {
      throw new RangeError(
        `Conv2d: ${groups} groups must divide both ${inChannels} and ${outChannels} channels`,
      );
    }
    if (settings.padding === "same" && stride.some((step) => step !== 1)) {
      throw new RangeError(
        `Conv2d: padding "same" needs a stride of 1, got [${stride.join(", ")}]`,
      );
    }
    Object.assign(this, settings);
    const make = new Initializer("Conv2d", { device, dtype });
    const bound = 1 / Math.sqrt((inChannels / groups) * kernelSize[0] * kernelSize[1]);
    this.weight = make.uniform([outChannels, inChannels / groups, ...kernelSize], bound);
    this.bias = bias ? make.uniform([outChannels], bound) : null;
  }

  override forward(input: Tensor): Tensor {
    const { weight, bias, stride, padding, dilation, groups, paddingMode } = this;
    if (paddingMode === "zeros" || padding === "valid") {
      return F.conv2d(input, weight, bias, stride, padding, dilation, groups);
    }
    const margins = [1, 0].flatMap((dim) => {
      const total =
        padding === "same" ? dilation[dim] * (this.kernelSize[dim] - 1) : 2 * padding[dim];
      return [Math.floor(total / 2), Math.ceil(total / 2)];
    });
    return runScoped("Conv2d", () =>
      F.conv2d(F.pad(input, margins, paddingMode), weight, bias, stride, 0, dilation, groups),
    );
  }
}

interface MaxPool2dOptions {
  kernelSize: Dims;
  /** The kernel's size by default. */
  stride?: Dims | null;
  padding?: Dims;
  dilation?: Dims;
  returnIndices?: false;
  ceilMode?: boolean;
}

/** The largest element of each window of [N, C, H, W] or [C, H, W]. */
export class MaxPool2d extends Module {
  declare readonly kernelSize: readonly number[];
  declare readonly stride: readonly number[];
  declare readonly padding: readonly number[];
  declare readonly dilation: readonly number[];
  declare readonly ceilMode: boolean;

  constructor(
    ...args: Arguments<
      MaxPool2dOptions,
      ["kernelSize", "stride", "padding", "dilation", "returnIndices", "ceilMode"]
    >
  ) {
    super();
    const { returnIndices, ...settings } = readArguments("MaxPool2d", args, {
      kernelSize: pairOf(positive),
      stride: nullable(pairOf(positive)),
      padding: readMargin,
      dilation: readStep,
      returnIndices: flag(false),
      ceilMode: flag(false),
    });
    if (returnIndices) throw new RangeError("MaxPool2d: returnIndices is not supported");
    Object.assign(this, settings, { stride: settings.stride ?? settings.kernelSize });
  }

  override forward(input: Tensor): Tensor {
    const { kernelSize, stride, padding, dilation, ceilMode } = this;
    return F.maxPool2d(input, kernelSize, stride, padding, dilation, ceilMode);
  }
}

finishLayer(Conv2d);
finishLayer(MaxPool2d);
