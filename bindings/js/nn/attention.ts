import { cat, nn_functional as F, zerosLike } from "../generated/ops.js";
import { runScoped } from "../memory/scope.js";
import type { Tensor } from "../tensor.js";
import {
  type Arguments,
  flag,
  magnitude,
  nullable,
  type Placement,
  placement,
  positive,
  readArguments,
  tensor,
} from "./arguments.js";
import { Linear } from "./basic.js";
import { finishLayer, Initializer } from "./layer.js";
import { combineMasks, type Masks, requireShape } from "./masks.js";
import { Module } from "./module.js";
import type { Parameter } from "./parameter.js";

const NAME = "MultiheadAttention";

interface AttentionOptions extends Placement {
  embedDim: number;
  numHeads: number;
  dropout?: number;
  bias?: boolean;
  addBiasKv?: boolean;
  addZeroAttn?: boolean;
  kdim?: number | null;
  vdim?: number | null;
  batchFirst?: boolean;
}

interface ForwardOptions {
  /** [batch, sources]. In a bool mask, true means "do not attend"; a float one is added. */
  keyPaddingMask?: Tensor | null;
  /** False is faster, and gives null for the weights. */
  needWeights?: boolean;
  /** [targets, sources] or [batch * heads, targets, sources], read as `keyPaddingMask` is. */
  attnMask?: Tensor | null;
  averageAttnWeights?: boolean;
  /** Without an `attnMask`, hides the sources that come after each target. */
  isCausal?: boolean;
}

type ForwardArguments = Arguments<
  ForwardOptions,
  ["keyPaddingMask", "needWeights", "attnMask", "averageAttnWeights", "isCausal"]
>;

const forwardReaders = {
  query: tensor,
  key: tensor,
  value: tensor,
  keyPaddingMask: nullable(tensor),
  needWeights: flag(true),
  attnMask: nullable(tensor),
  averageAttnWeights: flag(true),
  isCausal: flag(false),
};

/** Attention over [length, batch, width], [batch, length, width] or [length, width]. */
export class MultiheadAttention extends Module {
  readonly embedDim: number;
  readonly numHeads: number;
  readonly headDim: number;
  readonly kdim: number;
  readonly vdim: number;
  readonly addZeroAttn: boolean;
  readonly batchFirst: boolean;
  /** The three projections in one, or null where `kdim` or `vdim` differs from `embedDim`. */
  declare inProjWeight: Parameter | null;
  declare qProjWeight: Parameter | null;
  declare kProjWeight: Parameter | null;
  declare vProjWeight: Parameter | null;
  declare inProjBias: Parameter | null;
  declare biasK: Parameter | null;
  declare biasV: Parameter | null;
  declare outProj: Linear;

  constructor(
    ...args: Arguments<
      AttentionOptions,
      [
        "embedDim",
        "numHeads",
        "dropout",
        "bias",
        "addBiasKv",
        "addZeroAttn",
        "kdim",
        "vdim",
        "batchFirst",
        "device",
        "dtype",
      ]
    >
  ) {
    super();
    const given = readArguments(NAME, args, {
      embedDim: positive,
      numHeads: positive,
      dropout: nullable(magnitude),
      bias: flag(true),
      addBiasKv: flag(false),
      addZeroAttn: flag(false),
      kdim: nullable(positive),
      vdim: nullable(positive),
      batchFirst: flag(false),
      ...placement,
    });
    const { embedDim: width, numHeads, bias, addBiasKv } = given;
    if (width % numHeads !== 0) {
      throw new RangeError(`${NAME}: ${numHeads} heads do not divide the width ${width}`);
    }
    this.embedDim = width;
    this.numHeads = numHeads;
    this.headDim = width / numHeads;
    this.kdim = given.kdim ?? width;
    this.vdim = given.vdim ?? width;
    this.addZeroAttn = given.addZeroAttn;
    this.batchFirst = given.batchFirst;

    const make = new Initializer(NAME, given);
    const xavier = (rows: number, columns: number) =>
      make.uniform([rows, columns], Math.sqrt(6 / (rows + columns)));
    const isPacked = this.kdim === width && this.vdim === width;
    this.inProjWeight = isPacked ? xavier(3 * width, width) : null;
    this.qProjWeight = isPacked ? null : xavier(width, width);
    this.kProjWeight = isPacked ? null : xavier(width, this.kdim);
    this.vProjWeight = isPacked ? null : xavier(width, this.vdim);
    this.inProjBias = bias ? make.constant([3 * width], 0) : null;
    this.biasK = addBiasKv ? make.normal([1, 1, width], 1 / Math.sqrt(width)) : null;
    this.biasV = addBiasKv ? make.normal([1, 1, width], 1 / Math.sqrt(width)) : null;
    this.outProj = new Linear(width, width, bias, given.device, given.dtype);
    this.outProj.bias?.fill_(0);
  }

