// Sets up what is missing and builds dist/: one module with the wasm inlined, and its types.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readTables } from "./generate/tables.mjs";
import { writeTypeScript } from "./generate/typescript.mjs";
import { buildWasm } from "./lib/cmake.mjs";
import { npmProgram } from "./lib/files.mjs";
import { root, run } from "./lib/run.mjs";
import { installNodePackages } from "./lib/toolchain.mjs";

installNodePackages();
const wasmFolder = join(buildWasm(), "bindings");
const tables = await readTables(wasmFolder);
writeTypeScript(tables, wasmFolder);
// The tests sweep every op and function in these tables.
writeFileSync(join(root, "build/tables.json"), JSON.stringify(tables));

// Imported only now, since the set-up may just have installed it.
const esbuild = await import("esbuild");
await esbuild.build({
  absWorkingDir: root,
  entryPoints: ["bindings/js/index.ts"],
  outfile: "dist/tensorlane.js",
  bundle: true,
  format: "esm",
  target: "es2022",
  // Bundlers would look for the wasm file that the unused part of the glue names by URL. It
  // must still be a valid base: an error that is thrown while loading, even if caught, takes 10 ms.
  define: { "import.meta.url": '"file:///"' },
  // index.ts gives the exports their names back. `keepNames` would slow down every closure.
  minify: true,
});

rmSync(join(root, "dist/types"), { recursive: true, force: true });
const declarations = ["--declaration", "--emitDeclarationOnly", "--outDir", "dist/types"];
run(npmProgram("tsc"), ["--project", "bindings/js", ...declarations]);
