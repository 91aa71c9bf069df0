// Between string tensors and arrays of JavaScript strings.
import { send } from "../call.js";
import { dtypeNamed } from "../dtype.js";
import { internalFunctions } from "../generated/tables.js";
import { OFFSET } from "../memory/natives.js";
import { layoutOf, setDictionary } from "../memory/residency.js";
import { withRowMajor } from "../read.js";
import { handleOf, isTensor, type Tensor } from "../tensor.js";
import { Dictionary, dictionaryOf, storedCodes } from "./dictionary.js";

/** Engines abort, rather than throw, when their own heap runs out. */
const MAX_WORDS = 2 ** 24;
const MAX_CHARACTERS = 2 ** 29;

export const isStringTensor = (value: unknown): value is Tensor =>
  isTensor(value) && value.dtype.name === "string";

export function requireRoom(name: string, words: number, characters = 0): void {
  if (words <= MAX_WORDS && characters <= MAX_CHARACTERS) return;
  throw new RangeError(
    `${name}: one call makes at most ${MAX_WORDS} strings, with ${MAX_CHARACTERS} characters in all`,
  );
}

/** As `callInternal`, on the bare codes. A new string tensor has no dictionary yet. */
export function callOnCodes(
  internal: keyof typeof internalFunctions,
  name: string,
  args: readonly unknown[],
): Tensor {
  return send(name, internalFunctions[internal], args, args.length, null, true) as Tensor;
}

/** A contiguous tensor, which takes over the array. */
export function fromWords(name: string, words: string[], shape: unknown): Tensor {
  const tensor = callOnCodes("allocate", name, [shape, dtypeNamed("string"), words.length]);
  const codes = storedCodes(name, tensor);
  for (let i = 0; i < codes.length; i++) codes[i] = i;
  setDictionary(handleOf(tensor), new Dictionary(words, words.length <= 1));
  return tensor;
}

/** Reads a contiguous tensor. It is valid only until the next call. */
export function wordReader(name: string, contiguous: Tensor): (index: number) => string {
  const codes = storedCodes(name, contiguous).subarray(layoutOf(handleOf(contiguous))[OFFSET]);
  const { words } = dictionaryOf(contiguous);
  return (index) => words[codes[index]];
}

/** The elements in row-major order. */
export function wordsOf(name: string, tensor: Tensor): string[] {
  requireRoom(name, tensor.numel);
  return withRowMajor(name, tensor, false, (contiguous) => {
    const wordAt = wordReader(name, contiguous);
    return Array.from({ length: contiguous.numel }, (_, index) => wordAt(index));
  });
}
