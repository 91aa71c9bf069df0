// NumPy's .npz files: zip archives of .npy files.
import { callInternal } from "../call.js";
import type { Tensor } from "../tensor.js";
import { type Arrivals, type LoadOptions, load } from "./load.js";
import { callOnBytes, NpyFile, readNpyHeader } from "./npy.js";
import type { ByteReader } from "./reader.js";
import { requireFormat } from "./signature.js";
import type { FileSource } from "./source.js";
import { labelOf, namedTensors } from "./writer.js";
import type { ZipEntry } from "./zip/entry.js";
import { readZip } from "./zip/read.js";
import { type Member, writeZip } from "./zip/write.js";

const EXTENSION = ".npy";

/** macOS adds a twin of each file under such a name, for its attributes. */
const isMacTwin = (path: string) => /^__MACOSX\/|(^|\/)\._[^/]*$/.test(path);

const checksumOf = (label: string, bytes: Uint8Array, before = 0) =>
  callOnBytes("crc32", label, bytes, 0, bytes.length, before) as number;

function readArray(entry: ZipEntry, arrivals: Arrivals): Promise<Tensor> {
  return entry.unpack(async (content) => {
    const { label } = content;
    await requireFormat(content, EXTENSION);
    const { header, array } = await readNpyHeader(content);
    entry.requireSize(header.length + array.nbytes);
    let checksum = checksumOf(label, header);
    if (array.dtype.name === "string") {
      const value = await arrivals.readStrings(content, array, (bytes) => {
        checksum = checksumOf(label, bytes, checksum);
      });
      return { value, checksum };
    }
    const value = await arrivals.read(content, array, (tensor, start, bytes) => {
      checksum = callInternal("crc32", label, [tensor, start, bytes, checksum]) as number;
    });
    return { value, checksum };
  });
}

async function readArrays(
  archive: ByteReader,
  arrivals: Arrivals,
): Promise<Record<string, Tensor>> {
  const entries = await readZip(archive, async (entry) =>
    entry.name.endsWith(EXTENSION) && !isMacTwin(entry.name) ? readArray(entry, arrivals) : null,
  );
  const arrays = entries.flatMap(([path, tensor]) =>
    tensor === null ? [] : [[path.slice(0, -EXTENSION.length), tensor] as const],
  );
  if (arrays.length > 0 || entries.length === 0) return Object.fromEntries(arrays);
  const isCheckpoint = entries.some(([path]) => path.endsWith("/data.pkl"));
  const hint = isCheckpoint
    ? "; it is a pickled PyTorch checkpoint, so export it as safetensors"
    : "";
  throw new RangeError(`${archive.label}: the zip archive holds no .npy file${hint}`);
}

/** Loads a file that `numpy.savez` or `numpy.savez_compressed` wrote, and verifies its checksums. */
export function loadNpz(
  source: FileSource,
  options: LoadOptions = {},
): Promise<Record<string, Tensor>> {
  return load("loadNpz", ".npz", source, options, readArrays);
}

/** The bytes of an uncompressed .npz file that holds these tensors under their keys. */
export function saveNpz(tensors: Readonly<Record<string, Tensor>>): Uint8Array<ArrayBuffer> {
  const members = namedTensors("saveNpz", tensors).map(([key, tensor]) => {
    const label = labelOf("saveNpz", key);
    const path = key + EXTENSION;
    // Python cuts a name at a NUL.
    if (isMacTwin(path) || path.includes("\0")) {
      throw new RangeError(`${label}: a zip archive cannot hold an array under this name`);
    }
    const file = new NpyFile(label, tensor);
    const write: Member["write"] = (writer) => {
      let checksum = checksumOf(label, file.header);
      file.writeTo(writer, (elements) => {
        checksum = callInternal("crc32", label, [elements, 0, elements.nbytes, checksum]) as number;
      });
      return file.text === undefined ? checksum : checksumOf(label, file.text, checksum);
    };
    return { path, size: file.size, write };
  });
  return writeZip("saveNpz", members);
}
