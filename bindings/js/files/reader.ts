// Reads a stream of bytes forwards, in pieces of any size.

/** Gives the next chunk, or null at the end. */
export type Pull = () => Promise<Uint8Array | null>;

/** Where a stream's size is unknown, a claim is believed once this share of it has arrived. */
const SHARE_AS_PROOF = 1 / 16;

export const viewOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** Inexact above 2^53, which no real size reaches. */
export const uint64At = (view: DataView, offset: number): number =>
  Number(view.getBigUint64(offset, true));

export class ByteReader {
  /** How many bytes have been consumed. */
  position = 0;
  readonly #pull: Pull;
  #size: number | null;
  #chunks: Uint8Array[] = [];
  /** The chunks before this index have been consumed. */
  #head = 0;
  #buffered = 0;

  /** `label` starts each message. `size` is null unless it is certain. */
  constructor(
    readonly label: string,
    pull: Pull,
    size: number | null,
  ) {
    this.#pull = pull;
    this.#size = size;
  }

  damaged(cause: string, options?: ErrorOptions): RangeError {
    return new RangeError(`${this.label}: the file is damaged: ${cause}`, options);
  }

  /**
   * The next `count` bytes, without consuming them. There are fewer only at the end, and up to
   * `limit` if they have arrived already.
   */
  async peek(count: number, limit = count): Promise<Uint8Array> {
    await this.#buffer(count);
    const first = this.#chunks[this.#head];
    if (first?.length >= count) return first.subarray(0, limit);
    const bytes = new Uint8Array(Math.min(limit, this.#buffered));
    for (let at = 0, index = this.#head; at < bytes.length; index++) {
      const piece = this.#chunks[index].subarray(0, bytes.length - at);
      bytes.set(piece, at);
      at += piece.length;
    }
    return bytes;
  }

  async isAtEnd(): Promise<boolean> {
    return (await this.peek(1)).length === 0;
  }

  /** Throws if `count` more bytes are unlikely to follow. Call it before allocating for them. */
  async expect(count: number, what: string): Promise<void> {
    if (this.#size === null) await this.#buffer(count * SHARE_AS_PROOF);
    this.requireLeft(count, what);
  }

  /** Consumes at least one and at most `limit` of the `count` bytes that `what` still needs. */
  async take(count: number, what: string, limit = count): Promise<Uint8Array> {
    await this.#buffer(1);
    this.requireLeft(count, what);
    const chunk = this.#chunks[this.#head];
    const piece = chunk.subarray(0, Math.min(count, limit));
    if (piece.length < chunk.length) this.#chunks[this.#head] = chunk.subarray(piece.length);
    else this.#dropChunk();
    this.#buffered -= piece.length;
    this.position += piece.length;
    return piece;
  }

  /** Consumes exactly `count` bytes, and copies them. */
  async read(count: number, what: string): Promise<Uint8Array> {
    await this.expect(count, what);
    const bytes = new Uint8Array(count);
    for (let at = 0; at < count; ) {
      const piece = await this.take(count - at, what);
      bytes.set(piece, at);
      at += piece.length;
    }
    return bytes;
  }

  /** Throws if it is certain that fewer than `count` bytes are left. */
  requireLeft(count: number, what: string): void {
    if (this.#size === null || this.position + count <= this.#size) return;
    throw new RangeError(
      `${this.label}: the file is truncated or damaged: it ends after ${this.#size} bytes, ` +
        `but needs ${this.position + count} for ${what}`,
    );
  }

  async #buffer(count: number): Promise<void> {
    while (this.#buffered < count) {
      const chunk = await this.#pull();
      if (chunk === null) {
        this.#size = this.position + this.#buffered;
        return;
      }
      if (chunk.length !== 0) this.#chunks.push(chunk);
      this.#buffered += chunk.length;
    }
  }

  #dropChunk(): void {
    // `shift` would take quadratic time on a long queue of tiny chunks.
    if (2 * ++this.#head < this.#chunks.length) return;
    this.#chunks = this.#chunks.slice(this.#head);
    this.#head = 0;
  }
}
