// `npm start`: builds the package and serves the demo. Arguments go to Vite.
import { npmProgram } from "./lib/files.mjs";
import { run } from "./lib/run.mjs";

run(process.execPath, ["scripts/build.mjs"]);
run(npmProgram("vite"), ["web", ...process.argv.slice(2)]);
