// The elements of a string tensor are int32 codes into a dictionary that belongs to its storage.
// Views share it, eviction leaves it alone, and it is collected with the storage.
import { enter, resident } from "../call.js";
import { core, storageAddress } from "../core.js";
import { setDictionary } from "../memory/residency.js";
import { handleOf, type Tensor } from "../tensor.js";

/** What a string costs beyond its characters. */
const WORD_BYTES = 32;
/** Keeps a tiny tensor from being tidied at every write. */
const SLACK_BYTES = 4096;

const weightOf = (words: readonly string[]) =>
  words.reduce((sum, word) => sum + WORD_BYTES + 2 * word.length, 0);

export class Dictionary {
  /** About the bytes that the words take. */
  weight: number;
  /** The weight when every word was last known to be in use. */
  readonly liveWeight: number;
  /** Once a second storage uses it, it never changes. */
  isShared = false;

  constructor(
    readonly words: string[],
    /** Whether the words are distinct and ascending, so that codes compare as they do. */
    public isOrdered: boolean,
    liveWeight?: number,
  ) {
    this.weight = weightOf(words);
    this.liveWeight = liveWeight ?? this.weight;
  }
}

export const dictionaryOf = (tensor: Tensor): Dictionary =>
  handleOf(tensor).storage?.dictionary as Dictionary;

/** All the codes in a tensor's storage. They are valid only until the next call. */
export function storedCodes(name: string, tensor: Tensor): Int32Array {
  enter(name);
  const handle = handleOf(tensor);
  const address = storageAddress(resident(name, handle));
  return new Int32Array(core.HEAPU8.buffer, address, capacityOf(tensor));
}

export const capacityOf = (tensor: Tensor): number =>
  Math.floor((handleOf(tensor).storage?.bytes ?? 0) / Int32Array.BYTES_PER_ELEMENT);

function compareCodePoints(a: string, b: string): number {
  let same = 0;
  while (same < a.length && a.charCodeAt(same) === b.charCodeAt(same)) same++;
  const differenceAt = (at: number) => (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
  // The last unit in common may be the first half of a pair.
  return differenceAt(same - 1) || differenceAt(same);
}

/** An ordered dictionary of the words that the codes use. The codes are rewritten to suit it. */
export function ordered(codes: Int32Array, words: readonly string[]): Dictionary {
  const ids = new Map<string, number>();
  const idOf = (code: number) => {
    // A storage may have room beyond its elements, with any bits in it.
    const word = words[code] ?? "";
    const known = ids.get(word);
    if (known === undefined) ids.set(word, ids.size);
    return known ?? ids.size - 1;
  };
  // With many repeats, each word is hashed only once.
  const seen = new Int32Array(words.length < codes.length ? words.length : 0).fill(-1);
  const found = codes.map((code) => {
    if (code >>> 0 >= seen.length) return idOf(code);
    if (seen[code] < 0) seen[code] = idOf(code);
    return seen[code];
  });

  const sorted = [...ids.keys()];
  // Without surrogates, the engine's order by UTF-16 unit is the same.
  sorted.sort(sorted.some((word) => /[\ud800-\udfff]/.test(word)) ? compareCodePoints : undefined);
  const ranks = new Int32Array(sorted.length);
  for (const [rank, word] of sorted.entries()) ranks[ids.get(word) as number] = rank;
  for (let i = 0; i < codes.length; i++) codes[i] = ranks[found[i]];
  return new Dictionary(sorted, true);
}

/**
 * The union of ordered dictionaries, and for each its codes in that. The largest is only walked, so
 * that looking a word up in a vocabulary does not hash all of it.
 */
export function merge(dictionaries: Dictionary[]): [Dictionary, Map<Dictionary, Int32Array>] {
  const [largest, ...others] = dictionaries.toSorted((a, b) => b.words.length - a.words.length);
  const listed = others.flatMap(({ words }) => words);
  const listedCodes = new Int32Array(listed.length).map((_, i) => i);
  const extras = ordered(listedCodes, listed).words;

  const words: string[] = [];
  const own = largest.words;
  const ownCodes = new Int32Array(own.length);
  const extraCodes = new Int32Array(extras.length);
  for (let i = 0, j = 0; i < own.length || j < extras.length; ) {
    const order =
      j === extras.length ? -1 : i === own.length ? 1 : compareCodePoints(own[i], extras[j]);
    const code = words.push(order < 0 ? own[i] : extras[j]) - 1;
    if (order <= 0) ownCodes[i++] = code;
    if (order >= 0) extraCodes[j++] = code;
  }

  const translations = new Map([[largest, ownCodes]]);
  let next = 0;
  for (const other of others) {
    const codes = listedCodes.subarray(next, next + other.words.length);
    translations.set(
      other,
      codes.map((code) => extraCodes[code]),
    );
    next += codes.length;
  }
  return [new Dictionary(words, true), translations];
}

/** Gives a storage an ordered dictionary of its own, without unused words. No element changes. */
export function tidy(name: string, tensor: Tensor, from = dictionaryOf(tensor)): void {
  setDictionary(handleOf(tensor), ordered(storedCodes(name, tensor), from.words));
}

/** Gives a new storage the dictionary of its codes, or the part that it uses if that is small. */
export function inherit(name: string, tensor: Tensor, dictionary: Dictionary): void {
  if (dictionary.words.length > 2 * capacityOf(tensor)) {
    tidy(name, tensor, dictionary);
  } else {
    dictionary.isShared = true;
    setDictionary(handleOf(tensor), dictionary);
  }
}

/**
 * Adds words to a storage's dictionary, and returns the code of the first. Overwritten words are
 * dropped once they may outweigh the rest, so a write takes constant time on average.
 */
export function appendWords(name: string, tensor: Tensor, words: readonly string[]): number {
  const before = dictionaryOf(tensor);
  if (before.weight > 2 * before.liveWeight + 4 * capacityOf(tensor) + SLACK_BYTES) {
    tidy(name, tensor);
  }
  let own = dictionaryOf(tensor);
  if (own.isShared) own = new Dictionary([...own.words], false, own.liveWeight);
  const first = own.words.length;
  for (const word of words) own.words.push(word);
  own.weight += weightOf(words);
  own.isOrdered = false;
  setDictionary(handleOf(tensor), own);
  return first;
}
