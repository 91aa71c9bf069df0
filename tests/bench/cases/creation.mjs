// New tensors from a shape, and copies that keep only a part.
import { atEverySize } from "../sizes.mjs";

const count = ([rows, columns]) => rows * columns;

const full = (shape) => ({
  tensorlane: ({ tl }) => tl.full(shape, 1.5),
  tfjs: ({ tf }) => tf.fill(shape, 1.5),
  numpy: ({ np }) => np.full(shape, 1.5, "float32"),
  jax: ({ jnp }) => jnp.full(shape, 1.5),
});

const zeros = (shape) => ({
  tensorlane: ({ tl }) => tl.zeros(shape),
  tfjs: ({ tf }) => tf.fill(shape, 0),
  numpy: ({ np }) => np.zeros(shape, "float32"),
  jax: ({ jnp }) => jnp.zeros(shape),
});

const arange = (shape) => ({
  tensorlane: ({ tl }) => tl.arange(count(shape)),
  tfjs: ({ tf }) => tf.range(0, count(shape), 1, "int32"),
  numpy: ({ np }) => np.arange(0, count(shape), 1, "int32"),
  jax: ({ jnp }) => jnp.arange(count(shape)),
});

const linspace = (shape) => ({
  tensorlane: ({ tl }) => tl.linspace(0, 1, count(shape)),
  tfjs: ({ tf }) => tf.linspace(0, 1, count(shape)),
  numpy: ({ np }) => np.linspace(0, 1, count(shape), "float32"),
  jax: ({ jnp }) => jnp.linspace(0, 1, count(shape)),
});

const eye = ([rows, columns]) => ({
  tensorlane: ({ tl }) => tl.eye(rows, columns),
  tfjs: ({ tf }) => tf.eye(rows, columns),
  numpy: ({ np }) => np.eye(rows, columns, 0, "float32"),
  jax: ({ jnp }) => jnp.eye(rows, columns),
});

function triangle(name) {
  const upper = name === "triu";
  return {
    tensorlane: (_, x) => x[name](),
    tfjs: ({ tf }, x) => tf.linalg.bandPart(x, upper ? 0 : -1, upper ? -1 : 0),
    numpy: ({ np }, x) => np[name](x),
    jax: ({ jnp }, x) => jnp[name](x),
    onnx: ({ op }, x) => op("Trilu", [x], { upper: Number(upper) }),
  };
}

export default [
  ...Object.entries({ full, zeros, arange, linspace, eye }).flatMap(([name, entries]) =>
    atEverySize(name, [], entries),
  ),
  ...["tril", "triu"].flatMap((name) => atEverySize(name, ["float32"], triangle(name))),
];
