// Seeded random numbers, so that a failure repeats.

export class Random {
  #state;

  /** The seed is a number or a string. */
  constructor(seed) {
    this.#state = 0;
    for (const character of String(seed)) {
      this.#state = this.uint32() ^ character.codePointAt(0);
    }
  }

  /** A counter with an odd step, scrambled by multiplications and shifts. */
  uint32() {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    const once = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
    return (twice ^ (twice >>> 16)) >>> 0;
  }

  /** A number in [low, high). */
  uniform(low = 0, high = 1) {
    return low + (high - low) * (this.uint32() / 2 ** 32);
  }

  /** A whole number in [low, high). */
  integer(low, high) {
    return Math.floor(this.uniform(low, high));
  }

  pick(items) {
    return items[this.integer(0, items.length)];
  }

  bytes(count) {
    return Uint8Array.from({ length: count }, () => this.uint32());
  }
}
