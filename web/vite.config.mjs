import { isolationHeaders } from "../scripts/lib/serve.mjs";

export default {
  base: "./",
  server: { headers: isolationHeaders },
  // The package is one file with its wasm inside, so it cannot be split.
  build: { outDir: "../build/web", emptyOutDir: true, chunkSizeWarningLimit: 4000 },
};
