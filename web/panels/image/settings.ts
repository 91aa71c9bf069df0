import * as tl from "tensorlane";

/** Weights for a pixel and its eight neighbours, row by row. */
const KERNELS: Record<string, number[]> = {
  blur: [1, 2, 1, 2, 4, 2, 1, 2, 1].map((weight) => weight / 16),
  sharpen: [0, -1, 0, -1, 5, -1, 0, -1, 0],
  emboss: [-4, -2, 0, -2, 1, 2, 0, 2, 4],
  edges: [0, -4, 0, -4, 16, -4, 0, -4, 0],
};

export type BlendMode = "multiply" | "screen" | "lighten" | "darken" | "overlay";

export interface Settings {
  mode: BlendMode;
  /** The gradient's ends, as red, green and blue from 0 to 1. */
  top: number[];
  bottom: number[];
  opacity: number;
  /** In stops. */
  exposure: number;
  contrast: number;
  saturation: number;
  kernel: number[] | undefined;
  dtype: tl.DType;
  compiled: boolean;
}

export function readSettings(form: HTMLFormElement): Settings {
  const data = new FormData(form);
  const text = (name: string) => String(data.get(name));
  const colour = (name: string) => {
    const rgb = Number.parseInt(text(name).slice(1), 16);
    return [16, 8, 0].map((shift) => ((rgb >> shift) & 255) / 255);
  };
  return {
    mode: text("mode") as BlendMode,
    top: colour("top"),
    bottom: colour("bottom"),
    opacity: Number(text("opacity")),
    exposure: Number(text("exposure")),
    contrast: Number(text("contrast")),
    saturation: Number(text("saturation")),
    kernel: KERNELS[text("filter")],
    dtype: tl.dtype(text("dtype")),
    compiled: text("engine") === "compiled",
  };
}
