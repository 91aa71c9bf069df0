// `npm run oracle -- [family...]`: rewrites the fixtures in tests/oracle from the Python libraries.
import { join } from "node:path";
import { run } from "./lib/run.mjs";
import { condaPrefix } from "./lib/toolchain.mjs";

const packages = [
  "python=3.12",
  "pytorch-cpu=2.10.0",
  "jax=0.10.2",
  "numpy=2.5.4",
  "ml_dtypes=0.5.4",
  "safetensors=0.8.0",
  "scikit-learn=1.9.1",
  "mpmath=1.3.0",
];
const python =
  process.env.TENSORLANE_PYTHON ?? join(condaPrefix("oracle", packages), "bin", "python");
run(python, ["tests/oracle/generate.py", ...process.argv.slice(2)]);
