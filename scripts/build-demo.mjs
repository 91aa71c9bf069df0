// `npm run build:demo`: builds the package, then the demo as a static site in build/web.
// Arguments go to Vite.
import { npmProgram } from "./lib/files.mjs";
import { run } from "./lib/run.mjs";

run(process.execPath, ["scripts/build.mjs"]);
run(npmProgram("vite"), ["build", "web", ...process.argv.slice(2)]);
