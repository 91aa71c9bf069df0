// Whole expressions. tensorlane runs each through `compile`, and jax-js also through `jit`.
import { input } from "../inputs.mjs";

const compiled = (fn) => ({ setup: ({ tl }) => tl.compile((...inputs) => fn(tl, ...inputs)) });

/** Each library's arithmetic under one set of names, with its intermediates freed. */
const arithmetic = {
  tensorlane: ({ tl }) => tl,
  tfjs: ({ tf, temp }) =>
    freeing(temp, { add: tf.add, sub: tf.sub, mul: tf.mul, div: tf.div, tanh: tf.tanh }),
  numpy: ({ np, temp }) =>
    freeing(temp, {
      add: np.add,
      sub: np.subtract,
      mul: np.multiply,
      div: np.divide,
      tanh: np.tanh,
    }),
  // Its ops consume their arguments, so an input that is used again needs another reference.
  jax: ({ jnp }) => ({
    add: jnp.add,
    sub: jnp.subtract,
    mul: jnp.multiply,
    div: jnp.divide,
    tanh: jnp.tanh,
    again: (x) => x.ref,
  }),
  onnx({ op, constant }) {
    const node =
      (type) =>
      (...operands) =>
        op(
          type,
          operands.map((x) => (typeof x === "number" ? constant("float32", x) : x)),
        );
    return {
      add: node("Add"),
      sub: node("Sub"),
      mul: node("Mul"),
      div: node("Div"),
      tanh: node("Tanh"),
    };
  },
};

/** Marks each result as an intermediate once another op takes it. */
function freeing(temp, ops) {
  const made = new Set();
  const wrap =
    (op) =>
    (...operands) => {
      for (const operand of operands) if (made.delete(operand)) temp(operand);
      const result = op(...operands);
      made.add(result);
      return result;
    };
  return Object.fromEntries(Object.entries(ops).map(([name, op]) => [name, wrap(op)]));
}

/** One formula for every library. */
function everywhere(formula) {
  const entries = Object.entries(arithmetic).map(([library, ops]) => [
    library,
    (given, ...inputs) => formula(ops(given), ...inputs),
  ]);
  return { ...Object.fromEntries(entries), tensorlane: compiled(formula) };
}

function gelu({ add, mul, tanh, again = (x) => x }, x) {
  const cube = mul(mul(again(x), again(x)), again(x));
  const inner = mul(add(mul(cube, 0.044715), again(x)), 0.7978845608);
  return mul(mul(x, 0.5), add(tanh(inner), 1));
}

function polynomial({ add, mul, again = (x) => x }, x) {
  let value = add(mul(again(x), 0.11), 0.23);
  for (const coefficient of [0.31, 0.47, 0.59]) value = add(mul(value, again(x)), coefficient);
  return add(mul(value, x), 0.67);
}

const SIDE = 1000;
const SHIFTS = [
  [0, 1],
  [2, 1],
  [1, 0],
  [1, 2],
  [1, 1],
];

/** `window(row, column)` gives the inner square, moved by one less than each. */
function stencil({ add, mul }, window) {
  const [up, down, left, right, centre] = SHIFTS.map(([row, column]) => window(row, column));
  return add(mul(add(add(add(up, down), left), right), 0.2), mul(centre, 0.25));
}

const range = (start) => `${start}:${start + SIDE - 2}`;
const million = input("float32", [SIDE, SIDE], { min: -3, max: 3 });
const channels = (min, max) => input("float32", [3], { min, max });

export default [
  { name: "GELU from primitives [1000, 1000]", inputs: [million], ...everywhere(gelu) },
  { name: "polynomial of degree 5 [1000, 1000]", inputs: [million], ...everywhere(polynomial) },
  {
    name: "normalize uint8 HWC to float32 CHW [480, 640, 3]",
    inputs: [
      input("uint8", [480, 640, 3], { min: 0, max: 256 }),
      channels(0.4, 0.5),
      channels(0.2, 0.3),
    ],
    tensorlane: compiled((_, pixels, mean, std) =>
      pixels.div(255).sub(mean).div(std).permute(2, 0, 1).contiguous(),
    ),
    numpy({ np, temp }, pixels, mean, std) {
      const centred = temp(np.subtract(temp(np.divide(temp(pixels.astype("float32")), 255)), mean));
      return np.ascontiguousarray(np.transpose(temp(np.divide(centred, std)), [2, 0, 1]));
    },
    onnx({ op, cast, constant }, pixels, mean, std) {
      // Transposing first spares it the slow broadcast along three channels.
      const planes = cast(op("Transpose", [pixels], { perm: [2, 0, 1] }), "float32");
      const perPlane = (x) => op("Reshape", [x, constant("int64", [3, 1, 1])]);
      return op("Div", [
        op("Sub", [op("Div", [planes, constant("float32", 255)]), perPlane(mean)]),
        perPlane(std),
      ]);
    },
  },
  {
    name: "squared distances [10000, 384] to a query",
    inputs: [input("float32", [10000, 384]), input("float32", [384])],
    tensorlane: compiled((_, rows, query) => rows.sub(query).square().sum(1)),
    tfjs: ({ tf, temp }, rows, query) => tf.sum(temp(tf.squaredDifference(rows, query)), 1),
    numpy: ({ np, temp }, rows, query) =>
      np.sum(temp(np.square(temp(np.subtract(rows, query)))), 1),
    jax: ({ jnp }, rows, query) => jnp.square(rows.sub(query)).sum(1),
    onnx: ({ op, constant }, rows, query) =>
      op("ReduceSumSquare", [op("Sub", [rows, query]), constant("int64", [1])], { keepdims: 0 }),
  },
  {
    name: "5-point stencil [1000, 1000]",
    inputs: [million],
    tensorlane: compiled((tl, x) => stencil(tl, (row, column) => x.get(range(row), range(column)))),
    tfjs: (given, x) =>
      stencil(arithmetic.tfjs(given), (row, column) =>
        given.temp(given.tf.slice(x, [row, column], [SIDE - 2, SIDE - 2])),
      ),
    numpy: (given, x) =>
      stencil(arithmetic.numpy(given), (row, column) => x.slice(range(row), range(column))),
    jax(given, x) {
      const result = stencil(arithmetic.jax(given), (row, column) =>
        x.ref.slice([row, row + SIDE - 2], [column, column + SIDE - 2]),
      );
      x.dispose();
      return result;
    },
    onnx(given, x) {
      const corner = (row, column) => given.constant("int64", [row, column]);
      return stencil(arithmetic.onnx(given), (row, column) =>
        given.op("Slice", [x, corner(row, column), corner(row + SIDE - 2, column + SIDE - 2)]),
      );
    },
  },
  {
    name: "sum of eight [500, 500]",
    inputs: Array(8).fill(input("float32", [500, 500])),
    ...everywhere(({ add }, ...terms) => terms.reduce((sum, term) => add(sum, term))),
    onnx: ({ op }, ...terms) => op("Sum", terms),
  },
];
