// Decides what to move out of the wasm heap. Nothing can tell a dropped tensor from a live one in
// the middle of a loop, so the coldest are evicted, and those that come back have proved alive.

/** A member of a pool, and a link in one of its rings. */
export class Entry {
  older: Entry = this;
  newer: Entry = this;
  /** The call that last used it. During that call it cannot be evicted. */
  call = -1;
  /** The call that made it. */
  firstCall = -1;
  /** Whether it has been evicted within a lease. If it is resident, it has come back even so. */
  tested = false;
  /** The pool's clock at its last use. */
  usedAt = 0;
  /** How long it may lie idle after it came back, or 0 if it never has. */
  lease = 0;
  /** Whether it is between `hold` and `letGo`. */
  held = false;
  cost = 0;

  /** Readies an entry that has left its pool for another life. */
  renew(cost: number): void {
    this.cost = cost;
    this.tested = false;
    this.lease = 0;
  }

  unlink(): void {
    this.older.newer = this.newer;
    this.newer.older = this.older;
  }

  /** Joins the ring whose sentinel is given, as its newest. */
  linkInto(ring: Entry): void {
    this.older = ring.older;
    this.newer = ring;
    ring.older.newer = this;
    ring.older = this;
  }
}

/** An entry that came back stays for this multiple of the time that it had been idle. */
const LEASE_FACTOR = 1.5;

let currentCall = 0;

/** Unpins everything that earlier calls used. */
export function beginCall(): void {
  currentCall = (currentCall + 1) & 0x3fffffff;
}

const isPinned = (entry: Entry) => entry.call === currentCall;
const totalCost = (entries: Entry[]) => entries.reduce((sum, entry) => sum + entry.cost, 0);

export class Pool<T extends Entry> {
  /** Entries that have never been evicted, least recently used first. */
  readonly #fresh = new Entry();
  /** Entries that came back. Dropped results do not push them out; only idleness does. */
  readonly #returned = new Entry();
  /** Entries that are known to be alive. Only a failed allocation evicts them. */
  readonly #held = new Entry();
  readonly #baseAllowance: number;
  readonly #spell: number;
  readonly #evict: (entry: T) => void;
  #allowance: number;
  #freshCost = 0;
  #returnedCost = 0;
  /** The cost of all fresh entries evicted so far. Time passes only while there is pressure. */
  #clock = 0;
  #nextSweep = 0;

  /**
   * Calls come in spells, whose length is a power of two. Only an entry's first use in a spell moves
   * it. `evict` must `remove` the entry, or throw.
   */
  constructor(allowance: number, spell: number, evict: (entry: T) => void) {
    this.#spell = spell;
    this.#baseAllowance = allowance;
    this.#allowance = allowance;
    this.#evict = evict;
  }

