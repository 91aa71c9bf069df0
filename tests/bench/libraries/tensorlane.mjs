import * as tl from "../../../dist/tensorlane.js";

const library = {
  context: { tl },
  upload: ({ dtype, shape, data }) => tl.fromBytes(new Uint8Array(data.buffer), { dtype, shape }),
  read: (x) => ({
    dtype: x.dtype.name,
    shape: [...x.shape],
    bytes: x.nbytes,
    values: x.toTypedArray(),
  }),
  free: (x) => x.dispose(),
  inUse: () => tl.memory().tensors,
};

export default async function load(threads) {
  if ((await tl.setNumThreads(threads)) !== threads)
    throw new Error("the workers of tensorlane did not start");
  return library;
}