  /** Returns the output and the attention weights. */
  override forward(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    ...options: ForwardArguments
  ): [output: Tensor, weights: Tensor | null];
  override forward(...args: unknown[]): [Tensor, Tensor | null] {
    const given = readArguments(NAME, args, forwardReaders);
    const { query, key, value, keyPaddingMask } = given;
    this.#requireShapes(query, key, value);
    const isBatched = query.ndim === 3;
    return runScoped(NAME, () => {
      const [queries, keys, values] = this.#project(query, key, value).map((x) => this.#toHeads(x));
      const padding = isBatched ? keyPaddingMask : (keyPaddingMask?.unsqueeze(0) ?? null);
      const masks = { ...given, keyPaddingMask: padding };
      const [heads, weights] = this.#attend(queries, keys, values, masks, given.needWeights);

      const unbatch = (x: Tensor) => (isBatched ? x : x.squeeze(0));
      const merged =
        isBatched && !this.batchFirst ? heads.permute(2, 0, 1, 3) : heads.transpose(1, 2);
      const output = this.outProj.forward(unbatch(merged.flatten(2)));
      return [output, weights && unbatch(given.averageAttnWeights ? weights.mean(1) : weights)];
    });
  }

  #requireShapes(query: Tensor, key: Tensor, value: Tensor): void {
    // A name stands for any size.
    const leading = (length: unknown) => {
      if (query.ndim === 2) return [length];
      const batch = query.ndim === 3 ? query.shape[this.batchFirst ? 0 : 1] : "batch";
      return this.batchFirst ? [batch, length] : [length, batch];
    };
    requireShape("query", query, [...leading("length"), this.embedDim]);
    requireShape("key", key, [...leading("length"), this.kdim]);
    requireShape("value", value, [...key.shape.slice(0, -1), this.vdim]);
  }

  #project(query: Tensor, key: Tensor, value: Tensor): Tensor[] {
    const { inProjWeight, inProjBias } = this;
    if (inProjWeight !== null && query === key && key === value) {
      return F.linear(query, inProjWeight, inProjBias).chunk(3, -1);
    }
    const weights = inProjWeight?.chunk(3) ?? [
      this.qProjWeight,
      this.kProjWeight,
      this.vProjWeight,
    ];
    const biases = inProjBias?.chunk(3);
    return [query, key, value].map((x, i) => F.linear(x, weights[i] as Tensor, biases?.[i]));
  }

  /** A view as [batch, heads, length, headDim]. */
  #toHeads(projected: Tensor): Tensor {
    const split = projected.unflatten(-1, [this.numHeads, this.headDim]);
    if (projected.ndim === 2) return split.transpose(0, 1).unsqueeze(0);
    return this.batchFirst ? split.transpose(1, 2) : split.permute(1, 2, 0, 3);
  }

  /** Appends the learned source and the zero source, where the layer has them. */
  #extend(sources: Tensor, bias: Tensor | null): Tensor {
    if (bias === null && !this.addZeroAttn) return sources;
    const zero = zerosLike(sources.sum(2, true));
    const parts = [sources];
    if (bias !== null) parts.push(zero.add(bias.reshape(this.numHeads, 1, this.headDim)));
    if (this.addZeroAttn) parts.push(zero);
    return cat(parts, 2);
  }

  #attend(
    queries: Tensor,
    givenKeys: Tensor,
    givenValues: Tensor,
    masks: Masks,
    needWeights: boolean,
  ): [heads: Tensor, weights: Tensor | null] {
    const keys = this.#extend(givenKeys, this.biasK);
    const values = this.#extend(givenValues, this.biasV);
    const added = Number(this.biasK !== null) + Number(this.addZeroAttn);
    if (!needWeights && added === 0 && masks.attnMask === null && masks.keyPaddingMask === null) {
      const { isCausal } = masks;
      return [F.scaledDotProductAttention(queries, keys, values, { isCausal }), null];
    }
    let mask = combineMasks(masks, queries, givenKeys.shape[2]);
    if (mask !== undefined && added > 0) mask = F.pad(mask, [0, added]);
    if (!needWeights) return [F.scaledDotProductAttention(queries, keys, values, mask), null];

    const scores = queries.mul(1 / Math.sqrt(this.headDim)).matmul(keys.mT);
    const weights = (mask === undefined ? scores : scores.add(mask)).softmax(-1);
    return [weights.matmul(values), weights];
  }
}

finishLayer(
  MultiheadAttention,
  "in_proj_weight",
  "q_proj_weight",
  "k_proj_weight",
  "v_proj_weight",
  "in_proj_bias",
  "bias_k",
  "bias_v",
  "out_proj",
);
