// Who has to release a tensor: the program, or a scope on its behalf.
import type { NativeTensor } from "../core.js";
import { type Handle, release } from "./residency.js";

/** A tensor's owners, newest first, in runs. The lists are immutable, so tensors can share them. */
export interface Owners {
  /** Null where no scope holds them. */
  readonly scope: Scope | null;
  readonly count: number;
  readonly earlier: Owners | null;
}

const MIN_LIST_LIMIT = 1024;

export class Scope {
  readonly soleOwner: Owners = { scope: this, count: 1, earlier: null };
  closed = false;
  /**
   * Its handles are found through these, which let go of them on eviction: a list of the handles
   * would keep their saved elements alive. An evicted one learns of the scope's end when next used.
   */
  #natives: NativeTensor[] = [];
  #limit = MIN_LIST_LIMIT;

  constructor(readonly parent: Scope | null) {}

  list({ native }: Handle): void {
    if (native === null) return;
    if (this.#natives.length >= this.#limit) {
      this.#natives = [...new Set(this.#natives.filter(({ handle }) => handle !== null))];
      this.#limit = Math.max(MIN_LIST_LIMIT, 2 * this.#natives.length);
    }
    this.#natives.push(native);
  }

  close(): void {
    this.closed = true;
    // One that has passed to another handle does no harm: only closed scopes lose their claims.
    for (const { handle } of this.#natives) if (handle !== null) dropClosedOwners(handle);
    this.#natives = [];
  }
}

const UNSCOPED: Owners = { scope: null, count: 1, earlier: null };

let current: Scope | null = null;

export function openScope(): Scope {
  current = new Scope(current);
  return current;
}

export function closeScope(scope: Scope): void {
  current = scope.parent;
  scope.close();
}

export function firstOwner(): Owners {
  return current === null ? UNSCOPED : current.soleOwner;
}

/** Lets the scopes that own a handle find it. Call it whenever the handle becomes resident. */
export function enlist(handle: Handle): void {
  for (let run = handle.owners; run !== null; run = run.earlier) run.scope?.list(handle);
}

function prepend(scope: Scope | null, count: number, earlier: Owners | null): Owners | null {
  if (count === 0) return earlier;
  if (earlier === null || earlier.scope !== scope) return { scope, count, earlier };
  return { scope, count: count + earlier.count, earlier: earlier.earlier };
}

function setOwners(handle: Handle, owners: Owners | null): void {
  if (handle.owners === null) return;
  handle.owners = owners;
  if (owners === null) release(handle);
}

export function addOwner(handle: Handle): void {
  if (handle.owners?.scope !== current) current?.list(handle);
  handle.owners = prepend(current, 1, handle.owners);
}

export function swapOwners(a: Handle, b: Handle): void {
  [a.owners, b.owners] = [b.owners, a.owners];
  enlist(a);
  enlist(b);
}

function withoutClosed(owners: Owners | null): Owners | null {
  if (owners === null) return null;
  const earlier = withoutClosed(owners.earlier);
  if (owners.scope?.closed) return earlier;
  return earlier === owners.earlier ? owners : prepend(owners.scope, owners.count, earlier);
}

export function dropClosedOwners(handle: Handle): void {
  setOwners(handle, withoutClosed(handle.owners));
}

export function dropNewestOwner(handle: Handle): void {
  const owners = handle.owners === UNSCOPED ? UNSCOPED : withoutClosed(handle.owners);
  setOwners(handle, owners && prepend(owners.scope, owners.count - 1, owners.earlier));
}

function transferred(
  owners: Owners | null,
  isSource: (scope: Scope | null) => boolean,
  to: Scope | null,
): Owners | null {
  if (owners === null) return null;
  const { scope, count, earlier } = owners;
  if (isSource(scope)) return prepend(to, 1, prepend(scope, count - 1, earlier));
  return prepend(scope, count, transferred(earlier, isSource, to));
}

/** Hands the newest owner that `scope` holds, if any, to the scope around it. */
export function passToParent(handle: Handle, scope: Scope): void {
  handle.owners = transferred(handle.owners, (holder) => holder === scope, scope.parent);
  scope.parent?.list(handle);
}

/** Takes the newest owner that any scope holds away from it. */
export function passToProgram(handle: Handle): void {
  handle.owners = transferred(handle.owners, (holder) => holder !== null, null);
}
