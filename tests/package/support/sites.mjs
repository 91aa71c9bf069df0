// The ways to put app/ in a browser. Each takes an app, and gives a function that starts a server
// with some headers. No tool is told more than where its input and output are.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { promisify } from "node:util";
import * as esbuild from "esbuild";
import * as vite from "vite";
import webpack from "webpack";
import { serveFolder } from "../../../scripts/lib/serve.mjs";

function serveWithPage(app, folder) {
  copyFileSync(app.path("index.html"), app.path(folder, "index.html"));
  return (headers) => serveFolder(app.path(folder), headers);
}

export const sites = {
  // An import map would be an inline script, and would not reach the worker.
  "plain module scripts"(app) {
    mkdirSync(app.path("plain"));
    const library = app.path("node_modules/tensorlane/dist/tensorlane.js");
    copyFileSync(library, app.path("plain/tensorlane.js"));
    for (const file of readdirSync(app.folder).filter((name) => name.endsWith(".js"))) {
      const source = readFileSync(app.path(file), "utf8");
      app.write(`plain/${file}`, source.replace('from "tensorlane"', 'from "./tensorlane.js"'));
    }
    return serveWithPage(app, "plain");
  },

  "Vite's dev server"(app) {
    return async (headers) => {
      const server = await vite.createServer({
        root: app.folder,
        logLevel: "error",
        server: { host: "127.0.0.1", port: 0, headers },
      });
      await server.listen();
      return { url: server.resolvedUrls.local[0], close: () => server.close() };
    };
  },

  async "a Vite build"(app) {
    await vite.build({ root: app.folder, logLevel: "error", build: { outDir: "vite" } });
    return (headers) => serveFolder(app.path("vite"), headers);
  },

  async "a webpack build"(app) {
    const stats = await promisify(webpack)({
      mode: "production",
      context: app.folder,
      entry: "./main.js",
      output: { path: app.path("webpack") },
    });
    const { errors, warnings } = stats.compilation;
    // Webpack remarks on any script above 244 KiB.
    const isAboutSize = ({ message }) => /size limit|performance recommendations/.test(message);
    assert.deepEqual([...errors, ...warnings.filter((warning) => !isAboutSize(warning))], []);
    return serveWithPage(app, "webpack");
  },

  async "an esbuild bundle"(app) {
    const common = { absWorkingDir: app.folder, bundle: true, outdir: "esbuild" };
    // The page reads `import.meta.url`, which the default format lacks.
    const page = await esbuild.build({ ...common, entryPoints: ["main.js"], format: "esm" });
    const worker = await esbuild.build({ ...common, entryPoints: ["worker.js"] });
    assert.deepEqual([...page.warnings, ...worker.warnings], []);
    return serveWithPage(app, "esbuild");
  },
};
