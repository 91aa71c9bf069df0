// Random tensors. Each library has a stream of its own, so only the moments are compared.
import { input } from "../inputs.mjs";

function moments(values) {
  let sum = 0;
  let squares = 0;
  for (const value of values) {
    sum += Number(value);
    squares += Number(value) ** 2;
  }
  return [sum / values.length, Math.sqrt(squares / values.length)];
}

/** numpy-ts has two generators, of which the better counts. */
const withGenerator = (draw) => ({
  setup({ np }) {
    const generator = np.random.default_rng(1);
    return () => draw(generator);
  },
});

const onnxTypes = { float32: 1, float64: 11 };

function draw(name, count, entries) {
  const tolerance = 5 / Math.sqrt(count);
  return { name: `${name} [${count}]`, inputs: [], summarize: moments, tolerance, ...entries };
}

function uniform(dtype, count) {
  return draw(`rand ${dtype}`, count, {
    tensorlane: ({ tl }) => tl.rand([count], { dtype }),
    numpy: [({ np }) => np.random.random(count), withGenerator((from) => from.random(count))],
    ...(dtype === "float32" && {
      tfjs: ({ tf }) => tf.randomUniform([count]),
      jax: ({ jax }) => jax.random.uniform(jax.random.key(1), [count]),
    }),
    onnx: ({ op }) => op("RandomUniform", [], { shape: [count], dtype: onnxTypes[dtype] }),
  });
}

function normal(dtype, count) {
  return draw(`randn ${dtype}`, count, {
    tensorlane: ({ tl }) => tl.randn([count], { dtype }),
    numpy: [
      ({ np }) => np.random.randn(count),
      withGenerator((from) => from.standard_normal(count)),
    ],
    ...(dtype === "float32" && {
      tfjs: ({ tf }) => tf.randomNormal([count]),
      jax: ({ jax }) => jax.random.normal(jax.random.key(1), [count]),
    }),
    onnx: ({ op }) => op("RandomNormal", [], { shape: [count], dtype: onnxTypes[dtype] }),
  });
}

const count = 200_000;

export default [
  uniform("float32", 100),
  uniform("float32", count),
  uniform("float64", count),
  normal("float32", count),
  normal("float64", count),
  draw("randint below 1000", count, {
    tensorlane: ({ tl }) => tl.randint(1000, [count]),
    tfjs: ({ tf }) => tf.randomUniformInt([count], 0, 1000),
    numpy: [
      ({ np }) => np.random.randint(0, 1000, count),
      withGenerator((from) => from.integers(0, 1000, count)),
    ],
  }),
  draw("randperm", count, {
    tensorlane: ({ tl }) => tl.randperm(count),
    numpy: [
      ({ np }) => np.random.permutation(count),
      withGenerator((from) => from.permutation(count)),
    ],
    jax: ({ jax }) => jax.random.permutation(jax.random.key(1), count),
  }),
  {
    name: "multinomial, one from each row of [1000, 200]",
    inputs: [input("float32", [1000, 200])],
    summarize: moments,
    tolerance: 0.15,
    tensorlane: (_, weights) => weights.multinomial(1),
    tfjs: ({ tf, temp }, weights) => tf.multinomial(temp(tf.log(weights)), 1),
    onnx: ({ op }, weights) => op("Multinomial", [op("Log", [weights])]),
  },
];
