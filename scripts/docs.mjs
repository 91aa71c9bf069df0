// `npm run docs`: rewrites the API reference from the build.
import { writeFileSync } from "node:fs";
import { referencePage, referencePath } from "./generate/reference.mjs";

writeFileSync(referencePath, referencePage());
