// What all saves share: their arguments, and a file of known size that is written forwards.
import { heapBytes } from "../elements.js";
import { describe, isPlainObject } from "../guard.js";
import { withRowMajor } from "../read.js";
import { isTensor, type Tensor } from "../tensor.js";

/** How messages start that are about one tensor of several. */
export const labelOf = (name: string, key: string): string => `${name}: ${describe(key)}`;

export function encodeText(label: string, text: string): Uint8Array {
  if (!/\p{Surrogate}/u.test(text)) return new TextEncoder().encode(text);
  throw new RangeError(`${label}: UTF-8 cannot hold the lone surrogate in ${describe(text)}`);
}

export function namedTensors(name: string, record: unknown): [string, Tensor][] {
  if (!isPlainObject(record)) {
    const got = isTensor(record) ? "a tensor" : describe(record);
    throw new TypeError(`${name}: expected a plain object of tensors, got ${got}`);
  }
  return Object.entries(record).map(([key, value]) => {
    if (isTensor(value)) return [key, value];
    throw new TypeError(`${labelOf(name, key)}: expected a tensor, got ${describe(value)}`);
  });
}

export class ByteWriter {
  readonly bytes: Uint8Array<ArrayBuffer>;
  position = 0;

  constructor(name: string, size: number) {
    try {
      this.bytes = new Uint8Array(size);
    } catch (cause) {
      throw new RangeError(`${name}: out of memory: cannot allocate ${size} bytes`, { cause });
    }
  }

  write(bytes: Uint8Array): void {
    this.bytes.set(bytes, this.position);
    this.position += bytes.length;
  }

  /** Writes unsigned little-endian integers that are each `width` bytes wide. */
  integers(width: 2 | 4 | 8, ...values: number[]): void {
    for (const value of values) {
      for (let i = 0, rest = value; i < width; i++, rest = Math.floor(rest / 256)) {
        this.bytes[this.position++] = rest % 256;
      }
    }
  }

  /** Writes the elements in row-major order, and shows `inspect` a contiguous tensor of them. */
  elements(label: string, tensor: Tensor, inspect?: (contiguous: Tensor) => void): void {
    withRowMajor(label, tensor, false, (contiguous) => {
      this.write(heapBytes(label, contiguous));
      inspect?.(contiguous);
    });
  }
}
