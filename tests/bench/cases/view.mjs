// Ops that give a view, so that only the cost of the call counts. TensorFlow.js copies for some.
// jax-js and ONNX Runtime are left out: the way in which they are timed would make them copy.
import { input } from "../inputs.mjs";

const inputs = [input("float32", [4, 1, 6])];

const views = {
  reshape: [(x) => x.reshape(6, 4), (tf, x) => tf.reshape(x, [6, 4]), (_, x) => x.reshape(6, 4)],
  flatten: [(x) => x.flatten(), (tf, x) => tf.reshape(x, [-1]), (np, x) => np.ravel(x)],
  squeeze: [(x) => x.squeeze(1), (tf, x) => tf.squeeze(x, [1]), (np, x) => np.squeeze(x, 1)],
  unsqueeze: [
    (x) => x.unsqueeze(0),
    (tf, x) => tf.expandDims(x, 0),
    (np, x) => np.expand_dims(x, 0),
  ],
  permute: [
    (x) => x.permute(2, 0, 1),
    (tf, x) => tf.transpose(x, [2, 0, 1]),
    (np, x) => np.transpose(x, [2, 0, 1]),
  ],
  expand: [
    (x) => x.expand(4, 3, 6),
    (tf, x) => tf.broadcastTo(x, [4, 3, 6]),
    (np, x) => np.broadcast_to(x, [4, 3, 6]),
  ],
  slice: [(x) => x.get("1:3"), (tf, x) => tf.slice(x, 1, 2), (_, x) => x.slice("1:3")],
};

export default Object.entries(views).map(([name, [ours, tfjs, numpy]]) => ({
  name,
  inputs,
  tensorlane: (_, x) => ours(x),
  tfjs: ({ tf }, x) => tfjs(tf, x),
  numpy: ({ np }, x) => numpy(np, x),
}));
