// Writes an uncompressed zip archive. It always uses zip64, so that no size needs another path.
import { ByteWriter, encodeText, labelOf } from "../writer.js";
import { Flag, Method, RecordBytes, SEE_ZIP64, Signature, ZIP64_EXTRA_ID } from "./format.js";

export interface Member {
  path: string;
  size: number;
  /** Writes the content, and returns its CRC-32. */
  write(writer: ByteWriter): number;
}

interface Placed {
  member: Member;
  path: Uint8Array;
  offset: number;
  checksum: number;
}

/** Version 4.5 of the format brought zip64. */
const VERSION = 45;
/** 1 January 1980, the earliest date, so that the same tensors give the same bytes. */
const DATE = (1 << 5) | 1;
const MAX_UINT16 = 0xffff;

/** The zip64 field has both sizes, and in the directory also the offset. */
const LOCAL_EXTRA_BYTES = 4 + 2 * 8;
const DIRECTORY_EXTRA_BYTES = 4 + 3 * 8;

const localHeaderBytes = (path: Uint8Array) =>
  RecordBytes.LocalHeader + path.length + LOCAL_EXTRA_BYTES;

function writeSharedFields(writer: ByteWriter, { path, checksum }: Placed, extraBytes: number) {
  const time = 0;
  writer.integers(2, VERSION, Flag.Utf8Name, Method.Stored, time, DATE);
  writer.integers(4, checksum, SEE_ZIP64, SEE_ZIP64);
  writer.integers(2, path.length, extraBytes);
}

function writeZip64Field(writer: ByteWriter, ...values: number[]): void {
  writer.integers(2, ZIP64_EXTRA_ID, 8 * values.length);
  writer.integers(8, ...values);
}

function writeEntry(writer: ByteWriter, placed: Placed): void {
  const { member, path, offset } = placed;
  // The content goes first, since the header holds its checksum.
  writer.position = offset + localHeaderBytes(path);
  placed.checksum = member.write(writer);
  writer.position = offset;
  writer.integers(4, Signature.LocalHeader);
  writeSharedFields(writer, placed, LOCAL_EXTRA_BYTES);
  writer.write(path);
  writeZip64Field(writer, member.size, member.size);
}

function writeDirectoryEntry(writer: ByteWriter, placed: Placed): void {
  writer.integers(4, Signature.DirectoryEntry);
  writer.integers(2, VERSION);
  writeSharedFields(writer, placed, DIRECTORY_EXTRA_BYTES);
  writer.position += 10; // No comment, the first disk, and no attributes.
  writer.integers(4, SEE_ZIP64);
  writer.write(placed.path);
  writeZip64Field(writer, placed.member.size, placed.member.size, placed.offset);
}

function writeZip64End(writer: ByteWriter, count: number, start: number, bytes: number): void {
  const disk = 0;
  const disks = 1;
  writer.integers(4, Signature.Zip64End);
  writer.integers(8, RecordBytes.Zip64End - 12); // What follows this field.
  writer.integers(2, VERSION, VERSION);
  writer.integers(4, disk, disk);
  writer.integers(8, count, count, bytes, start);
  writer.integers(4, Signature.Zip64Locator, disk);
  writer.integers(8, start + bytes);
  writer.integers(4, disks);
}

function writeEnd(writer: ByteWriter, count: number, start: number, bytes: number): void {
  const disk = 0;
  const shortCount = Math.min(count, MAX_UINT16);
  writer.integers(4, Signature.End);
  writer.integers(2, disk, disk, shortCount, shortCount);
  writer.integers(4, Math.min(bytes, SEE_ZIP64), Math.min(start, SEE_ZIP64));
}

export function writeZip(name: string, members: readonly Member[]): Uint8Array<ArrayBuffer> {
  let entryBytes = 0;
  let directoryBytes = 0;
  const entries = members.map((member): Placed => {
    const path = encodeText(name, member.path);
    if (path.length > MAX_UINT16) {
      throw new RangeError(`${labelOf(name, member.path)}: a name has at most ${MAX_UINT16} bytes`);
    }
    const offset = entryBytes;
    entryBytes += localHeaderBytes(path) + member.size;
    directoryBytes += RecordBytes.DirectoryEntry + path.length + DIRECTORY_EXTRA_BYTES;
    return { member, path, offset, checksum: 0 };
  });

  // NumPy recognizes an empty archive only if it starts with the plain closing record.
  const zip64Bytes = entries.length === 0 ? 0 : RecordBytes.Zip64End + RecordBytes.Zip64Locator;
  const writer = new ByteWriter(name, entryBytes + directoryBytes + zip64Bytes + RecordBytes.End);
  for (const entry of entries) writeEntry(writer, entry);
  writer.position = entryBytes;
  for (const entry of entries) writeDirectoryEntry(writer, entry);
  if (zip64Bytes !== 0) writeZip64End(writer, entries.length, entryBytes, directoryBytes);
  writeEnd(writer, entries.length, entryBytes, directoryBytes);
  return writer.bytes;
}
