// Reads the inlined binary, as scripts/generate/wasm-text.mjs spells it.
import { byRank, text } from "./generated/wasm.js";

const FIRST_DIGIT = "#".charCodeAt(0);
const DIGITS = "~".charCodeAt(0) - FIRST_DIGIT;

export function wasmBinary(): Uint8Array<ArrayBuffer> {
  // No byte is written before its characters have been read, so one array serves for both.
  const bytes = new TextEncoder().encode(text);
  let length = 0;
  let rank = 0;
  for (let i = 0; i < bytes.length; i++) {
    const digit = bytes[i] - FIRST_DIGIT;
    rank += digit;
    if (digit === DIGITS) continue;
    bytes[length++] = byRank[rank];
    rank = 0;
  }
  return bytes.subarray(0, length);
}
