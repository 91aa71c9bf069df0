// The same edit without a library: one loop over the pixels, and a second one for a filter.
import type { BlendMode, Settings } from "./settings";

type Samples = Uint8ClampedArray | Float32Array;

const mix = (from: number, to: number, share: number) => from + (to - from) * share;

function blend(mode: BlendMode, a: number, b: number): number {
  switch (mode) {
    case "overlay":
      return a < 0.5 ? 2 * a * b : 1 - 2 * (1 - a) * (1 - b);
    case "multiply":
      return a * b;
    case "screen":
      return a + b - a * b;
    case "lighten":
      return Math.max(a, b);
    case "darken":
      return Math.min(a, b);
  }
}

function blendAndAdjust({ data, width, height }: ImageData, settings: Settings, out: Samples) {
  const { mode, top, bottom, opacity, exposure, contrast, saturation } = settings;
  const gain = 255 * 2 ** exposure * contrast;
  const lift = 255 * (0.5 - 0.5 * contrast);
  for (let row = 0; row < height; row++) {
    const depth = row / Math.max(1, height - 1);
    const layerR = mix(top[0] as number, bottom[0] as number, depth);
    const layerG = mix(top[1] as number, bottom[1] as number, depth);
    const layerB = mix(top[2] as number, bottom[2] as number, depth);
    for (let i = row * width * 4, end = i + width * 4; i < end; i += 4) {
      const baseR = (data[i] as number) * (1 / 255);
      const baseG = (data[i + 1] as number) * (1 / 255);
      const baseB = (data[i + 2] as number) * (1 / 255);
      const r = mix(baseR, blend(mode, baseR, layerR), opacity) * gain + lift;
      const g = mix(baseG, blend(mode, baseG, layerG), opacity) * gain + lift;
      const b = mix(baseB, blend(mode, baseB, layerB), opacity) * gain + lift;
      const grey = 0.2126 * r + 0.7152 * g + 0.0722 * b;
      out[i] = mix(grey, r, saturation);
      out[i + 1] = mix(grey, g, saturation);
      out[i + 2] = mix(grey, b, saturation);
      out[i + 3] = 255;
    }
  }
}

function filter(x: Float32Array, kernel: number[], { data, width, height }: ImageData) {
  const [k0 = 0, k1 = 0, k2 = 0, k3 = 0, k4 = 0, k5 = 0, k6 = 0, k7 = 0, k8 = 0] = kernel;
  for (let row = 0; row < height; row++) {
    const up = row > 0 ? -4 * width : 0;
    const down = row < height - 1 ? 4 * width : 0;
    for (let column = 0; column < width; column++) {
      const left = column > 0 ? -4 : 0;
      const right = column < width - 1 ? 4 : 0;
      const start = (row * width + column) * 4;
      for (let i = start; i < start + 3; i++) {
        // Indexed directly, since a helper function here is slow in Firefox.
        data[i] =
          k0 * (x[i + up + left] as number) +
          k1 * (x[i + up] as number) +
          k2 * (x[i + up + right] as number) +
          k3 * (x[i + left] as number) +
          k4 * (x[i] as number) +
          k5 * (x[i + right] as number) +
          k6 * (x[i + down + left] as number) +
          k7 * (x[i + down] as number) +
          k8 * (x[i + down + right] as number);
      }
      data[start + 3] = 255;
    }
  }
}

/** Kept between calls, as the library keeps its heap. */
let unfiltered = new Float32Array();

export function editWithLoops(image: ImageData, settings: Settings): ImageData {
  const result = new ImageData(image.width, image.height);
  if (settings.kernel) {
    if (unfiltered.length !== image.data.length) unfiltered = new Float32Array(image.data.length);
    blendAndAdjust(image, settings, unfiltered);
    filter(unfiltered, settings.kernel, result);
  } else {
    blendAndAdjust(image, settings, result.data);
  }
  return result;
}
