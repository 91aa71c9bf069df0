// What the library needs of the JavaScript engine.

// biome-ignore format: one section of the module a line
const SIMD_PROBE = Uint8Array.of(
  0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0, // "\0asm", version 1
  1, 5, 1, 0x60, 0, 1, 0x7b, // the type () => v128
  3, 2, 1, 0, // one function of that type
  10, 8, 1, 6, 0, 0x41, 0, 0xfd, 0x0f, 0x0b, // its body: i32.const 0, i8x16.splat
);

function missingFeature(): string | null {
  if (typeof WebAssembly !== "object") return "WebAssembly";
  if (!WebAssembly.validate(SIMD_PROBE)) return "WebAssembly SIMD";
  return "Tag" in WebAssembly ? null : "WebAssembly exceptions";
}

/** Says what is missing, where the engine would only name an opcode that it does not know. */
export function requireCapableEngine(): void {
  const missing = missingFeature();
  if (missing === null) return;
  throw new Error(
    `tensorlane needs ${missing}, which this browser or runtime lacks or has turned off. ` +
      "Use a current Chrome, Edge, Firefox or Safari, or Node 20.17+ or 22.3+.",
  );
}
