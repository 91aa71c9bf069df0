// Sorting, selection and searching.
import { input } from "../inputs.mjs";
import { atEverySize, floatsIn } from "../sizes.mjs";

const title = (name, x) => `${name} ${x.dtype} [${x.shape.join(", ")}]`;
const values = (dtype, ...shape) => input(dtype, shape, { min: -1e6, max: 1e6 });

/** The outputs of ONNX's only sorting operator. */
function onnxTop({ op, constant }, a, count, attributes) {
  return op("TopK", [a, constant("int64", [count])], attributes, 2);
}

/** One half of a `{ values, indices }` pair, with the other marked for freeing. */
function part(temp, pair, wanted) {
  temp(wanted === "values" ? pair.indices : pair.values);
  return pair[wanted];
}

/** Where the indices are not wanted. `msort` is the op that makes none, along the first dim. */
function msort(x) {
  return {
    name: title("msort", x),
    inputs: [x],
    tensorlane: (_, a) => a.msort(),
    numpy: ({ np }, a) => np.sort(a, 0),
    jax: ({ jnp }, a) => jnp.sort(a, 0),
    onnx: (graph, a) => onnxTop(graph, a, x.shape[0], { axis: 0, largest: 0 })[0],
  };
}

/** The peers need not find the indices here, which `sort` always does. */
function sort(x) {
  return {
    name: title("sort", x),
    inputs: [x],
    tensorlane: ({ temp }, a) => part(temp, a.sort(), "values"),
    numpy: ({ np }, a) => np.sort(a),
    jax: ({ jnp }, a) => jnp.sort(a),
    onnx: (graph, a) => onnxTop(graph, a, x.shape.at(-1), { largest: 0 })[0],
  };
}

function argsort(x) {
  return {
    name: title("argsort", x),
    inputs: [x],
    // A peer that is not stable may order the few ties differently.
    summarize: (indices) => [Number(indices[0]), Number(indices.at(-1))],
    tensorlane: (_, a) => a.argsort(),
    numpy: ({ np }, a) => np.argsort(a),
    jax: ({ jnp }, a) => jnp.argsort(a),
    onnx: (graph, a) => onnxTop(graph, a, x.shape.at(-1), { largest: 0 })[1],
  };
}

function topk(x, count) {
  return {
    name: title(`top ${count} of`, x),
    inputs: [x],
    tensorlane: ({ temp }, a) => part(temp, a.topk(count), "values"),
    tfjs: ({ tf, temp }, a) => part(temp, tf.topk(a, count), "values"),
    jax({ jax }, a) {
      const [best, indices] = jax.lax.topK(a, count);
      indices.dispose();
      return best;
    },
    onnx: (graph, a) => onnxTop(graph, a, count, {})[0],
  };
}

/** The lines have an odd length, for which all definitions agree. */
function median(x) {
  const count = (x.shape.at(-1) + 1) / 2;
  return {
    name: title("median", x),
    inputs: [x],
    tensorlane: ({ temp }, a) => part(temp, a.median(-1, true), "values"),
    numpy: ({ np }, a) => np.median(a, x.shape.length - 1, true),
    onnx: (graph, a) =>
      graph.op("ReduceMin", [
        onnxTop(graph, a, count, { sorted: 0 })[0],
        graph.constant("int64", [-1]),
      ]),
  };
}

function unique(x) {
  return {
    name: `${title("unique", x)} below ${x.max}`,
    inputs: [x],
    tensorlane: (_, a) => a.unique(),
    numpy: ({ np }, a) => np.unique(a),
    onnx: ({ op }, a) => op("Unique", [a]),
  };
}

function searchsorted(length, x) {
  const step = (x.max - x.min) / length;
  const edges = Array.from({ length }, (_, i) => x.min + i * step);
  const searching = (make, search) => ({
    setup(context) {
      const sequence = make(context);
      return (a) => search(context, sequence, a);
    },
  });
  return {
    name: `${title("searchsorted", x)} in ${length}`,
    inputs: [x],
    tensorlane: searching(
      ({ tl }) => tl.tensor(edges, { dtype: x.dtype }),
      (_, sequence, a) => sequence.searchsorted(a),
    ),
    tfjs: searching(
      ({ tf }) => tf.tensor(edges, [length], x.dtype),
      ({ tf, temp }, sequence, a) => tf.reshape(temp(tf.searchSorted(sequence, a)), a.shape),
    ),
    numpy: searching(
      ({ np }) => np.array(edges, x.dtype),
      ({ np }, sequence, a) => np.searchsorted(sequence, a),
    ),
  };
}

/** An op along the rows of a matrix. `make` gives its case for an input. */
function alongRows(name, make) {
  return atEverySize(`${name} along rows`, [floatsIn(-1e6, 1e6)], (shape) => {
    const { name: _name, inputs: _inputs, ...entries } = make(values("float32", ...shape));
    return entries;
  });
}

export default [
  ...alongRows("sort", sort),
  ...alongRows("argsort", argsort),
  ...alongRows("top 5", (x) => topk(x, 5)),
  ...alongRows("median", median),
  msort(values("float32", 100)),
  msort(values("float32", 200_000)),
  msort(values("float64", 200_000)),
  msort(values("int32", 200_000)),
  msort(values("float32", 300, 300)),
  sort(values("float32", 200_000)),
  sort(values("float32", 100, 1000)),
  sort(values("float32", 5000, 16)),
  argsort(values("float32", 200_000)),
  argsort(values("float64", 100, 1000)),
  argsort(values("int32", 1000, 100)),
  topk(values("float32", 50_000), 50),
  topk(values("float32", 100, 1000), 5),
  median(values("float32", 200_001)),
  median(values("float64", 1000, 101)),
  unique(input("int32", [200_000], { max: 1000 })),
  unique(values("float32", 100_000)),
  searchsorted(100, values("float32", 100_000)),
  searchsorted(100_000, values("float64", 100_000)),
];
