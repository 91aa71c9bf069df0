// Pieces of models. Each library gets its inputs in the layout that it prefers, and weights are
// rearranged beforehand.
import { input } from "../inputs.mjs";

const activations = (shape) => input("float32", shape, { min: -1, max: 1 });

function weight(shape, fanIn = shape.slice(1).reduce((count, size) => count * size, 1)) {
  const bound = 1 / Math.sqrt(fanIn);
  return input("float32", shape, { min: -bound, max: bound, constant: true });
}

const withBias = (shape) => [weight(shape), weight([shape[0]])];

/** Results in different layouts are compared by some of their order statistics. */
function quantiles(values) {
  const sorted = Float32Array.from(values).sort();
  return Array.from({ length: 101 }, (_, i) => sorted[Math.round((i / 100) * (sorted.length - 1))]);
}

/** Runs `forward` on contiguous and on channels-last tensors. */
const inBothFormats = (forward) =>
  ["contiguousFormat", "channelsLast"].map((format) => ({
    setup({ tl }, ...inputs) {
      const memoryFormat = tl[format];
      const laidOut = inputs.map((x) => (x.ndim === 4 ? x.to({ memoryFormat }) : x));
      return () => tl.scope(() => forward(tl.nn.functional, ...laidOut));
    },
  }));

/** TensorFlow.js takes images as NHWC, and a kernel as HWIO or, if depthwise, HWOI. */
const inTfjsLayout = (forward) => ({
  setup({ tf }, images, ...weights) {
    const x = tf.transpose(images, [0, 2, 3, 1]);
    const laidOut = weights.map((w) => {
      if (w.rank !== 4) return w;
      return tf.transpose(w, w.shape[1] === 1 ? [2, 3, 0, 1] : [2, 3, 1, 0]);
    });
    // Reshaping is free, and gives the result the shape that the others have.
    const relabel = (y) => tf.reshape(y, [y.shape[0], y.shape[3], y.shape[1], y.shape[2]]);
    return () => tf.tidy(() => relabel(forward(tf, x, ...laidOut)));
  },
});

function jaxConvolution({ jax }, x, kernel, bias, featureGroupCount = 1) {
  const sums = jax.lax.convGeneralDilated(x, kernel, [1, 1], "SAME", { featureGroupCount });
  return sums.add(bias.reshape([-1, 1, 1]));
}

/** MobileNetV2's inverted residual, with its batch norms folded into the weights. */
function mobileNetBlock(channels, size) {
  const wide = 6 * channels;
  return {
    name: `MobileNet block, ${channels} channels of ${size}x${size}`,
    inputs: [
      activations([1, channels, size, size]),
      ...withBias([wide, channels, 1, 1]),
      ...withBias([wide, 1, 3, 3]),
      ...withBias([channels, wide, 1, 1]),
    ],
    summarize: quantiles,
    tensorlane: inBothFormats((F, x, w1, b1, w2, b2, w3, b3) => {
      const expanded = F.conv2d(x, w1, b1).clamp_(0, 6);
      const filtered = F.conv2d(expanded, w2, b2, { padding: 1, groups: wide }).clamp_(0, 6);
      return F.conv2d(filtered, w3, b3).add_(x);
    }),
    tfjs: inTfjsLayout((tf, x, w1, b1, w2, b2, w3, b3) => {
      const common = { strides: 1, pad: "same", activation: "relu6" };
      const expanded = tf.fused.conv2d({ ...common, x, filter: w1, bias: b1 });
      const filtered = tf.fused.depthwiseConv2d({ ...common, x: expanded, filter: w2, bias: b2 });
      const last = { ...common, x: filtered, filter: w3, bias: b3, activation: "linear" };
      return tf.add(tf.fused.conv2d(last), x);
    }),
    jax(context, x, w1, b1, w2, b2, w3, b3) {
      const { relu6 } = context.jax.nn;
      const expanded = relu6(jaxConvolution(context, x.ref, w1, b1));
      const filtered = relu6(jaxConvolution(context, expanded, w2, b2, wide));
      return jaxConvolution(context, filtered, w3, b3).add(x);
    },
    onnx({ op, constant }, x, w1, b1, w2, b2, w3, b3) {
      const relu6 = (y) => op("Clip", [y, constant("float32", 0), constant("float32", 6)]);
      const expanded = relu6(op("Conv", [x, w1, b1]));
      const filtered = relu6(op("Conv", [expanded, w2, b2], { pads: [1, 1, 1, 1], group: wide }));
      return op("Add", [op("Conv", [filtered, w3, b3]), x]);
    },
  };
}

function convolution(channels, size) {
  return {
    name: `3x3 convolution, ${channels} channels of ${size}x${size}`,
    inputs: [activations([1, channels, size, size]), ...withBias([channels, channels, 3, 3])],
    summarize: quantiles,
    tensorlane: inBothFormats((F, x, kernel, bias) => F.conv2d(x, kernel, bias, { padding: 1 })),
    tfjs: inTfjsLayout((tf, x, filter, bias) =>
      tf.fused.conv2d({ x, filter, bias, strides: 1, pad: "same" }),
    ),
    jax: jaxConvolution,
    onnx: ({ op }, ...inputs) => op("Conv", inputs, { pads: [1, 1, 1, 1] }),
  };
}

