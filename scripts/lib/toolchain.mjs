// Compilers and other programs, installed from conda-forge into a cache outside the checkout.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fail, findOnPath, root, run } from "./run.mjs";

const cache =
  process.env.TENSORLANE_CACHE ??
  join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "tensorlane");

const digest = (content) => createHash("sha256").update(content).digest("hex").slice(0, 12);

/** Installs the packages once, into a folder named after them, and returns that folder. */
export function condaPrefix(name, packages) {
  const prefix = join(cache, `${name}-${digest(packages.join(" "))}`);
  const finished = join(prefix, ".installed");
  if (existsSync(finished)) return prefix;

  const conda =
    findOnPath("micromamba", "mamba", "conda") ?? process.env.MAMBA_EXE ?? process.env.CONDA_EXE;
  if (!conda) {
    fail(
      "tensorlane installs its compilers with micromamba (or mamba or conda), and none is on PATH.\n" +
        "Get it at https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html",
    );
  }
  console.log(`Installing ${packages.join(", ")} into ${prefix}`);
  rmSync(prefix, { recursive: true, force: true });
  const channel = ["--override-channels", "--channel", "conda-forge"];
  run(conda, ["create", "--yes", "--prefix", prefix, ...channel, ...packages]);
  writeFileSync(finished, "");
  return prefix;
}

/** The compilers' folder, and the environment in which to run them. */
export function toolchain() {
  const prefix = condaPrefix("compilers", [
    "emscripten=4.0.9",
    "libhwy=1.4.0",
    "catch2=3",
    "cmake=4",
    "ninja=1",
    "ccache=4",
    "clangxx=21",
    "compiler-rt=21",
    "clang-tools=21",
    "clang-format=21",
  ]);
  // Emscripten's package pins Binaryen 117, which lacks options that it passes at -O3.
  const binaryen = condaPrefix("binaryen", ["binaryen=121"]);
  const env = {
    ...process.env,
    PATH: join(prefix, "bin") + delimiter + process.env.PATH,
    EM_BINARYEN_ROOT: binaryen,
    CCACHE_DIR: join(cache, "ccache"),
    CCACHE_BASEDIR: root,
  };
  return { prefix, env };
}

/** Vite needs a newer Node than the package itself does. */
function requireNodeVersion() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19)) return;
  fail(
    `Building tensorlane needs Node 20.19+ or 22.12+, and this is ${process.versions.node}.\n` +
      "Get a newer one at https://nodejs.org/en/download",
  );
}

/** Runs `npm ci` in a package's folder, unless its lock file is already installed. */
export function installNodePackages(folder = root) {
  requireNodeVersion();
  const wanted = digest(readFileSync(join(folder, "package-lock.json")));
  const stamp = join(folder, "node_modules", ".installed");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;
  // With scripts, npm would run `prepare`, which is the build that has called this.
  run("npm", ["ci", "--include=dev", "--ignore-scripts"], { cwd: folder });
  writeFileSync(stamp, wanted);
}
