// A project outside this one, with tensorlane installed in it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { examplesIn } from "../../../scripts/lib/examples.mjs";
import { root } from "../../../scripts/lib/run.mjs";

/** The README's first example. Every app has it as example.js. */
export const [{ code: example }] = examplesIn("README.md");

export class App {
  folder = realpathSync(mkdtempSync(join(tmpdir(), "tensorlane-")));

  constructor() {
    process.once("exit", () => rmSync(this.folder, { recursive: true }));
    this.write("package.json", '{ "private": true, "type": "module" }');
    this.write("example.js", example);
  }

  path(...parts) {
    return join(this.folder, ...parts);
  }

  write(file, text) {
    writeFileSync(this.path(file), text);
  }

  /** Runs a program in the app's folder, asserts that it succeeds, and returns its output. */
  run(program, ...args) {
    const options = { cwd: this.folder, encoding: "utf8", timeout: 900_000 };
    const { status, stdout, stderr, error } = spawnSync(program, args, options);
    assert.equal(status, 0, `${program} ${args.join(" ")}\n${error ?? stdout + stderr}`);
    return stdout;
  }

  install(source) {
    this.run("npm", "install", "--prefer-offline", "--no-audit", "--no-fund", source);
  }

  /** Packs the build as it is, installs that, and returns the tarball's path. */
  installTarball() {
    this.run("npm", "pack", "--ignore-scripts", root);
    const tarball = this.path(readdirSync(this.folder).find((file) => file.endsWith(".tgz")));
    this.install(tarball);
    return tarball;
  }
}
