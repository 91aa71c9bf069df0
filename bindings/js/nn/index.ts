// `tl.nn`.
export { nn_functional as functional } from "../generated/ops.js";
export { MultiheadAttention } from "./attention.js";
export { Embedding, Flatten, GELU, Identity, Linear, ReLU } from "./basic.js";
export { ModuleList, Sequential } from "./containers.js";
export { Conv2d, MaxPool2d } from "./convolution.js";
export { Module } from "./module.js";
export { BatchNorm2d, LayerNorm, RMSNorm } from "./normalization.js";
export { Parameter } from "./parameter.js";
export type { IncompatibleKeys, StateDict } from "./state.js";
export { TransformerEncoderLayer } from "./transformer.js";
