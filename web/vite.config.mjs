import { isolationHeaders } from "../scripts/lib/serve.mjs";

export default {
  // Relative addresses let the built site work from any folder of a server.
  base: "./",
  server: { headers: isolationHeaders },
  worker: { format: "es" },
  // The package is one file with its wasm inside, so it cannot be split.
  build: { outDir: "../build/web", emptyOutDir: true, chunkSizeWarningLimit: 4000 },
};
