// NumPy's .npy files. The header's rules are in src/io/npy.cc.
import { callInternal } from "../call.js";
import { copyIn } from "../creation.js";
import { dtypeNamed } from "../dtype.js";
import { scope } from "../memory/scope.js";
import { copyBytes, requireTensor } from "../read.js";
import { isStringTensor, wordsOf } from "../strings/words.js";
import type { Tensor } from "../tensor.js";
import { type LoadOptions, load, type StoredArray } from "./load.js";
import type { ByteReader } from "./reader.js";
import type { FileSource } from "./source.js";
import { encodeStrings } from "./text.js";
import { ByteWriter } from "./writer.js";

/** Enough for the magic string, the version and the header's length. */
const PREFIX_BYTES = 12;

/** @internal Calls a C++ function with these bytes, as a tensor, for its first argument. */
export function callOnBytes(
  internal: Parameters<typeof callInternal>[0],
  label: string,
  bytes: Uint8Array,
  ...rest: unknown[]
): unknown {
  return scope(() => {
    const tensor = copyIn(label, bytes, dtypeNamed("uint8"), undefined);
    return callInternal(internal, label, [tensor, ...rest]);
  });
}

/** @internal */
export async function readNpyHeader(
  reader: ByteReader,
): Promise<{ header: Uint8Array; array: StoredArray }> {
  const size = callOnBytes("npyHeaderSize", reader.label, await reader.peek(PREFIX_BYTES));
  const header = await reader.read(size as number, "the header");
  return { header, array: callOnBytes("parseNpyHeader", reader.label, header) as StoredArray };
}

/** @internal A .npy file that is ready to be written. */
export class NpyFile {
  readonly header: Uint8Array;
  readonly size: number;
  /** The elements, if they are strings. */
  readonly text: Uint8Array | undefined;
  readonly #byColumn: boolean;

  constructor(
    readonly label: string,
    readonly tensor: Tensor,
  ) {
    this.#byColumn = callInternal("savesInFortranOrder", label, [tensor]) as boolean;
    const strings = isStringTensor(tensor)
      ? scope(() => encodeStrings(label, wordsOf(label, this.#inFileOrder())))
      : undefined;
    this.header = scope(() =>
      copyBytes(label, callInternal("npyHeader", label, [tensor, strings?.width]) as Tensor),
    );
    this.text = strings?.bytes;
    this.size = this.header.length + (this.text?.length ?? tensor.nbytes);
  }

  /** `inspect` sees the elements, unless they are strings. */
  writeTo(writer: ByteWriter, inspect?: (elements: Tensor) => void): void {
    writer.write(this.header);
    if (this.text !== undefined) writer.write(this.text);
    else scope(() => writer.elements(this.label, this.#inFileOrder(), inspect));
  }

  #inFileOrder(): Tensor {
    return this.#byColumn ? this.tensor.T : this.tensor;
  }
}

/**
 * Loads a file that `numpy.save` wrote. An array in Fortran order keeps its strides.
 *
 * @example
 * const x = await tl.loadNpy("weights.npy", { onProgress: ({ loaded, total }) => {} });
 */
export async function loadNpy(source: FileSource, options: LoadOptions = {}): Promise<Tensor> {
  const loaded = await load("loadNpy", ".npy", source, options, async (reader, arrivals) => {
    const { array } = await readNpyHeader(reader);
    const isText = array.dtype.name === "string";
    const tensor = await (isText
      ? arrivals.readStrings(reader, array)
      : arrivals.read(reader, array));
    // Lets a download finish, so that it is cached. As in NumPy, any further bytes are ignored.
    await reader.isAtEnd();
    return { tensor };
  });
  return loaded.tensor;
}

/** The bytes that `numpy.save` would write for this tensor. */
export function saveNpy(input: Tensor): Uint8Array<ArrayBuffer> {
  requireTensor("saveNpy", input);
  const file = new NpyFile("saveNpy", input);
  const writer = new ByteWriter("saveNpy", file.size);
  file.writeTo(writer);
  return writer.bytes;
}
