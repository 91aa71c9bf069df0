import { getThreadsCount, setThreadsCount, setWasmPaths } from "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";

const library = {
  context: { tf },
  dtypes: ["bool", "int32", "float32"],
  upload: ({ dtype, shape, data }) => tf.tensor(data, shape, dtype),
  read: (x) => ({ shape: x.shape, values: x.dataSync() }),
  free: (x) => x.dispose(),
  inUse: () => tf.memory().numTensors,
};

/** In Node it finds its own binary, and has no threads. */
export default async function load(threads) {
  // Production mode turns off its run-time checks.
  tf.enableProdMode();
  const isThreaded = threads > 1 && !globalThis.process;
  if (!globalThis.process) setWasmPaths("/");
  tf.env().set("WASM_HAS_MULTITHREAD_SUPPORT", isThreaded);
  if (isThreaded) {
    // It uses no more than half of the cores that it sees.
    Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 * threads });
    setThreadsCount(threads);
  }
  if (!(await tf.setBackend("wasm"))) throw new Error("TensorFlow.js did not load its binary");
  if (isThreaded && getThreadsCount() !== threads)
    throw new Error("the workers of TensorFlow.js did not start");
  return library;
}
