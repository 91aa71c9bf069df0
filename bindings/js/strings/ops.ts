// Ops on strings run as int32 ops on their codes, once all operands agree on what those mean. C++
// checks the arguments, and decides which ops take strings.
import { callInternal, send } from "../call.js";
import { type DType, dtypeNamed } from "../dtype.js";
import { internalFunctions } from "../generated/tables.js";
import { describe, isPlainObject } from "../guard.js";
import { setDictionary } from "../memory/residency.js";
import { scope } from "../memory/scope.js";
import { handleOf, isTensor, type Tensor } from "../tensor.js";
import {
  appendWords,
  capacityOf,
  Dictionary,
  dictionaryOf,
  inherit,
  merge,
  storedCodes,
  tidy,
} from "./dictionary.js";
import { callOnCodes, fromWords, isStringTensor, requireRoom, wordsOf } from "./words.js";

const FILLS = /^(zeros|empty|full)(Like)?$/;
const STORES = /^(set|copy_|fill_|scatter_)$/;
const ADDS = /^add[N_]?$/;
/** These compare elements, or take them from several operands. */
const COMBINES =
  /^(eq|ne|[lg][te]|equal|(f|a|arg)?(max|min)|(max|min)imumN?|clamp|where|maskedFill|scatter|cat|stack|(arg|m)?sort|topk|median|searchsorted|unique)_?$/;
/** Options whose text is no operand. */
const SETTINGS = ["dtype", "device", "side"];
/** These are called under the name of the op that needs them. */
const HELPERS = [internalFunctions.dtype, internalFunctions.readable];

interface Call {
  name: string;
  index: number;
  args: unknown[];
  named: Record<string, unknown>;
}

const run = ({ name, index, args, named }: Call) =>
  send(name, index, args, args.length, named, true);

/** A copy of a call with each argument, or each item of a list, replaced. */
function mapOperands(call: Call, replace: (value: unknown) => unknown): Call {
  const visit = (value: unknown) => (Array.isArray(value) ? value.map(replace) : replace(value));
  const named = Object.entries(call.named).map(([key, value]) => [
    key,
    SETTINGS.includes(key) ? value : visit(value),
  ]);
  // The index of `set` holds slices, which are text too.
  const args = call.args.map((value, i) => (call.name === "set" && i === 1 ? value : visit(value)));
  return { ...call, args, named: Object.fromEntries(named) };
}

function operandsOf(call: Call): Tensor[] {
  const operands: Tensor[] = [];
  mapOperands(call, (value) => isStringTensor(value) && operands.push(value));
  return operands;
}

/** Runs a call whose new string tensors hold codes into this dictionary. */
function runWith(call: Call, dictionary = new Dictionary([], true)): unknown {
  const result = run(call);
  for (const item of isPlainObject(result) ? Object.values(result) : [result].flat()) {
    if (isStringTensor(item) && dictionaryOf(item) === null) inherit(call.name, item, dictionary);
  }
  return result;
}

function copyOf(name: string, tensor: Tensor): Tensor {
  const copy = callOnCodes("to", name, [tensor, undefined, undefined, false, true]);
  inherit(name, copy, dictionaryOf(tensor));
  return copy;
}

function fill(call: Call): unknown {
  const { name, args, named } = call;
  const string = dtypeNamed("string");
  const isFull = name.startsWith("full");
  const word = isFull ? (args[1] ?? named.fillValue) : "";
  const model = name.endsWith("Like") ? (args[0] ?? named.input) : word;
  const wantsStrings =
    named.dtype == null
      ? isStringTensor(model) || (isFull && typeof model === "string")
      : (callInternal("dtype", name, [named.dtype]) as DType) === string;
  if (!wantsStrings) return run(call);
  if (typeof word !== "string") {
    throw new TypeError(`${name}: strings never mix with numbers, got ${describe(word)}`);
  }
  if (isFull && args[1] === word) args[1] = 0;
  else if (isFull) named.fillValue = 0;
  const codes = run({ ...call, named: { ...named, dtype: "int32" } }) as Tensor;
  storedCodes(name, codes).fill(0);
  const result = callOnCodes("reinterpret", name, [codes, string]);
  setDictionary(handleOf(result), new Dictionary([word], true));
  return result;
}

/** A copy of `source` in codes of the target's storage. */
function recodedFor(name: string, target: Tensor, source: Tensor): Tensor {
  const copy = copyOf(name, source);
  const first = appendWords(name, target, dictionaryOf(copy).words);
  const codes = storedCodes(name, copy);
  for (let i = 0; i < codes.length; i++) codes[i] += first;
  return copy;
}

