import * as tl from "tensorlane";
import type { BlendMode, Settings } from "./settings";

const screen = (a: tl.Tensor, b: tl.Tensor): tl.Tensor => a.mul(tl.sub(1, b)).add(b);

const blendModes: Record<BlendMode, typeof screen> = {
  screen,
  multiply: tl.mul,
  lighten: tl.maximum,
  darken: tl.minimum,
  overlay: (a, b) => tl.where(a.lt(0.5), a.mul(b.mul(2)), screen(a, b.mul(2).sub(1))),
};

function blend(x: tl.Tensor, { mode, top, bottom, opacity, dtype }: Settings): tl.Tensor {
  // One colour per row: [3, 1, 1] and [height, 1] broadcast to [3, height, 1].
  const colour = (rgb: number[]) => tl.tensor(rgb, { shape: [3, 1, 1] });
  const depth = tl.linspace(0, 1, x.shape[1] ?? 0).unsqueeze(1);
  const layer = colour(top).lerp(colour(bottom), depth).to(dtype);
  return blendModes[mode](x, layer).sub(x).mul(opacity).add(x);
}

function adjust(x: tl.Tensor, { exposure, contrast, saturation }: Settings): tl.Tensor {
  const lit = x.mul(2 ** exposure * contrast).add(0.5 - 0.5 * contrast);
  const grey = lit.get(0).mul(0.2126).add(lit.get(1).mul(0.7152)).add(lit.get(2).mul(0.0722));
  return lit.mul(saturation).add(grey.mul(1 - saturation));
}

function filter(x: tl.Tensor, { kernel }: Settings): tl.Tensor {
  if (!kernel) return x;
  // A weighted sum of nine shifted views, which compile turns into one pass.
  const padded = tl.nn.functional.pad(x, [1, 1, 1, 1], "replicate");
  const shifts = [":-2", "1:-1", "2:"];
  const views = shifts.flatMap((rows) => shifts.map((columns) => padded.get(":", rows, columns)));
  const zero = tl.zeros([], { dtype: x.dtype });
  return views.reduce((sum, view, i) => sum.add(view, { alpha: kernel[i] }), zero);
}

function edit(image: ImageData, settings: Settings): ImageData {
  const planes = tl.fromImageData(image).permute(2, 0, 1).contiguous(); // uint8 [4, height, width]
  let x = planes.get(":3").to(settings.dtype).div(255);
  // Scopes are optional. They free each step's temporaries early, which speeds up eager ops.
  for (const step of [blend, adjust, filter]) x = tl.scope(() => step(x, settings));
  const bytes = x.clamp(0, 1).mul(255).round().to(tl.uint8);
  const rgba = tl.cat([bytes, planes.get("3:")]);
  return rgba.permute(1, 2, 0).toImageData();
}

const compiledEdit = tl.compile(edit);

export const editWithTensors = (image: ImageData, settings: Settings) =>
  settings.compiled ? compiledEdit(image, settings) : tl.scope(() => edit(image, settings));
