// Tells apart the forms of a `to()` call that the library has accepted.
import * as tl from "tensorlane";

export const FORMS = {
  device: ["device", "dtype", "nonBlocking", "copy"],
  dtype: ["dtype", "nonBlocking", "copy"],
  tensor: ["tensor", "nonBlocking", "copy"],
};

export interface Match {
  form: keyof typeof FORMS;
  /** The slots that the call fills. */
  slots: string[];
}

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;

const isDType = (value: unknown) =>
  [Number, BigInt, Boolean].some((type) => type === value) ||
  (isObject(value) && "itemsize" in value);

const isDevice = (value: unknown) =>
  value === null ||
  ["undefined", "string", "bigint"].includes(typeof value) ||
  Number.isSafeInteger(value) ||
  value instanceof tl.device("cpu").constructor;

function formOf([first, second]: unknown[], named: string[]): Match["form"] {
  if (named.includes("tensor")) return "tensor";
  if (isDevice(first) && typeof second !== "boolean") return "device";
  return first === undefined || isDType(first) ? "dtype" : "tensor";
}

export function matchOf(args: unknown[]): Match {
  const last = args.at(-1);
  const options = isObject(last) && last.constructor === Object ? last : undefined;
  const positional = options ? args.slice(0, -1) : args;
  const named = Object.entries(options ?? {})
    .filter(([, value]) => value !== undefined)
    .map(([name]) => name);
  const form = formOf(positional, named);
  const byPosition = FORMS[form].filter((_, slot) => positional[slot] !== undefined);
  return { form, slots: [...byPosition, ...named] };
}
