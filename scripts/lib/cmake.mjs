import { existsSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./run.mjs";
import { toolchain } from "./toolchain.mjs";

/** Configures `build/<name>` if that has not been done, builds it, and returns its path. */
function build(name, configure, definitions) {
  const { prefix, env } = toolchain();
  const folder = join(root, "build", name);
  if (!existsSync(join(folder, "build.ninja"))) {
    const [program, ...leading] = configure;
    const all = {
      CMAKE_PREFIX_PATH: prefix,
      CMAKE_CXX_COMPILER_LAUNCHER: "ccache",
      HIGHWAY_INCLUDE_DIR: join(prefix, "include"),
      ...definitions,
    };
    const flags = Object.entries(all).map(([key, value]) => `-D${key}=${value}`);
    run(program, [...leading, "-S", root, "-B", folder, "-G", "Ninja", ...flags], { env });
  }
  run("cmake", ["--build", folder, "--", "--quiet", "-k", "0"], { env });
  return folder;
}

export function buildWasm() {
  return build("wasm", ["emcmake", "cmake"], { CMAKE_BUILD_TYPE: "Release" });
}

/** The native library and its tests, with assertions and sanitizers. */
export function buildNative() {
  return build("native", ["cmake"], {
    CMAKE_CXX_COMPILER: "clang++",
    CMAKE_CXX_FLAGS: "-gline-tables-only",
    TENSORLANE_TESTS: "ON",
  });
}
