// Every call into C++ passes through here.
import { _apply, _call_short, type NativeTensor } from "./core.js";
import { internalFunctions } from "./generated/tables.js";
import { block, isPlainObject, refuseIfBlocked } from "./guard.js";
import { releaseNative, takeNative } from "./memory/natives.js";
import { dropClosedOwners, enlist, firstOwner } from "./memory/owners.js";
import { beginCall } from "./memory/pool.js";
import { trim } from "./memory/pressure.js";
import { adopt, type Handle, restore, touch } from "./memory/residency.js";
import { callWithStrings, takesStringScalars } from "./strings/ops.js";
import { handleOf, isTensor, type Tensor, wrap } from "./tensor.js";
import { exchange, HAS_STRINGS, readReply, throwReply } from "./wire.js";

/** What a short call returns if a tensor needs the general way. */
const NOT_SHORT = -2;

export function isAlive(handle: Handle): boolean {
  if (handle.native !== null) return true;
  dropClosedOwners(handle);
  return handle.owners !== null;
}

export function requireAlive(name: string, handle: Handle): Handle {
  if (isAlive(handle)) return handle;
  throw new Error(
    `${name}: the tensor has been disposed, by dispose(), using or the end of a scope`,
  );
}

/** The C++ tensor behind a handle, moved back in if it was evicted, and pinned for this call. */
export function resident(name: string, handle: Handle): NativeTensor {
  if (handle.native !== null) {
    touch(handle);
    return handle.native;
  }
  if (!restore(requireAlive(name, handle))) throwReply(name);
  enlist(handle);
  return resident(name, handle);
}

/** Starts a call: what earlier ones pinned may now be evicted. */
export function enter(name: string): void {
  refuseIfBlocked(name);
  beginCall();
  trim();
}

const isRefusedText = (name: string, error: unknown) =>
  error instanceof TypeError && takesStringScalars(name) && /scalars?, got .*"/.test(error.message);

/** With `asCodes`, the caller sees to the dictionaries of any string tensors. */
export function send(
  name: string,
  index: number,
  args: readonly unknown[],
  count: number,
  named: Record<string, unknown> | null,
  asCodes = false,
): unknown {
  enter(name);
  // A getter or a proxy among the arguments could otherwise start a call in the middle of this one.
  block("while the arguments of another call are being read");
  try {
    const result = exchange(name, index, args, count, named, asCodes);
    if (result !== HAS_STRINGS) return result;
  } catch (error) {
    // C++ takes no text as an operand, which spares all other calls a search for it.
    if (asCodes || !isRefusedText(name, error)) throw error;
  } finally {
    block(null);
  }
  return callWithStrings({ name, index, args: args.slice(0, count), named: { ...named } });
}

/** Calls a C++ function with a user's arguments, of which a final plain object holds named ones. */
export function call(name: string, index: number, args: readonly unknown[]): unknown {
  let count = args.length;
  while (count > 0 && args[count - 1] === undefined) count--;
  const last = count > 0 ? args[count - 1] : undefined;
  if (isTensor(last) || Array.isArray(last) || !isPlainObject(last))
    return send(name, index, args, count, null);
  return send(name, index, args, count - 1, last);
}

/** Calls a C++ function that is not exported, on behalf of the public function `name`. */
export function callInternal(
  internal: keyof typeof internalFunctions,
  name: string,
  args: readonly unknown[],
): unknown {
  return send(name, internalFunctions[internal], args, args.length, null);
}

export interface ShortOp {
  name: string;
  index: number;
  /** Its row in the op table and its number of operands, or -1 and 0 if it has no row. */
  row: number;
  arity: number;
  inPlace: boolean;
}

const pointerOf = (name: string, operand: Tensor | number) =>
  typeof operand === "number" ? 0 : resident(name, handleOf(operand)).pointer;

const numberOf = (operand: Tensor | number) => (typeof operand === "number" ? operand : 0);

/**
 * The short way for a call of `count` arguments, up to three. Returns undefined if a tensor needs
 * the general way.
 */
export function callShort(
  { name, index, row, arity, inPlace }: ShortOp,
  count: number,
  input: Tensor,
  second: Tensor | number,
  third: Tensor | number,
): unknown {
  enter(name);
  const inputAt = resident(name, handleOf(input)).pointer;
  const secondAt = pointerOf(name, second);
  const thirdAt = pointerOf(name, third);
  const secondNumber = numberOf(second);
  const thirdNumber = numberOf(third);
  const native = inPlace && count === arity ? null : takeNative();
  const resultAt = native === null ? 0 : native.pointer;
  const bytes =
    count === arity
      ? _apply(resultAt, row, inputAt, secondAt, secondNumber, thirdAt, thirdNumber)
      : _call_short(resultAt, index, count, inputAt, secondAt, secondNumber, thirdAt, thirdNumber);
  if (bytes < 0) {
    if (native !== null) releaseNative(native);
    return bytes === NOT_SHORT ? undefined : readReply(name, input, second, third);
  }
  if (native === null) return input;
  const handle = adopt(native, bytes, firstOwner());
  enlist(handle);
  return wrap(handle);
}
