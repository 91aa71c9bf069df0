import { fail } from "../lib/run.mjs";

const SHARED_WITH_MAXIMUM = 3;

/** Where the binary says that its memory is shared, and how many pages that starts with. */
export function findMemoryImport(binary) {
  // The import's name with its length, and then the code for a memory.
  const marker = Buffer.from("\x06memory\x02");
  const flagsAt = binary.indexOf(marker) + marker.length;
  const pages = binary[flagsAt + 1];
  if (binary[flagsAt] !== SHARED_WITH_MAXIMUM || pages >= 0x80) {
    fail("The wasm binary does not import a shared memory of fewer than 128 pages.");
  }
  return { flagsAt, pages };
}
