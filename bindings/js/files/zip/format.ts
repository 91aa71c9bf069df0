// The constants of the zip format that both reading and writing need.

export enum Signature {
  LocalHeader = 0x04034b50,
  DataDescriptor = 0x08074b50,
  DirectoryEntry = 0x02014b50,
  Zip64End = 0x06064b50,
  Zip64Locator = 0x07064b50,
  End = 0x06054b50,
}

/** The sizes of the records, without their names, extra fields and comments. */
export enum RecordBytes {
  LocalHeader = 30,
  DirectoryEntry = 46,
  Zip64End = 56,
  Zip64Locator = 20,
  End = 22,
}

export enum Flag {
  Encrypted = 1 << 0,
  /** The checksum and the sizes follow the data, since the writer could not seek. */
  HasDescriptor = 1 << 3,
  Utf8Name = 1 << 11,
}

export enum Method {
  Stored = 0,
  Deflate = 8,
}

export const ZIP64_EXTRA_ID = 1;

/** In a 32-bit field, this says that the value is in the zip64 extra field. */
export const SEE_ZIP64 = 0xffffffff;
