// Arguments for the junk test. Each is a function, so that every call gets values of its own.
import * as tl from "tensorlane";

const constants = (...values) => values.map((value) => Object.assign(() => value, { value }));

function disposed() {
  const x = tl.ones([2, 3]);
  x.dispose();
  return x;
}

function detached() {
  const bytes = new Uint8Array(8);
  structuredClone(bytes.buffer, { transfer: [bytes.buffer] });
  return bytes;
}

function cyclic(container, ...keys) {
  for (const key of keys) container[key] = container;
  return container;
}

const plainTensors = [
  () => tl.ones([2, 3]),
  () => tl.ones([3, 3]).T,
  () => tl.arange(3),
  () => tl.tensor([0.5, -2, Number.NaN]),
];

export const tensors = [
  ...plainTensors,
  () => tl.tensor(2),
  () => tl.ones([1, 2, 3, 3]),
  () => tl.ones([2, 2, 4], { dtype: tl.uint8 }),
  () => tl.tensor([true, false, true]),
  () => tl.tensor([2n ** 62n, -(2n ** 63n), 2n ** 32n]),
  () => tl.tensor(Int32Array.of(-1, -(2 ** 31), 2 ** 31 - 1)),
  () => tl.ones([3], { dtype: tl.complex64 }),
  () => tl.ones([2, 3], { dtype: tl.float16 }).get("::-1", "::-1"),
  () => tl.ones([1]).expand(3, 3),
  () => tl.ones(Array(16).fill(1)),
  () => tl.zeros([0]),
  () => tl.zeros([3, 0], { dtype: tl.int32 }),
  () => tl.zeros([0, 2 ** 40]).get(":", `${2 ** 39}:`),
  () => tl.zeros([2 ** 40, 0]),
  () => tl.zeros([2, 3], { device: "meta" }),
  () => tl.zeros([2 ** 33, 2 ** 15], { device: "meta" }),
  disposed,
];

const smallNumbers = constants(0, 1, 1, 2, 3, -1);
const numbers = [
  ...smallNumbers,
  ...constants(-0, 0.5, 17, -17, Number.NaN, Infinity, -Infinity, 1e300, 5e-324),
  ...constants(2 ** 31, -(2 ** 31), 2 ** 32, 2 ** 32 + 1, 2 ** 53, 2 ** 63, -(2 ** 63)),
  ...constants(1n, 2n ** 63n - 1n, -(2n ** 63n), 2n ** 200n),
];

const lists = [
  ...constants([], [0], [1, 0], [2, 3], [0, 0], [-1, -1], [1.5], [2 ** 32, 2 ** 32], [2 ** 53, 0]),
  () => Array(17).fill(1),
];

const strings = constants(
  ...["", "cpu", "meta", "cuda:999", "float32", "::0", "...", "1:", "ij,jk->ik", "fro"],
  ...["__proto__", "constructor", "\ud800\0", "9".repeat(400)],
);

export const anything = [
  ...tensors,
  ...numbers,
  ...lists,
  ...strings,
  ...constants(undefined, null, true, false, Symbol("junk"), Number, tl.channelsLast),
  ...constants(tl.float32, tl.bool, tl.int64, tl.complex128),
  ...constants(
    (x) => x,
    async () => {},
  ),
  () => ({}),
  () => Object.create(null),
  () => Object.create(tl.Tensor.prototype),
  () => new Proxy(tl.ones([2]), {}),
  () => ({ length: 2 ** 40, width: -1, data: null }),
  () => ({ x: tl.ones([2]) }),
  () => new Map(),
  () => [[1, 2], [3]],
  () => [null, "a", {}],
  () => [tl.ones([2]), disposed()],
  () => [tl.ones([2]), tl.ones([2])],
  () => new Array(2 ** 32 - 1),
  () => cyclic([], 0, 1),
  () => cyclic({}, "dtype", "self"),
  () => new Float32Array(6),
  () => new Uint8Array(64).fill(255),
  () => new ArrayBuffer(7),
  () => new DataView(new ArrayBuffer(8)),
  detached,
  () => new tl.Complex(Number.NaN, 1),
  () => new tl.TypedInt(-1, tl.int8),
  () => tl.device("cuda:1"),
];

/** Values of the right kind, which get past the first check to the ones behind it. */
export function valuesOfType(type) {
  if (/(Tensor|Operand)\[\]/.test(type)) {
    return tensors.flatMap((make) => [() => [make(), make()], () => [tl.ones([3]), make()]]);
  }
  const byType = {
    Tensor: tensors,
    Operand: [...tensors, ...numbers],
    Scalar: numbers,
    number: [...smallNumbers, ...smallNumbers, ...numbers],
    Dims: [...lists, ...smallNumbers],
    boolean: constants(true, false),
    string: strings,
    DTypeLike: constants(tl.bool, tl.uint8, tl.int64, tl.float16, tl.float64, tl.complex64),
    DeviceLike: constants("cpu", "meta"),
  };
  return byType[type] ?? anything;
}

/** For functions that the table does not describe. */
export const likelyValues = [...plainTensors, ...smallNumbers, ...smallNumbers];
export const likelyOptions = ["dtype", "shape", "device", "dim", "metadata", "signal", "out"];

/** A function that may take a string for an address gets none. */
export const withoutStrings = (values) => values.filter((make) => !strings.includes(make));
