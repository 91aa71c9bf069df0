import type { blendModes } from "./edit";

export interface Settings {
  mode: keyof typeof blendModes;
  /** The gradient's ends, as red, green and blue from 0 to 1. */
  top: number[];
  bottom: number[];
  opacity: number;
  /** In stops. */
  exposure: number;
  contrast: number;
  saturation: number;
  /** The share of the width, from the left, that shows the original. */
  split: number;
}

export function readSettings(form: HTMLFormElement): Settings {
  const data = new FormData(form);
  const number = (name: string) => Number(data.get(name));
  const colour = (name: string) => {
    const rgb = Number.parseInt(String(data.get(name)).slice(1), 16);
    return [16, 8, 0].map((shift) => ((rgb >> shift) & 255) / 255);
  };
  return {
    mode: data.get("mode") as Settings["mode"],
    top: colour("top"),
    bottom: colour("bottom"),
    opacity: number("opacity"),
    exposure: number("exposure"),
    contrast: number("contrast"),
    saturation: number("saturation"),
    split: number("split"),
  };
}
