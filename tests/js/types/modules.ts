import * as tl from "tensorlane";

const { nn } = tl;

class Model extends nn.Module {
  scale = new nn.Parameter(tl.ones([8]));
  stem = new nn.Sequential(new nn.Conv2d(3, 8, [3, 3], 2, { padding: 1 }), new nn.ReLU());
  layers = new nn.ModuleList([new nn.TransformerEncoderLayer(8, 2, { activation: tl.silu })]);
  attention = new nn.MultiheadAttention({ embedDim: 8, numHeads: 2, batchFirst: true });
  declare mean: tl.Tensor;

  constructor() {
    super();
    this.registerBuffer("mean", tl.zeros([3, 1, 1]), { persistent: false });
  }

  override forward(image: tl.Tensor, isCausal = false): tl.Tensor {
    let x = this.stem.forward(image.sub(this.mean)).flatten(2).mT;
    for (const layer of this.layers) x = layer.forward(x, { isCausal });
    const [output] = this.attention.forward(x, x, x, null, false);
    return nn.functional.normalize(output.mul(this.scale));
  }
}

export function restore(state: tl.nn.StateDict): string[] {
  using model: Model = new Model().to(tl.float16).toEmpty({ device: "cpu" });
  return model.loadStateDict(state, { strict: false }).missingKeys;
}

export const weight: tl.Tensor = new nn.Linear(3, 2, undefined, { dtype: "float64" }).weight;
export const carried: tl.Tensor = tl.deserialize(tl.serialize({ weight })).weight;

// @ts-expect-error: outFeatures is required.
new nn.Linear(3);
// @ts-expect-error: it is already given by position.
new nn.Linear(3, 2, { inFeatures: 3 });
// @ts-expect-error: no such padding.
new nn.Conv2d(1, 1, 3, { padding: "full" });
// @ts-expect-error: the functions are only in nn.functional.
tl.nn_functional;
