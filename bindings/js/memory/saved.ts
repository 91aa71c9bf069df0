// Copies of evicted storages, in memory that the garbage collector manages.
import { core } from "../core.js";

/** Up to this size, a plain array is cheaper to make and collect than an `ArrayBuffer`. */
const TINY_BYTES = 256;
/** Some engines refuse an `ArrayBuffer` of 2 GiB, although the heap can hold more. */
const PIECE_BYTES = 2 ** 30;

/** 32-bit words, or pieces of bytes. */
export type Saved = number[] | Uint8Array[];

export function save(address: number, bytes: number): Saved {
  if (bytes <= TINY_BYTES) {
    // Storages are aligned and padded, so whole words can be copied.
    const heap = core.HEAP32;
    const words = new Array<number>((bytes + 3) >> 2);
    for (let i = 0; i < words.length; i++) words[i] = heap[(address >>> 2) + i];
    return words;
  }
  const pieces = new Array<Uint8Array>(Math.ceil(bytes / PIECE_BYTES));
  for (let i = 0; i < pieces.length; i++) {
    const start = address + i * PIECE_BYTES;
    pieces[i] = core.HEAPU8.slice(start, Math.min(start + PIECE_BYTES, address + bytes));
  }
  return pieces;
}

const isWords = (saved: Saved): saved is number[] => typeof saved[0] !== "object";

export function load(address: number, saved: Saved): void {
  if (isWords(saved)) core.HEAP32.set(saved, address >>> 2);
  else for (const [i, piece] of saved.entries()) core.HEAPU8.set(piece, address + i * PIECE_BYTES);
}
