import * as jax from "@jax-js/jax";

const library = {
  context: { jax, jnp: jax.numpy },
  dtypes: ["bool", "int32", "uint32", "float16", "float32", "float64"],
  // It stores a bool in four bytes.
  upload: ({ dtype, shape, data }) =>
    jax.numpy.array(dtype === "bool" ? Int32Array.from(data) : data, { dtype, shape }),
  // A case runs both eagerly and under jit, unless it has no inputs: jit would then compute the
  // result only once. Ops consume their arguments, hence `ref`.
  bind(fn, inputs) {
    const variants = inputs.length > 0 ? [fn, jax.jit(fn)] : [fn];
    return variants.map((variant) => () => variant(...inputs.map((x) => x.ref)));
  },
  // Arrays are lazy, and blockUntilReady alone leaves views and constants uncomputed. This is what
  // `data()` does, less its copy out of the wasm heap.
  finish(x) {
    x._realizeSource();
    return x.blockUntilReady();
  },
  read: (x) => ({ shape: x.shape, values: x.ref.dataSync() }),
  free: (x) => x.dispose(),
};

/** Where it can start workers, it starts one for each core that it sees. */
export default async function load(threads) {
  if (threads > 1 && globalThis.navigator) {
    Object.defineProperty(navigator, "hardwareConcurrency", { value: threads });
  }
  if (!(await jax.init("wasm")).includes("wasm")) throw new Error("jax-js has no wasm device");
  jax.defaultDevice("wasm");
  return library;
}
