// The inputs at which every op is timed. Their sizes are odd, so that every row has a tail.
import { input } from "./inputs.mjs";

const sizes = { small: [7, 13], cached: [127, 129], large: [1999, 2001] };
const FRAME = [259, 515];
const INNER = FRAME.map((size) => size - 2);

/** Each library's way to leave out the border of a matrix. The time includes it. */
const withoutBorder = {
  tensorlane: ({ temp }, x) => temp(x.get("1:-1", "1:-1")),
  tfjs: ({ tf, temp }, x) => temp(tf.slice(x, [1, 1], INNER)),
  numpy: ({ temp }, x) => temp(x.slice("1:-1", "1:-1")),
  jax: (_, x) => x.slice(...INNER.map((size) => [1, 1 + size])),
  onnx: ({ op, constant }, x) =>
    op("Slice", [x, constant("int64", [1, 1]), constant("int64", [-1, -1])]),
};

function onViews(entries) {
  const viewed = Object.entries(withoutBorder).map(([library, view]) => {
    const ways = [entries[library] ?? []].flat().map(
      (way) =>
        (context, ...inputs) =>
          way(context, ...inputs.map((x) => view(context, x))),
    );
    return [library, ways.length > 0 ? ways : undefined];
  });
  return { ...entries, ...Object.fromEntries(viewed) };
}

/**
 * An op's cases at each size and on a strided view. An operand is a dtype, or `{ dtype, min, max }`.
 * `entries` may be a function of the shape. `streams` asks for a comparison with a plain copy.
 */
export function atEverySize(title, operands, entries, { streams = false } = {}) {
  const entriesFor = typeof entries === "function" ? entries : () => entries;
  const inputsOf = (shape) =>
    operands.map((x) => (typeof x === "string" ? input(x, shape) : input(x.dtype, shape, x)));
  const cases = Object.entries(sizes).map(([size, shape]) => ({
    name: `${title}, ${size}`,
    inputs: inputsOf(shape),
    streams: streams && size === "large",
    ...entriesFor(shape),
  }));
  if (operands.length === 0) return cases;
  const view = { name: `${title}, view`, inputs: inputsOf(FRAME), ...onViews(entriesFor(INNER)) };
  return [...cases, view];
}

export const floatsIn = (min, max) => ({ dtype: "float32", min, max });
