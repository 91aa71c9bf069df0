// Recognizes a file by its first bytes, so that the wrong one is refused by name.
import type { ByteReader } from "./reader.js";

export type Format = ".npy" | ".npz" | ".safetensors";

const SIGNATURE_BYTES = 64;

/** The patterns see each byte as one character. */
const FORMATS: Record<Format, [RegExp, string]> = {
  ".npy": [/^\x93NUMPY/, "a .npy file; use loadNpy"],
  ".npz": [/^PK(\cC\cD|\cE\cF)/, "a zip archive; if it is a .npz file, use loadNpz"],
  ".safetensors": [/^.{4}\0{4}\s*\{/s, "a safetensors file; use loadSafetensors"],
};

const OTHERS: [RegExp, string][] = [
  [/^$/, "empty"],
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer; fetch the real file with "git lfs pull"'],
  [/^(\xef\xbb\xbf)?\s*<\?xml/, "an XML document, perhaps a server's error message"],
  [/^(\xef\xbb\xbf)?\s*<[!a-z][\s!-~]{4}/i, "an HTML page; check the URL"],
  [/^\s*\{\s*"/, "JSON, perhaps a server's error message"],
  [/^.\x8b\cH/s, "compressed with gzip; unpack it first"],
  [/^\x80[\cB-\cE][^\0]/, "a Python pickle, which is not supported"],
  [/^GGUF/, "a GGUF file, which is not supported"],
  [/^\x89HDF/, "an HDF5 file, which is not supported"],
];

/** Throws unless the reader's next bytes start a file of this format. */
export async function requireFormat(reader: ByteReader, format: Format): Promise<void> {
  const start = String.fromCharCode(...(await reader.peek(SIGNATURE_BYTES)));
  if (FORMATS[format][0].test(start)) return;
  const known = [...Object.values(FORMATS), ...OTHERS].find(([pattern]) => pattern.test(start));
  const doubt = start.length < SIGNATURE_BYTES ? "truncated" : "damaged";
  const cause =
    known?.[1] ??
    `of another format, or its header is ${doubt}: its first bytes are ` +
      JSON.stringify(start.slice(0, 16).replace(/[^ -~]/g, "."));
  throw new RangeError(`${reader.label}: expected a ${format} file, but it is ${cause}`);
}
