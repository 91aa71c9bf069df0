// The data of one entry of a zip archive that is being read forwards.
import { describe } from "../../guard.js";
import { ByteReader, type Pull, viewOf } from "../reader.js";
import { labelOf } from "../writer.js";
import { Flag, Method, Signature } from "./format.js";
import { withInflated } from "./inflate.js";

/** What an entry's local header says. */
export interface EntryHeader {
  name: string;
  flags: number;
  method: number;
  checksum: number;
  size: number;
  packedSize: number;
  isZip64: boolean;
}

/** Deflate packs at most 1032 to 1, so one piece inflates to less than 33 MiB. */
const DEFLATED_PIECE_BYTES = 2 ** 15;
/** A descriptor's signature, its checksum, and the low half of its packed size. */
const DESCRIPTOR_START_BYTES = 12;

const METHOD_NAMES: Record<number, string> = {
  9: "Deflate64",
  12: "bzip2",
  14: "LZMA",
  93: "zstd",
};

/** The first place in `window` where a descriptor starts that counts the bytes before it, or -1. */
function findDescriptor(window: Uint8Array, bytesBefore: number): number {
  const view = viewOf(window);
  const firstByte = Signature.DataDescriptor & 0xff;
  const last = window.length - DESCRIPTOR_START_BYTES;
  for (let at = window.indexOf(firstByte); at >= 0 && at <= last; ) {
    const isSigned = view.getUint32(at, true) === Signature.DataDescriptor;
    if (isSigned && view.getUint32(at + 8, true) === (bytesBefore + at) >>> 0) return at;
    at = window.indexOf(firstByte, at + 1);
  }
  return -1;
}

export class ZipEntry {
  readonly name: string;
  /** Where there is a descriptor, it is known only after `finish`. */
  checksum: number;
  readonly #archive: ByteReader;
  readonly #header: EntryHeader;
  readonly #hasDescriptor: boolean;
  readonly #label: string;
  readonly #what: string;
  readonly #start: number;
  #isFinished = false;

  /** `archive` must be at the entry's data. */
  constructor(archive: ByteReader, header: EntryHeader) {
    this.name = header.name;
    this.checksum = header.checksum;
    this.#archive = archive;
    this.#header = header;
    this.#hasDescriptor = (header.flags & Flag.HasDescriptor) !== 0;
    this.#label = labelOf(archive.label, header.name);
    this.#what = `the zip entry ${describe(header.name)}`;
    this.#start = archive.position;
    if (!this.#hasDescriptor) archive.requireLeft(header.packedSize, this.#what);
  }

  /** Throws if the entry declares another size than its content turns out to need. */
  requireSize(needed: number): void {
    const { size } = this.#header;
    if (this.#hasDescriptor || size === needed) return;
    throw new RangeError(
      `${this.#label}: the file is damaged${size > needed ? " or a zip bomb" : ""}: ` +
        `the entry declares ${size} bytes, but its header and shape need ${needed}`,
    );
  }

  /** Runs `parse`, which must read the whole content and sum it, and verifies that it was intact. */
  async unpack<T>(
    parse: (content: ByteReader) => Promise<{ value: T; checksum: number }>,
  ): Promise<T> {
    const parseAndVerify = async (pull: Pull) => {
      const content = new ByteReader(this.#label, pull, null);
      const { value, checksum } = await parse(content);
      if (!(await content.isAtEnd())) {
        throw content.damaged("the entry holds more than its header says, as a zip bomb does");
      }
      await this.finish();
      if (checksum !== this.checksum) throw content.damaged("its CRC-32 checksum does not match");
      return value;
    };

    const { flags, method } = this.#header;
    if (flags & Flag.Encrypted) throw new RangeError(`${this.#label}: the entry is encrypted`);
    if (method === Method.Stored) return parseAndVerify(() => this.#nextPiece(Infinity));
    if (method !== Method.Deflate) {
      throw new RangeError(
        `${this.#label}: the entry is compressed with ${METHOD_NAMES[method] ?? `method ${method}`}; ` +
          "expected deflate or no compression",
      );
    }
    const damaged = (cause: unknown) =>
      new RangeError(`${this.#label}: the file is damaged: the data cannot be inflated`, { cause });
    return withInflated(() => this.#nextPiece(DEFLATED_PIECE_BYTES), damaged, parseAndVerify);
  }

  /** Moves the archive past the entry. What has not been read is skipped, without inflating it. */
  async finish(): Promise<void> {
    if (this.#isFinished) return;
    while ((await this.#nextPiece(Infinity)) !== null);
    this.#isFinished = true;
    if (!this.#hasDescriptor) return;
    const descriptor = await this.#archive.read(this.#header.isZip64 ? 24 : 16, this.#what);
    this.checksum = viewOf(descriptor).getUint32(4, true);
  }

  async #nextPiece(limit: number): Promise<Uint8Array | null> {
    const consumed = this.#archive.position - this.#start;
    const available = this.#hasDescriptor
      ? await this.#bytesBeforeDescriptor(consumed)
      : this.#header.packedSize - consumed;
    return available === 0 ? null : this.#archive.take(available, this.#what, limit);
  }

  /** How many of the next bytes are certainly data. Nothing but the descriptor marks their end. */
  async #bytesBeforeDescriptor(consumed: number): Promise<number> {
    const window = await this.#archive.peek(DESCRIPTOR_START_BYTES, DEFLATED_PIECE_BYTES);
    this.#archive.requireLeft(DESCRIPTOR_START_BYTES, this.#what);
    const found = findDescriptor(window, consumed);
    return found >= 0 ? found : window.length - DESCRIPTOR_START_BYTES + 1;
  }
}