  add(entry: T): void {
    entry.firstCall = currentCall;
    entry.call = currentCall;
    entry.usedAt = this.#clock;
    entry.linkInto(this.#fresh);
    this.#freshCost += entry.cost;
  }

  /** Takes back an entry that was evicted. */
  readmit(entry: T): void {
    entry.lease = LEASE_FACTOR * (this.#clock - entry.usedAt) + this.#baseAllowance;
    entry.linkInto(this.#returned);
    this.#returnedCost += entry.cost;
    this.touch(entry);
  }

  touch(entry: T): void {
    const isSameSpell = (entry.call ^ currentCall) < this.#spell;
    entry.call = currentCall;
    entry.usedAt = this.#clock;
    if (isSameSpell || entry.lease !== 0 || entry.held) return;
    entry.unlink();
    entry.linkInto(this.#fresh);
  }

  remove(entry: T): void {
    entry.unlink();
    // An evicted entry must not keep its dead neighbours from being collected.
    entry.older = entry;
    entry.newer = entry;
    if (entry.held) entry.held = false;
    else if (entry.lease === 0) this.#freshCost -= entry.cost;
    else this.#returnedCost -= entry.cost;
  }

  /** Changes the cost of a member. */
  recost(entry: T, cost: number): void {
    const change = entry.held ? 0 : cost - entry.cost;
    if (entry.lease === 0) this.#freshCost += change;
    else this.#returnedCost += change;
    entry.cost = cost;
  }

  /** Keeps a new entry in place across calls, for work that fills it bit by bit. */
  hold(entry: T): void {
    this.remove(entry);
    entry.held = true;
    entry.linkInto(this.#held);
  }

  letGo(entry: T): void {
    if (!entry.held) return;
    this.remove(entry);
    this.add(entry);
  }

  /** Removes an entry that the program freed. Its successor may use the room that it had earned. */
  retire(entry: T): void {
    if (entry.lease !== 0) this.#allowance += entry.cost;
    this.remove(entry);
  }

  /** Whether `makeRoom(0)` may have anything to do. */
  get isFull(): boolean {
    return this.#freshCost > this.#allowance;
  }

  /** Evicts each fresh entry that has a whole allowance of newer ones, counting `incoming`. */
  makeRoom(incoming: number): void {
    while (this.#freshCost + incoming > this.#allowance) {
      const oldest = this.#fresh.newer;
      if (oldest === this.#fresh || isPinned(oldest)) return;
      if (this.#freshCost - oldest.cost + incoming < this.#allowance) return;
      this.#evict(oldest as T);
      this.#clock += oldest.cost;
      this.#allowance = Math.max(this.#baseAllowance, this.#allowance - oldest.cost / 2);
      if (this.#clock >= this.#nextSweep) this.#endLeases();
    }
  }

  /** Evicts until `cost` is freed or only pinned entries are left. Returns the cost freed. */
  evictAtLeast(cost: number): number {
    return this.#evictFrom(this.#entries(this.#fresh, this.#returned, this.#held), cost);
  }

  /** As `evictAtLeast`, among the entries that have never come back. */
  evictFresh(cost: number): number {
    return this.#evictFrom(this.#entries(this.#fresh), cost);
  }

  /** As `evictAtLeast`, among those that came back. It takes each only once, so it cannot thrash. */
  evictUntested(cost: number): number {
    return this.#evictFrom(this.#untested(), cost);
  }

  /**
   * The cost of the entries that came back, `arriving` among them, and were certainly alive at the
   * last use of the one that `evictUntested` would take first: made before it, and used since.
   */
  provenCost(arriving: T | null): number {
    const moment = this.#untested()[0]?.call ?? currentCall;
    const usedSince = this.#entries(this.#returned).filter((entry) => entry.call >= moment);
    if (arriving !== null) usedSince.push(arriving);
    return totalCost(usedSince.filter((entry) => entry.firstCall <= moment));
  }

  pinnedCost(): number {
    return totalCost(this.#entries(this.#fresh, this.#returned).filter(isPinned));
  }

  #untested(): T[] {
    const entries = this.#entries(this.#returned).filter((e) => !e.tested && !isPinned(e));
    return entries.sort((a, b) => a.call - b.call);
  }

  #evictFrom(entries: T[], cost: number): number {
    let freed = 0;
    for (const entry of entries) {
      if (freed >= cost) break;
      if (isPinned(entry)) continue;
      this.#evict(entry);
      if (entry.lease === 0) this.#clock += entry.cost;
      else entry.tested = true;
      freed += entry.cost;
    }
    return freed;
  }

  #endLeases(): void {
    // Sweeps grow rarer as they grow longer, so that each eviction pays a bounded share.
    this.#nextSweep = this.#clock + Math.max(this.#baseAllowance / 4, this.#returnedCost / 8);
    for (const entry of this.#entries(this.#returned)) {
      const expired = this.#clock - entry.usedAt > entry.lease;
      if (expired && !isPinned(entry)) this.#evict(entry);
    }
  }

  #entries(...rings: Entry[]): T[] {
    const entries: T[] = [];
    for (const ring of rings) {
      for (let entry = ring.newer; entry !== ring; entry = entry.newer) entries.push(entry as T);
    }
    return entries;
  }
}
