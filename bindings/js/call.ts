// Every call into C++ passes through here.
import { _apply, type NativeTensor } from "./core.js";
import { internalFunctions } from "./generated/tables.js";
import { block, isPlainObject, refuseIfBlocked } from "./guard.js";
import { releaseNative, takeNative } from "./memory/natives.js";
import { dropClosedOwners, enlist, firstOwner } from "./memory/owners.js";
import { beginCall } from "./memory/pool.js";
import { trim } from "./memory/pressure.js";
import { adopt, type Handle, restore, touch } from "./memory/residency.js";
import { callWithStrings, takesStringScalars } from "./strings/ops.js";
import { handleOf, isTensor, type Tensor, wrap } from "./tensor.js";
import { exchange, HAS_STRINGS, throwReply } from "./wire.js";

/** What `_apply` returns for a dtype that is not built in. */
const NOT_BUILT_IN = -2;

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

/** A function that runs one row of the op table. */
export interface ShortOp {
  name: string;
  row: number;
  inPlace: boolean;
}

const pointerOf = (name: string, operand: Tensor | number) =>
  typeof operand === "number" ? 0 : resident(name, handleOf(operand)).pointer;

const numberOf = (operand: Tensor | number) => (typeof operand === "number" ? operand : 0);

/**
 * The short way to an op of the table without options. It ignores the operands that the op lacks.
 * Returns null if a dtype needs the general way.
 */
export function callShort(
  { name, row, inPlace }: ShortOp,
  input: Tensor,
  second: Tensor | number,
  third: Tensor | number,
): Tensor | null {
  enter(name);
  const inputAt = resident(name, handleOf(input)).pointer;
  const secondAt = pointerOf(name, second);
  const thirdAt = pointerOf(name, third);
  const native = inPlace ? null : takeNative();
  const resultAt = native === null ? 0 : native.pointer;
  const bytes = _apply(resultAt, row, inputAt, secondAt, numberOf(second), thirdAt, numberOf(third));
  if (bytes < 0) {
    if (native !== null) releaseNative(native);
    if (bytes === NOT_BUILT_IN) return null;
    throwReply(name);
  }
  if (native === null) return input;
  const handle = adopt(native, bytes, firstOwner());
  enlist(handle);
  return wrap(handle);
}
