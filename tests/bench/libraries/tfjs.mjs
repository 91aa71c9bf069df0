import { setWasmPaths } from "@tensorflow/tfjs-backend-wasm";
import simdBinary from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm";
import * as tf from "@tensorflow/tfjs-core";

// Production mode turns off its run-time checks.
tf.enableProdMode();
tf.env().set("WASM_HAS_MULTITHREAD_SUPPORT", false);
// Only the SIMD binary is served, so it cannot fall back to the scalar one.
setWasmPaths({
  "tfjs-backend-wasm.wasm": "/not-served",
  "tfjs-backend-wasm-simd.wasm": simdBinary,
  "tfjs-backend-wasm-threaded-simd.wasm": "/not-served",
});
if (!(await tf.setBackend("wasm"))) throw new Error("TensorFlow.js did not load its SIMD binary");

export default {
  context: { tf },
  dtypes: ["bool", "int32", "float32"],
  upload: ({ dtype, shape, data }) => tf.tensor(data, shape, dtype),
  read: (x) => ({ shape: x.shape, values: x.dataSync() }),
  free: (x) => x.dispose(),
  inUse: () => tf.memory().numTensors,
};
