// A plain model of tensors: which elements they hold, which they share, and who owns them.
import assert from "node:assert/strict";
import * as tl from "tensorlane";

const range = (length) => Array.from({ length }, (_, i) => i);

export class Modelled {
  /** `positions` says where in `storage` each element lies, in row-major order. */
  constructor(tensor, storage, positions, shape, scope) {
    Object.assign(this, { tensor, storage, positions, shape, dtype: tensor.dtype });
    /** The scope that holds each owner, or null, oldest first. */
    this.owners = [scope];
  }

  static owning(tensor, values, scope) {
    return new Modelled(tensor, values, range(values.length), tensor.shape, scope);
  }

  get alive() {
    return this.owners.length > 0;
  }

  values() {
    const values = new this.storage.constructor(this.positions.length);
    for (let i = 0; i < values.length; i++) values[i] = this.storage[this.positions[i]];
    return values;
  }

  write(values) {
    for (const [i, position] of this.positions.entries()) this.storage[position] = values[i];
  }

  /** A new tensor with the same values, which has never been shared or evicted. */
  twin() {
    return tl.tensor(this.values(), { shape: this.shape, dtype: this.dtype });
  }

  /** The model of a matrix view whose element [i, j] is at the index `source(i, j)` of this one. */
  view(tensor, [rows, columns], source, scope) {
    const at = (n) => this.positions[source(Math.floor(n / columns), n % columns)];
    return new Modelled(
      tensor,
      this.storage,
      range(rows * columns).map(at),
      [rows, columns],
      scope,
    );
  }

  /** Hands the newest owner that passes the test to another scope. */
  transfer(isSource, scope) {
    const index = this.owners.findLastIndex(isSource);
    if (index >= 0) this.owners[index] = scope;
  }

  check() {
    if (!this.alive) return assert.throws(() => this.tensor.toTypedArray(), /disposed/);
    assert.deepEqual([this.tensor.shape, this.tensor.dtype], [this.shape, this.dtype]);
    assertSameValues(this.tensor.toTypedArray(), this.values());
  }
}

export function assertSameValues(actual, expected) {
  assert.equal(actual.length, expected.length);
  const at = actual.findIndex((value, i) => !Object.is(value, expected[i]));
  assert.equal(at, -1, `element ${at} is ${actual[at]}, not ${expected[at]}`);
}
