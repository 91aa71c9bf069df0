/** Headers that give a page shared memory and a fine timer. */
export const isolationHeaders = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

/** Serves a folder's files unchanged, on a free local port. The caller closes the server. */
export async function serveFolder(folder, headers = {}) {
  // Imported late, so that a script can load this module before `npm ci` has run.
  const { preview } = await import("vite");
  const server = await preview({
    configFile: false,
    root: folder,
    appType: "mpa",
    logLevel: "error",
    build: { outDir: "." },
    preview: { host: "127.0.0.1", port: 0, headers },
  });
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}
