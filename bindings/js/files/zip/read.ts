// Reads a zip archive in one pass, so that a download needs no second copy. The directory, which
// comes last, then confirms what was read.
import { describe } from "../../guard.js";
import { type ByteReader, uint64At, viewOf } from "../reader.js";
import { type EntryHeader, ZipEntry } from "./entry.js";
import { RecordBytes, SEE_ZIP64, Signature, ZIP64_EXTRA_ID } from "./format.js";

const DIRECTORY = "the zip directory";

/** The upper half of code page 437, the format's own encoding, which `TextDecoder` lacks. */
const CP437 =
  "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐" +
  "└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0";

/** macOS writes UTF-8 without the flag that says so. Windows writes a DOS code page. */
function decodeName(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return Array.from(bytes, (byte) => CP437[byte - 128] ?? String.fromCharCode(byte)).join("");
  }
}

function findZip64Field(extra: Uint8Array): DataView | null {
  const view = viewOf(extra);
  for (let at = 0; at + 4 <= extra.length; ) {
    const end = at + 4 + view.getUint16(at + 2, true);
    if (view.getUint16(at, true) === ZIP64_EXTRA_ID) return viewOf(extra.subarray(at + 4, end));
    at = end;
  }
  return null;
}

/** Reads the fields at these offsets, or their 64-bit forms, which come in the same order. */
function wideFields(record: DataView, offsets: number[], zip64: DataView | null): number[] {
  let next = 0;
  return offsets.map((offset) => {
    const value = record.getUint32(offset, true);
    if (value !== SEE_ZIP64 || zip64 === null || next + 8 > zip64.byteLength) return value;
    next += 8;
    return uint64At(zip64, next - 8);
  });
}

/** Reads a record of fixed size, and then its name and its extra fields. */
async function readRecord(archive: ByteReader, bytes: number, lengthsAt: number, what: string) {
  const record = viewOf(await archive.read(bytes, what));
  const nameBytes = record.getUint16(lengthsAt, true);
  const tail = await archive.read(nameBytes + record.getUint16(lengthsAt + 2, true), what);
  const name = decodeName(tail.subarray(0, nameBytes));
  return { record, name, zip64: findZip64Field(tail.subarray(nameBytes)) };
}

async function readLocalHeader(archive: ByteReader): Promise<EntryHeader> {
  const what = "the header of a zip entry";
  const { record, name, zip64 } = await readRecord(archive, RecordBytes.LocalHeader, 26, what);
  const [size, packedSize] = wideFields(record, [22, 18], zip64);
  const flags = record.getUint16(6, true);
  const method = record.getUint16(8, true);
  const checksum = record.getUint32(14, true);
  return { name, flags, method, checksum, size, packedSize, isZip64: zip64 !== null };
}

async function readDirectoryEntry(archive: ByteReader) {
  const { record, name, zip64 } = await readRecord(
    archive,
    RecordBytes.DirectoryEntry,
    28,
    DIRECTORY,
  );
  const commentBytes = record.getUint16(32, true);
  await archive.read(commentBytes, DIRECTORY);
  const [, , offset] = wideFields(record, [24, 20, 42], zip64);
  return { name, checksum: record.getUint32(16, true), offset };
}

async function isNext(archive: ByteReader, signature: Signature): Promise<boolean> {
  const bytes = await archive.peek(4);
  archive.requireLeft(4, DIRECTORY);
  return viewOf(bytes).getUint32(0, true) === signature;
}

/** Reads the closing records, and returns the number of entries that they count. */
async function readEnd(archive: ByteReader): Promise<number> {
  let wideCount: number | undefined;
  if (await isNext(archive, Signature.Zip64End)) {
    const records = await archive.read(RecordBytes.Zip64End + RecordBytes.Zip64Locator, DIRECTORY);
    wideCount = uint64At(viewOf(records), 32);
  }
  if (!(await isNext(archive, Signature.End))) {
    throw archive.damaged(`there is no zip record at byte ${archive.position}`);
  }
  const end = viewOf(await archive.read(RecordBytes.End, DIRECTORY));
  const commentBytes = end.getUint16(20, true);
  // Reading past the comment lets a download finish, so that it is cached.
  await archive.peek(commentBytes + 1);
  return wideCount ?? end.getUint16(10, true);
}

/** Shows `visit` each entry, and returns its results by name for those that the directory lists. */
export async function readZip<T>(
  archive: ByteReader,
  visit: (entry: ZipEntry) => Promise<T>,
): Promise<[string, T][]> {
  const byOffset = new Map<number, { entry: ZipEntry; result: T }>();
  while (await isNext(archive, Signature.LocalHeader)) {
    const offset = archive.position;
    const entry = new ZipEntry(archive, await readLocalHeader(archive));
    byOffset.set(offset, { entry, result: await visit(entry) });
    await entry.finish();
  }

  const listed: [string, T][] = [];
  while (await isNext(archive, Signature.DirectoryEntry)) {
    const { name, checksum, offset } = await readDirectoryEntry(archive);
    const found = byOffset.get(offset);
    if (found?.entry.name !== name || found.entry.checksum !== checksum) {
      throw archive.damaged(`${DIRECTORY} does not match the entry ${describe(name)}`);
    }
    listed.push([name, found.result]);
  }
  // Writers without zip64 let the count wrap.
  if (((await readEnd(archive)) - listed.length) % 2 ** 16 !== 0) {
    throw archive.damaged(`${DIRECTORY} miscounts its entries`);
  }
  return listed;
}