/** The layer's arithmetic, in terms of one library's functions. */
function encode({ linear, attend, addAndNorm, gelu }, x, parameters) {
  const [projection, output, norm1, up, down, norm2] = Array.from({ length: 6 }, (_, i) =>
    parameters.slice(2 * i, 2 * i + 2),
  );
  const attended = linear(attend(linear(x, ...projection)), ...output);
  const y = addAndNorm(attended, x, ...norm1);
  return addAndNorm(linear(gelu(linear(y, ...up)), ...down), y, ...norm2);
}

/** A layer of a BERT-like encoder. */
function encoderLayer(tokens, width, heads) {
  const depth = width / heads;
  const split = [tokens, 3, heads, depth];
  const eps = 1e-5;
  const norm = () => [weight([width]), weight([width])];
  return {
    name: `encoder layer, ${width} wide, on ${tokens} tokens`,
    inputs: [
      activations([tokens, width]),
      ...withBias([3 * width, width]),
      ...withBias([width, width]),
      ...norm(),
      ...withBias([4 * width, width]),
      ...withBias([width, 4 * width]),
      ...norm(),
    ],
    tensorlane({ tl }, x, ...parameters) {
      const F = tl.nn.functional;
      const functions = {
        linear: F.linear,
        attend(packed) {
          const [q, k, v] = packed.view(split).permute(1, 2, 0, 3).unbind();
          return F.scaledDotProductAttention(q, k, v).transpose(0, 1).reshape(tokens, width);
        },
        addAndNorm: (y, skip, gain, bias) => F.layerNorm(y.add_(skip), [width], gain, bias, eps),
        gelu: (y) => y.gelu(),
      };
      return tl.scope(() => encode(functions, x, parameters));
    },
    tfjs: {
      setup({ tf }, x, ...given) {
        const parameters = given.map((w) => (w.rank === 2 ? tf.transpose(w) : w));
        const functions = {
          linear: (a, b, bias) => tf.fused.matMul({ a, b, bias }),
          attend(packed) {
            const [q, k, v] = tf.unstack(tf.transpose(tf.reshape(packed, split), [1, 2, 0, 3]));
            const scores = tf.matMul(tf.mul(q, depth ** -0.5), k, false, true);
            const mixed = tf.matMul(tf.softmax(scores), v);
            return tf.reshape(tf.transpose(mixed, [1, 0, 2]), [tokens, width]);
          },
          addAndNorm(y, skip, gain, bias) {
            const sum = tf.add(y, skip);
            const centered = tf.sub(sum, tf.mean(sum, -1, true));
            const scale = tf.rsqrt(tf.add(tf.mean(tf.square(centered), -1, true), eps));
            return tf.add(tf.mul(tf.mul(centered, scale), gain), bias);
          },
          gelu: (y) => tf.mul(tf.mul(y, 0.5), tf.add(tf.erf(tf.mul(y, Math.SQRT1_2)), 1)),
        };
        return () => tf.tidy(() => encode(functions, x, parameters));
      },
    },
    jax({ jax, jnp }, x, ...parameters) {
      const functions = {
        // The layer's input and its first norm's result are each read again, as the skip.
        linear: (y, w, bias) => jnp.matmul(w.shape[0] > width ? y.ref : y, w.transpose()).add(bias),
        attend(packed) {
          const parts = jnp.split(packed, 3, 1).map((part) => part.reshape([tokens, heads, depth]));
          return jax.nn.dotProductAttention(...parts).reshape([tokens, width]);
        },
        addAndNorm: (y, skip, gain, bias) =>
          jax.nn.standardize(y.add(skip), -1, { epsilon: eps }).mul(gain).add(bias),
        gelu: (y) => jax.nn.gelu(y, { approximate: false }),
      };
      return encode(functions, x, parameters);
    },
    onnx({ op, constant }, x, ...parameters) {
      const reshape = (y, shape) => op("Reshape", [y, constant("int64", shape)]);
      const transpose = (y, perm) => op("Transpose", [y], { perm });
      const functions = {
        linear: (y, w, bias) => op("Gemm", [y, w, bias], { transB: 1 }),
        attend(packed) {
          const [q, k, v] = op("Split", [packed], { axis: 1, num_outputs: 3 }, 3).map((part, i) =>
            transpose(reshape(part, [tokens, heads, depth]), i === 1 ? [1, 2, 0] : [1, 0, 2]),
          );
          const scores = op("Mul", [op("MatMul", [q, k]), constant("float32", depth ** -0.5)]);
          const mixed = op("MatMul", [op("Softmax", [scores]), v]);
          return reshape(transpose(mixed, [1, 0, 2]), [tokens, width]);
        },
        addAndNorm: (y, skip, gain, bias) =>
          op("LayerNormalization", [op("Add", [y, skip]), gain, bias], { epsilon: { float: eps } }),
        gelu: (y) => op("Gelu", [y]),
      };
      return encode(functions, x, parameters);
    },
  };
}

function resize(from, size) {
  return {
    name: `bilinear resize, 3 channels of ${from.join("x")} to ${size.join("x")}`,
    inputs: [input("float32", [1, 3, ...from], { min: 0, max: 1 })],
    summarize: quantiles,
    tensorlane: inBothFormats((F, x) => F.interpolate(x, { size, mode: "bilinear" })),
    tfjs: inTfjsLayout((tf, x) => tf.image.resizeBilinear(x, size, false, true)),
    onnx: ({ op, constant }, x) =>
      op("Resize", [x, "", "", constant("int64", [1, 3, ...size])], { mode: "linear" }),
  };
}

export default [
  mobileNetBlock(24, 56),
  convolution(64, 56),
  encoderLayer(128, 384, 12),
  resize([480, 640], [224, 224]),
];
