// Bundles the benchmark for a browser, and serves it.
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { root } from "../../scripts/lib/run.mjs";
import { isolationHeaders, serveFolder } from "../../scripts/lib/serve.mjs";

export const here = join(root, "tests", "bench");
const site = join(root, "build", "bench");

/** What the peers fetch. TensorFlow.js gets no binary without SIMD, so it cannot fall back to one. */
const assets = {
  tfjs: ["simd.wasm", "threaded-simd.wasm"].map(
    (end) => `@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-${end}`,
  ),
  onnx: ["wasm", "mjs"].map((end) => `onnxruntime-web/dist/ort-wasm-simd-threaded.${end}`),
};

export async function serveSite(libraries) {
  const { build } = await import("esbuild");
  rmSync(site, { recursive: true, force: true });
  const modules = [...libraries, "limit"].map((name) => `libraries/${name}.mjs`);
  await build({
    absWorkingDir: here,
    entryPoints: ["page.mjs", "worker.mjs", ...modules],
    outdir: site,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    format: "esm",
    external: ["node:*"],
    logLevel: "error",
  });
  for (const asset of libraries.flatMap((library) => assets[library] ?? [])) {
    cpSync(join(here, "node_modules", asset), join(site, basename(asset)));
  }
  const page = '<!doctype html><script type="module" src="page.mjs"></script>';
  writeFileSync(join(site, "index.html"), page);
  writeFileSync(join(site, "blank.html"), "<!doctype html>");
  return serveFolder(site, isolationHeaders);
}
