import * as tl from "../../../dist/tensorlane.js";

export default {
  context: { tl },
  upload: ({ dtype, shape, data }) => tl.fromBytes(new Uint8Array(data.buffer), { dtype, shape }),
  read: (x) => ({ dtype: x.dtype.name, shape: [...x.shape], values: x.toTypedArray() }),
  free: (x) => x.dispose(),
  inUse: () => tl.memory().tensors,
};
