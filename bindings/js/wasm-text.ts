// Reads the inlined binary, as scripts/generate/wasm-text.mjs spells it.
import { byRank, text } from "./generated/wasm.js";

const FIRST_DIGIT = "#".charCodeAt(0);
const DIGITS = "~".charCodeAt(0) - FIRST_DIGIT;

export function wasmBinary(): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  const ranked = Uint8Array.from(byRank);
  let length = 0;
  let carried = 0;
  for (let i = 0; i < text.length; i++) {
    // Without a branch, which would often be mispredicted. An unfinished byte is overwritten.
    const digit = text.charCodeAt(i) - FIRST_DIGIT;
    const isLast = (digit - DIGITS) >>> 31;
    const rank = carried + digit;
    bytes[length] = ranked[rank];
    length += isLast;
    carried = rank & (isLast - 1);
  }
  return bytes.subarray(0, length);
}
