// Repeats a known elementwise result at other lengths, layouts and broadcasts.
import * as tl from "tensorlane";
import { assertTensor } from "./compare.mjs";
import { expanded, layouts } from "./layouts.mjs";

const WORDS = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array };
const count = (shape) => shape.reduce((a, b) => a * b, 1);
const indices = (length, indexAt) => new Uint32Array(length).map((_, i) => indexAt(i));

/** Every tail of a loop that takes four vectors at a time, and the lengths around a second turn. */
export function tailLengths(itemsize) {
  const turn = 64 / itemsize;
  return [...Array(turn + 2).keys(), 2 * turn - 1, 2 * turn, 2 * turn + 1, 255, 257];
}

/** The elements of a vector at these indices, gathered in JS so that no kernel is involved. */
export function take(vector, picked, shape = [picked.length]) {
  const { dtype } = vector;
  const Word = WORDS[Math.min(dtype.itemsize, 4)];
  const width = dtype.itemsize / Word.BYTES_PER_ELEMENT;
  const source = new Word(vector.toBytes().buffer);
  const target = new Word(picked.length * width);
  for (let i = 0; i < picked.length; i++) {
    for (let k = 0; k < width; k++) target[i * width + k] = source[picked[i] * width + k];
  }
  return tl.fromBytes(target, { dtype, shape });
}

/** For each element of `shape`, the index of the element of `from` that is broadcast to it. */
function broadcastIndices(from, shape) {
  let result = [0];
  let stride = 1;
  for (let back = 1; back <= shape.length; back++) {
    const size = from.at(-back) ?? 1;
    const inner = result;
    const step = size === 1 ? 0 : stride;
    result = new Uint32Array(shape.at(-back) * inner.length);
    for (let i = 0, at = 0; at < result.length; i++) {
      for (let k = 0; k < inner.length; k++) result[at++] = i * step + inner[k];
    }
    stride *= size;
  }
  return result;
}

/**
 * Checks that `run` gives the same bits, NaN payloads apart, however its operands are arranged.
 * The operands are equally long vectors that `run` accepts in any combination of their elements.
 */
export class Sweep {
  constructor(label, run, operands, random) {
    Object.assign(this, { label, run, operands, random });
    this.result = run(...operands);
  }

  #draw(length) {
    const known = this.result.numel;
    return indices(length, () => this.random.uint32() % known);
  }

  #expect(what, actual, expected, operands) {
    assertTensor(actual, expected, { label: `${this.label}, ${what}`, operands });
  }

  /** Operands of this shape, and their result. */
  #sample(shape) {
    const picked = this.#draw(count(shape));
    const operands = this.operands.map((x) => take(x, picked, shape));
    return { operands, expected: take(this.result, picked, shape) };
  }

  /** Vectors of each length, which begin at varying alignments. */
  lengths(lengths) {
    const { operands, expected } = this.#sample([Math.max(...lengths) + 3]);
    for (const length of lengths) {
      const slice = `${length % 4}:${(length % 4) + length}`;
      const parts = operands.map((x) => x.get(slice));
      this.#expect(`length ${length}`, this.run(...parts), expected.get(slice), parts);
    }
  }

  /** Each layout for all the operands at once, and for one operand alone. */
  layouts(shape, names = Object.keys(layouts)) {
    const { operands, expected } = this.#sample(shape);
    for (const name of names) {
      const what = `${name} [${shape}]`;
      const placed = operands.map(layouts[name]);
      this.#expect(what, this.run(...placed), expected, operands);
      if (operands.length === 1) continue;
      const alone = this.random.integer(0, operands.length);
      const mixed = operands.with(alone, placed[alone]);
      this.#expect(`operand ${alone} ${what}`, this.run(...mixed), expected, operands);
    }
  }

  expanded(shape, times) {
    const { operands, expected } = this.#sample(shape);
    const actual = this.run(...operands.map((x) => expanded(x, times)));
    const repeated = indices(times * expected.numel, (i) => i % expected.numel);
    this.#expect(`expanded [${shape}]`, actual, take(expected, repeated, [times, ...shape]));
  }

  /** Operands of these shapes, reused in turn if there are fewer, against full-sized copies. */
  broadcast(shape, ...shapes) {
    const small = this.operands.map((x, i) => {
      const own = shapes[i % shapes.length];
      return take(x, this.#draw(count(own)), own);
    });
    const full = small.map((x) => take(x, broadcastIndices(x.shape, shape), shape));
    const what = `broadcast ${shapes.map((own) => `[${own}]`).join(" with ")}`;
    this.#expect(what, this.run(...small), this.run(...full), full);
  }

  /** Each operand in turn as the JS scalar `scalarOf(tensor)`, against a vector of that value. */
  scalars(length, scalarOf) {
    const { operands } = this.#sample([length]);
    for (const [position, vector] of this.operands.entries()) {
      const [index] = this.#draw(1);
      const scalar = scalarOf(vector.get(index));
      const full = operands.with(position, take(vector, new Uint32Array(length).fill(index)));
      const actual = this.run(...operands.with(position, scalar));
      this.#expect(`operand ${position} as the scalar ${scalar}`, actual, this.run(...full), full);
    }
  }
}
