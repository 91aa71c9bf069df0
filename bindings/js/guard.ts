// Keeps the library from being entered while its memory is lent out or a call is half made.

let blockedBy: string | null = null;

/** Makes every call throw, naming the situation, until `block(null)`. */
export function block(situation: string | null): void {
  blockedBy = situation;
}

export function refuseIfBlocked(name: string): void {
  if (blockedBy !== null) throw new Error(`${name}: cannot be called ${blockedBy}`);
}

/** Words for a value of the wrong kind. It runs none of the value's own code. */
export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 60));
  if (typeof value === "function" || typeof value === "symbol") return `a ${typeof value}`;
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return "an array";
  return ArrayBuffer.isView(value) ? "a typed array" : "an object";
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  // The second test also accepts an object from another realm.
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Checks the options object of a function that is written in TypeScript. */
export function checkOptions(name: string, options: unknown, keys: readonly string[]): void {
  if (!isPlainObject(options)) {
    const expected = `a plain object of the options { ${keys.join(", ")} }`;
    throw new TypeError(`${name}: expected ${expected}, got ${describe(options)}`);
  }
  const unknown = Object.keys(options).find((key) => !keys.includes(key));
  if (unknown === undefined) return;
  throw new TypeError(`${name}: unknown option "${unknown}"; expected one of ${keys.join(", ")}`);
}

function refuseAsync(name: string): never {
  throw new TypeError(`${name}: the function must not be async: it would lapse at its first await`);
}

/** For a callback whose setting lasts only until it returns. */
export function requireSyncFunction(name: string, fn: unknown): void {
  if (typeof fn !== "function") {
    throw new TypeError(`${name}: expected a function, got ${describe(fn)}`);
  }
  if (Object.prototype.toString.call(fn).startsWith("[object Async")) refuseAsync(name);
}

/** Catches an ordinary function that returns a promise. */
export function requireSyncResult<T>(name: string, result: T): T {
  if (result instanceof Promise) refuseAsync(name);
  return result;
}
