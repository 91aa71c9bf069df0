// `npm run format`: rewrites the sources as the linters want them.
import { cppFiles, npmProgram } from "./lib/files.mjs";
import { run } from "./lib/run.mjs";
import { installNodePackages, toolchain } from "./lib/toolchain.mjs";

installNodePackages();
run("clang-format", ["-i", ...cppFiles()], { env: toolchain().env });
run(npmProgram("biome"), ["check", "--write", "--linter-enabled=false"]);
