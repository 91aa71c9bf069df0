// Reads and writes through indices and masks, and copies that join or rearrange.
import { input } from "../inputs.mjs";

const floats = (...shape) => input("float32", shape);
const indices = (max, ...shape) => input("int32", shape, { min: 0, max });
const shapeOf = (x) => `[${x.shape.join(", ")}]`;

function indexSelect(name, x, dim, count) {
  return {
    name: `${name}: ${count} of ${shapeOf(x)} along ${dim}`,
    inputs: [x, indices(x.shape[dim], count)],
    tensorlane: (_, a, index) => a.indexSelect(dim, index),
    tfjs: ({ tf }, a, index) => tf.gather(a, index, dim),
    numpy: {
      setup({ np }, _, index) {
        const list = Array.from(index.data);
        return (a) => np.take(a, list, dim);
      },
    },
    jax: ({ jnp }, a, index) => jnp.take(a, index, dim),
    onnx: ({ op }, a, index) => op("Gather", [a, index], { axis: dim }),
  };
}

function cat(count, x, dim) {
  return {
    name: `cat ${count} of ${shapeOf(x)} along ${dim}`,
    inputs: Array(count).fill(x),
    tensorlane: ({ tl }, ...parts) => tl.cat(parts, dim),
    tfjs: ({ tf }, ...parts) => tf.concat(parts, dim),
    numpy: ({ np }, ...parts) => np.concatenate(parts, dim),
    jax: ({ jnp }, ...parts) => jnp.concatenate(parts, dim),
    onnx: ({ op }, ...parts) => op("Concat", parts, { axis: dim }),
  };
}

function stack(count, x, dim) {
  return {
    name: `stack ${count} of ${shapeOf(x)} along ${dim}`,
    inputs: Array(count).fill(x),
    tensorlane: ({ tl }, ...parts) => tl.stack(parts, dim),
    tfjs: ({ tf }, ...parts) => tf.stack(parts, dim),
    numpy: ({ np }, ...parts) => np.stack(parts, dim),
    jax: ({ jnp }, ...parts) => jnp.stack(parts, dim),
    onnx({ op, constant }, ...parts) {
      const widened = parts.map((part) => op("Unsqueeze", [part, constant("int64", [dim])]));
      return op("Concat", widened, { axis: dim });
    },
  };
}

/** ONNX's slice along one dim. */
function slice({ op, constant }, a, start, end, dim, step = 1) {
  return op("Slice", [a, ...[start, end, dim, step].map((value) => constant("int64", [value]))]);
}

function flip(x, dim) {
  return {
    name: `flip ${x.dtype} ${shapeOf(x)} along ${dim}`,
    inputs: [x],
    tensorlane: (_, a) => a.flip(dim),
    tfjs: ({ tf }, a) => tf.reverse(a, dim),
    numpy: ({ np, temp }, a) => np.ascontiguousarray(temp(np.flip(a, dim))),
    jax: ({ jnp }, a) => jnp.flip(a, dim),
    onnx: (graph, a) => slice(graph, a, -1, -(2 ** 31), dim, -1),
  };
}

function repeat(x, repeats) {
  return {
    name: `repeat ${shapeOf(x)} by [${repeats.join(", ")}]`,
    inputs: [x],
    tensorlane: (_, a) => a.repeat(repeats),
    tfjs: ({ tf }, a) => tf.tile(a, repeats),
    numpy: ({ np }, a) => np.tile(a, repeats),
    jax: ({ jnp }, a) => jnp.tile(a, repeats),
    onnx: ({ op, constant }, a) => op("Tile", [a, constant("int64", repeats)]),
  };
}

const square = floats(500, 500);

