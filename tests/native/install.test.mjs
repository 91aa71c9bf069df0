// Installs the native build, and builds the program in the architecture page against it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/lib/run.mjs";
import { toolchain } from "../../scripts/lib/toolchain.mjs";

const page = readFileSync(join(root, "docs/architecture.md"), "utf8");
const section = page.slice(page.indexOf("## Using the C++ library"));
const block = (language) => section.match(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "ms"))[1];

test("an outside program finds the installed library, and links to it", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "tensorlane-"));
  t.after(() => rmSync(folder, { recursive: true }));
  function run(program, ...args) {
    const result = spawnSync(program, args, {
      cwd: folder,
      env: toolchain().env,
      encoding: "utf8",
    });
    assert.equal(
      result.status,
      0,
      `${program} ${args.join(" ")}\n${result.stdout}${result.stderr}`,
    );
  }

  // Moving it shows that the package does not remember where it was installed.
  run("cmake", "--install", join(root, "build/native"), "--prefix", join(folder, "first"));
  const prefix = join(folder, "prefix");
  renameSync(join(folder, "first"), prefix);

  const include = join(prefix, "include");
  assert.deepEqual(readdirSync(include), ["tensorlane"]);
  const headers = readdirSync(include, { recursive: true }).filter((file) => file.endsWith(".h"));
  for (const header of headers) {
    assert.doesNotMatch(readFileSync(join(include, header), "utf8"), /#include .*hwy\//, header);
  }

  const everyHeader = headers.map((header) => `#include <${header}>\n`).join("");
  writeFileSync(join(folder, "headers.cc"), everyHeader);
  writeFileSync(join(folder, "main.cc"), block("cpp"));
  writeFileSync(
    join(folder, "CMakeLists.txt"),
    `${block("cmake")}target_sources(app PRIVATE headers.cc)\n`,
  );
  const definitions = [
    `-DCMAKE_PREFIX_PATH=${prefix}`,
    "-DCMAKE_CXX_COMPILER=clang++",
    "-DCMAKE_CXX_SCAN_FOR_MODULES=OFF",
    // The library under test is the one that was built for the sanitizers.
    "-DCMAKE_CXX_FLAGS=-fsanitize=address,undefined",
  ];
  run("cmake", "-B", "build", "-G", "Ninja", ...definitions);
  run("cmake", "--build", "build");
  run(join(folder, "build/app"));
});
