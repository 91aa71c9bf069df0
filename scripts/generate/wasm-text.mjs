// Spells the wasm binary in printable ASCII, which survives any bundler and any page encoding.
// bindings/js/wasm-text.ts reads it.

const FIRST_DIGIT = "#".charCodeAt(0);
const DIGITS = "~".charCodeAt(0) - FIRST_DIGIT;

/**
 * A byte is written as its rank by frequency: a "~" for each whole `DIGITS`, then one digit. So most
 * bytes take one character, and the text gzips to within 1% of the binary. Hex costs 12%.
 */
export function spellWasm(bytes) {
  const counts = new Array(256).fill(0);
  for (const byte of bytes) counts[byte]++;
  const byRank = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  const spellings = [];
  for (const [rank, byte] of byRank.entries()) {
    const digit = String.fromCharCode(FIRST_DIGIT + (rank % DIGITS));
    spellings[byte] = "~".repeat(Math.floor(rank / DIGITS)) + digit;
  }
  return { byRank, text: Array.from(bytes, (byte) => spellings[byte]).join("") };
}