export default [
  indexSelect("embedding", floats(10_000, 384), 0, 512),
  indexSelect("elements", floats(100_000), 0, 100_000),
  indexSelect("columns", square, 1, 250),
  {
    name: "gather [500, 500] along 1",
    inputs: [square, indices(500, 500, 500)],
    tensorlane: (_, a, index) => a.gather(1, index),
    tfjs: ({ tf }, a, index) => tf.gather(a, index, 1, 1),
    numpy: ({ np }, a, index) => np.take_along_axis(a, index, 1),
    jax: ({ jnp }, a, index) => jnp.takeAlongAxis(a, index, 1),
    onnx: ({ op }, a, index) => op("GatherElements", [a, index], { axis: 1 }),
  },
  {
    name: "maskedSelect half of [250000]",
    inputs: [floats(250_000), input("bool", [250_000])],
    tensorlane: (_, a, mask) => a.maskedSelect(mask),
    numpy: ({ np }, a, mask) => np.compress(mask, a),
    onnx: ({ op }, a, mask) => op("Compress", [a, mask]),
  },
  {
    name: "scatterAdd [100000] into [1000]",
    inputs: [floats(1000), indices(1000, 100_000), floats(100_000)],
    tensorlane: (_, a, index, values) => a.scatterAdd(0, index, values),
    tfjs: ({ tf, temp }, a, index, values) => tf.add(a, temp(tf.bincount(index, values, a.size))),
    numpy: ({ np, temp }, a, index, values) => np.add(a, temp(np.bincount(index, values, a.size))),
    onnx: ({ op }, a, index, values) =>
      op("ScatterElements", [a, index, values], { reduction: "add" }),
  },
  {
    name: "scatter [500, 1] into [500, 500]",
    inputs: [square, indices(500, 500, 1), floats(500, 1)],
    tensorlane: (_, a, index, values) => a.scatter(1, index, values),
    onnx: ({ op }, a, index, values) => op("ScatterElements", [a, index, values], { axis: 1 }),
  },
  {
    name: "nonzero of [500, 500]",
    inputs: [input("bool", [500, 500])],
    tensorlane: (_, mask) => mask.nonzero(),
    numpy: ({ np }, mask) => np.argwhere(mask),
    onnx: ({ op }, mask) => op("Transpose", [op("NonZero", [mask])]),
  },
  {
    name: "bincount [100000] below 1000",
    inputs: [indices(1000, 100_000)],
    tensorlane: (_, a) => a.bincount(),
    tfjs: ({ tf, temp }, a) => tf.bincount(a, temp(tf.tensor([], [0], "int32")), 1000),
    numpy: ({ np }, a) => np.bincount(a),
  },
  cat(2, square, 0),
  cat(2, square, 1),
  cat(3, floats(20_000, 2), 1),
  cat(8, floats(16), 0),
  stack(64, floats(384), 0),
  stack(3, floats(240, 320), 2),
  flip(square, 0),
  flip(square, 1),
  flip(input("uint8", [480, 640, 3]), 1),
  {
    name: "roll [500, 500] along 1",
    inputs: [square],
    tensorlane: (_, a) => a.roll(7, 1),
    tfjs: ({ tf, temp }, a) => tf.concat(tf.split(a, [493, 7], 1).map(temp).reverse(), 1),
    numpy: ({ np }, a) => np.roll(a, 7, 1),
    jax: ({ jnp }, a) => jnp.roll(a, 7, 1),
    onnx: (graph, a) =>
      graph.op("Concat", [slice(graph, a, 493, 500, 1), slice(graph, a, 0, 493, 1)], { axis: 1 }),
  },
  repeat(floats(100, 100), [5, 5]),
  repeat(floats(50_000, 1), [1, 3]),
  {
    name: "every other row and column of [1000, 1000]",
    inputs: [floats(1000, 1000)],
    tensorlane: ({ temp }, a) => temp(a.get("::2", "::2")).contiguous(),
    tfjs: ({ tf }, a) => tf.stridedSlice(a, [0, 0], a.shape, [2, 2]),
    numpy: ({ np, temp }, a) => np.ascontiguousarray(temp(a.slice("::2", "::2"))),
    onnx: ({ op, constant }, a) =>
      op("Slice", [
        a,
        ...[
          [0, 0],
          [1000, 1000],
          [0, 1],
          [2, 2],
        ].map((pair) => constant("int64", pair)),
      ]),
  },
];