function store(call: Call, operands: Tensor[]): unknown {
  const target = call.args[0] ?? call.named.input;
  const source = operands.find((operand) => operand !== target);
  if (!isStringTensor(target) || source === undefined) return run(call);
  const recoded = recodedFor(call.name, target, source);
  return run(mapOperands(call, (value) => (value === source ? recoded : value)));
}

/** Stand-ins for the operands, all with one ordered dictionary. */
function align(name: string, operands: Tensor[]): Map<unknown, Tensor> {
  const standIns = new Map<unknown, Tensor>();
  for (const operand of new Set(operands)) {
    // A small view does not pay for all of its storage.
    const standIn = capacityOf(operand) > 2 * operand.numel ? copyOf(name, operand) : operand;
    if (!dictionaryOf(standIn).isOrdered) tidy(name, standIn);
    standIns.set(operand, standIn);
  }
  const dictionaries = new Set([...standIns.values()].map(dictionaryOf));
  if (dictionaries.size === 1) return standIns;
  const [merged, translations] = merge([...dictionaries]);
  for (const [operand, standIn] of standIns) {
    const own = dictionaryOf(standIn);
    if (own.words.length === merged.words.length) continue;
    const copy = callOnCodes("to", name, [standIn, undefined, undefined, false, true]);
    const translation = translations.get(own) as Int32Array;
    const codes = storedCodes(name, copy);
    for (let i = 0; i < codes.length; i++) codes[i] = translation[codes[i]];
    merged.isShared = true;
    setDictionary(handleOf(copy), merged);
    standIns.set(operand, copy);
  }
  return standIns;
}

/** If an op has returned a stand-in, the tensor that it stands for is the op's target. */
function targetOf(result: unknown, standIns: Map<unknown, Tensor>): Tensor | undefined {
  return [...standIns].find(([, standIn]) => standIn === result)?.[0] as Tensor | undefined;
}

const overwrite = (name: string, target: Tensor, source: Tensor) =>
  callOnCodes("set", name, [target, [], recodedFor(name, target, source)]);

function combine(call: Call, operands: Tensor[]): unknown {
  const standIns = align(call.name, operands);
  const [first] = standIns.values();
  const aligned = mapOperands(call, (value) => standIns.get(value) ?? value);
  const result = runWith(aligned, dictionaryOf(first));
  const target = targetOf(result, standIns) ?? result;
  return target === result ? result : overwrite(call.name, target as Tensor, result as Tensor);
}

function concatenate(call: Call, operands: Tensor[]): unknown {
  const { name, named } = call;
  // A run on meta checks the call, and finds its shape and its target.
  const twins = new Map<unknown, Tensor>();
  const twinOf = (tensor: Tensor) =>
    twins.get(tensor) ?? twins.set(tensor, callOnCodes("to", name, [tensor, "meta"])).get(tensor);
  const plan = run(mapOperands(call, (value) => (isTensor(value) ? twinOf(value) : value)));
  const { shape, numel } = plan as Tensor;
  requireRoom(name, numel);

  const { input, other, accumulate } = named;
  const terms = [accumulate, ...call.args, input, other, named.operands].flat();
  const words = new Array<string>(numel).fill("");
  let characters = 0;
  for (const term of terms.filter((value) => operands.includes(value as Tensor))) {
    const expanded = callOnCodes("broadcast", name, [term, shape]);
    for (const [i, word] of wordsOf(name, expanded).entries()) {
      characters += word.length;
      requireRoom(name, numel, characters);
      words[i] += word;
    }
  }
  const sum = fromWords(name, words, shape);
  const target = targetOf(plan, twins);
  return target === undefined ? sum : overwrite(name, target, sum);
}

/** Whether this function takes a JavaScript string as a scalar. */
export const takesStringScalars = (name: string): boolean =>
  [FILLS, STORES, ADDS, COMBINES].some((names) => names.test(name));

/** Makes a call among whose arguments are strings, string tensors or their dtype. */
export function callWithStrings(given: Call): unknown {
  const { name, index } = given;
  if (HELPERS.includes(index) || !takesStringScalars(name)) {
    const [source] = operandsOf(given);
    return runWith(given, source && dictionaryOf(source));
  }
  return scope(() => {
    if (FILLS.test(name)) return fill(given);
    const call = mapOperands(given, (value) =>
      typeof value === "string" ? fromWords(name, [value], []) : value,
    );
    const operands = operandsOf(call);
    const isBare = operands.length === 0 || operands.some(({ device }) => device.type === "meta");
    if (isBare) return runWith(call);
    if (STORES.test(name)) return store(call, operands);
    return ADDS.test(name) ? concatenate(call, operands) : combine(call, operands);
  });
}
