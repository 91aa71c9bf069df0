import { gelu, relu } from "../generated/ops.js";
import { runScoped } from "../memory/scope.js";
import type { Tensor } from "../tensor.js";
import {
  type Arguments,
  flag,
  magnitude,
  nullable,
  oneOf,
  type Placement,
  placement,
  positive,
  readArguments,
  size,
  tensor,
  withDefault,
} from "./arguments.js";
import { MultiheadAttention } from "./attention.js";
import { Linear } from "./basic.js";
import { finishLayer, onBehalfOf } from "./layer.js";
import { Module } from "./module.js";
import { LayerNorm, readEps } from "./normalization.js";

const NAME = "TransformerEncoderLayer";

type Activation = Module | ((input: Tensor) => Tensor);

interface EncoderOptions extends Placement {
  dModel: number;
  nhead: number;
  dimFeedforward?: number;
  dropout?: number;
  activation?: "relu" | "gelu" | Activation;
  layerNormEps?: number;
  batchFirst?: boolean;
  normFirst?: boolean;
  bias?: boolean;
}

/** The masks are those of `MultiheadAttention`. */
type ForwardArguments = Arguments<
  { srcMask?: Tensor | null; srcKeyPaddingMask?: Tensor | null; isCausal?: boolean },
  ["srcMask", "srcKeyPaddingMask", "isCausal"]
>;

const forwardReaders = {
  src: tensor,
  srcMask: nullable(tensor),
  srcKeyPaddingMask: nullable(tensor),
  isCausal: flag(false),
};

function readActivation(value: unknown, label: string): Activation {
  if (typeof value === "function" || value instanceof Module) return value as Activation;
  return { relu, gelu }[oneOf("relu", "gelu")(value, label)];
}

/** Self-attention and then a two-layer network, each with a residual connection and a norm. */
export class TransformerEncoderLayer extends Module {
  declare selfAttn: MultiheadAttention;
  linear1: Linear;
  linear2: Linear;
  norm1: LayerNorm;
  norm2: LayerNorm;
  activation: Activation;
  readonly normFirst: boolean;

  constructor(
    ...args: Arguments<
      EncoderOptions,
      [
        "dModel",
        "nhead",
        "dimFeedforward",
        "dropout",
        "activation",
        "layerNormEps",
        "batchFirst",
        "normFirst",
        "bias",
        "device",
        "dtype",
      ]
    >
  ) {
    super();
    const given = readArguments(NAME, args, {
      dModel: positive,
      nhead: positive,
      dimFeedforward: withDefault(size, 2048),
      dropout: nullable(magnitude),
      activation: readActivation,
      layerNormEps: readEps,
      batchFirst: flag(false),
      normFirst: flag(false),
      bias: flag(true),
      ...placement,
    });
    const { dModel, dimFeedforward, layerNormEps, batchFirst, bias, device, dtype } = given;
    const shared = { bias, device, dtype };
    [this.selfAttn, this.linear1, this.linear2] = onBehalfOf(
      NAME,
      () =>
        [
          new MultiheadAttention(dModel, given.nhead, { batchFirst, ...shared }),
          new Linear(dModel, dimFeedforward, shared),
          new Linear(dimFeedforward, dModel, shared),
        ] as const,
    );
    this.norm1 = new LayerNorm(dModel, layerNormEps, shared);
    this.norm2 = new LayerNorm(dModel, layerNormEps, shared);
    this.activation = given.activation;
    this.normFirst = given.normFirst;
  }

  override forward(src: Tensor, ...options: ForwardArguments): Tensor;
  override forward(...args: unknown[]): Tensor {
    const { src, srcMask, srcKeyPaddingMask, isCausal } = readArguments(NAME, args, forwardReaders);
    const options = { attnMask: srcMask, keyPaddingMask: srcKeyPaddingMask, isCausal };
    const attend = (x: Tensor) =>
      this.selfAttn.forward(x, x, x, { ...options, needWeights: false })[0];
    return runScoped(NAME, () => {
      const attended = this.#residual(src, this.norm1, attend);
      return this.#residual(attended, this.norm2, (x) => this.#feedForward(x));
    });
  }

  #residual(input: Tensor, norm: LayerNorm, block: (x: Tensor) => Tensor): Tensor {
    if (this.normFirst) return input.add(block(norm.forward(input)));
    return norm.forward(input.add(block(input)));
  }

  #feedForward(input: Tensor): Tensor {
    const { activation } = this;
    const hidden = this.linear1.forward(input);
    const active =
      activation instanceof Module ? activation.forward(hidden as never) : activation(hidden);
    return this.linear2.forward(active as Tensor);
  }
}

finishLayer(TransformerEncoderLayer, "self_attn");
