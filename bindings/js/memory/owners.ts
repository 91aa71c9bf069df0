// Who has to release a tensor: the program, or a scope on its behalf.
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
  /** Evicted handles are dropped from here, and learn of the scope's end when next used. */
  #handles: Handle[] = [];
  #limit = MIN_LIST_LIMIT;

  constructor(readonly parent: Scope | null) {}

  list(handle: Handle): void {
    if (this.#handles.length >= this.#limit) {
      this.#handles = [...new Set(this.#handles.filter((listed) => listed.native !== null))];
      this.#limit = Math.max(MIN_LIST_LIMIT, 2 * this.#handles.length);
    }
    this.#handles.push(handle);
  }

  close(): void {
    this.closed = true;
    for (const handle of this.#handles) dropClosedOwners(handle);
    this.#handles = [];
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
