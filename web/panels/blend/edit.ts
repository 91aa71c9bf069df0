import * as tl from "tensorlane";
import type { Settings } from "./settings";

const multiply = (a: tl.Tensor, b: tl.Tensor) => a.mul(b);
const screen = (a: tl.Tensor, b: tl.Tensor) => a.mul(tl.sub(1, b)).add_(b);

export const blendModes = {
  multiply,
  screen,
  lighten: (a: tl.Tensor, b: tl.Tensor) => a.maximum(b),
  darken: (a: tl.Tensor, b: tl.Tensor) => a.minimum(b),
  overlay: (a: tl.Tensor, b: tl.Tensor) =>
    tl.where(a.lt(0.5), multiply(a, b.mul(2)), screen(a, b.mul(2).sub(1))),
};

/** Takes and returns uint8 pixels of shape [height, width, 3]. */
export function edit(pixels: tl.Tensor, settings: Settings): tl.Tensor {
  const { mode, top, bottom, opacity, exposure, contrast, saturation, split } = settings;
  const [height = 0, width = 0] = pixels.shape;

  // One colour per row: [height, 1, 1] and [3] broadcast to [height, 1, 3].
  const depth = tl.linspace(0, 1, height).reshape(height, 1, 1);
  const layer = tl
    .sub(1, depth)
    .mul(tl.tensor(top))
    .add(depth.mul(tl.tensor(bottom)));

  const base = pixels.div(255);
  const x = blendModes[mode](base, layer).sub_(base).mul_(opacity).add_(base);
  x.mul_(2 ** exposure * contrast).add_(0.5 - 0.5 * contrast);

  const grey = x.get("...", "0:1").mul(0.2126);
  grey.add_(x.get("...", "1:2"), { alpha: 0.7152 });
  grey.add_(x.get("...", "2:3"), { alpha: 0.0722 });
  x.sub_(grey).mul_(saturation).add_(grey);

  const edited = x.clamp(0, 1).mul_(255).add_(0.5).to(tl.uint8);
  const showOriginal = tl.arange(width).lt(Math.round(split * width));
  return tl.where(showOriginal.unsqueeze(1), pixels, edited);
}
