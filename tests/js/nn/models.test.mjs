// The two models that tests/oracle/models.py saves from PyTorch.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as tl from "tensorlane";
import { assertTensor } from "../support/compare.mjs";

const { nn } = tl;
const load = (name) =>
  tl.loadSafetensors(
    readFileSync(new URL(`../../oracle/fixtures/${name}.safetensors`, import.meta.url)),
  );
const { ink, labels, logits, ids, states } = await load("answers");

const digitClassifier = () =>
  new nn.Sequential(
    new nn.Conv2d(1, 16, 3, { padding: 1 }),
    new nn.BatchNorm2d(16),
    new nn.ReLU(),
    new nn.Conv2d(16, 32, 3, { padding: 1 }),
    new nn.BatchNorm2d(32),
    new nn.ReLU(),
    new nn.MaxPool2d(2),
    new nn.Flatten(),
    new nn.Linear(32 * 4 * 4, 10),
  );

const encoderLayer = () =>
  new nn.TransformerEncoderLayer(16, 4, 32, { activation: "gelu", batchFirst: true });

class Encoder extends nn.Module {
  position = new nn.Parameter(tl.empty([12, 16]));
  tokens = new nn.Embedding(40, 16, { paddingIdx: 0 });
  layers = new nn.ModuleList([encoderLayer(), encoderLayer()]);
  norm = new nn.LayerNorm(16);

  forward(ids) {
    let x = this.tokens.forward(ids).add(this.position);
    for (const layer of this.layers) x = layer.forward(x, { srcKeyPaddingMask: ids.eq(0) });
    return this.norm.forward(x);
  }
}

const models = {
  digits: { build: digitClassifier, input: (dtype) => ink.div(16).to(dtype), expected: logits },
  encoder: { build: () => new Encoder(), input: () => ids, expected: states },
};

async function loaded(name) {
  const model = tl.scope(models[name].build);
  model.loadStateDict(await load(name));
  return model;
}

for (const [name, { input, expected }] of Object.entries(models)) {
  test(`${name} matches PyTorch: eagerly, compiled, channels-last and inferred`, async () => {
    const model = await loaded(name);
    const forward = (x) => model.forward(x);
    const x = input(tl.float32);
    assertTensor(forward(x), expected, { atol: 1e-4 });
    assertTensor(tl.compile(forward)(x), expected, { atol: 1e-4 });
    model.to({ memoryFormat: tl.channelsLast });
    assertTensor(forward(x), expected, { atol: 1e-4 });
    const { shape } = tl.infer(forward, tl.spec(x.dtype, ["N", ...x.shape.slice(1)]));
    assert.deepEqual(shape, ["N", ...expected.shape.slice(1)]);
  });

  for (const dtype of [tl.float16, tl.bfloat16]) {
    test(`${name} runs in ${dtype}, within 3 epsilons of its largest output`, async () => {
      const output = (await loaded(name)).to(dtype).forward(input(dtype));
      assert.equal(output.dtype, dtype);
      const atol = 3 * tl.finfo(dtype).eps * expected.abs().amax().item();
      assertTensor(output.to(tl.float32), expected, { atol });
    });
  }
}

test("the classifier reads digits that it was not trained on", async () => {
  const guesses = (await loaded("digits")).forward(ink.div(16)).argmax(1);
  assert.ok(guesses.eq(labels).sum().item() >= 95);
});
