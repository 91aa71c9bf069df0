// `ImageData` in and out.

import { copyIn, dtypeOfArray } from "./creation.js";
import { dtypeNamed } from "./dtype.js";
import { full } from "./generated/ops.js";
import { describe } from "./guard.js";
import { scope } from "./memory/scope.js";
import { defineMethod } from "./op.js";
import type { Platform } from "./platform.js";
import { requireTensor } from "./read.js";
import type { Tensor } from "./tensor.js";

/** An `ImageData`, or anything with its fields. */
export interface Pixels {
  readonly data: Uint8ClampedArray | Uint8Array;
  readonly width: number;
  readonly height: number;
}

export interface ImageMethods {
  /**
   * The pixels of a uint8 tensor of shape [H, W], [H, W, 1], [H, W, 3] or [H, W, 4]. Where there is
   * no `ImageData` class, as in Node, the result is a plain object with its fields.
   */
  toImageData(): Platform<"ImageData", Pixels>;
}

/** Copies RGBA pixels into a uint8 tensor of shape [H, W, 4]. */
export function fromImageData(image: Pixels): Tensor<"uint8"> {
  const { data, width, height } = image ?? {};
  if (dtypeOfArray(data)?.name !== "uint8") {
    throw new TypeError(
      `fromImageData: expected an ImageData of 8-bit pixels, got ${describe(image)}`,
    );
  }
  if (width < 0 || height < 0) {
    throw new RangeError(`fromImageData: the size cannot be negative, got ${width} x ${height}`);
  }
  if (data.length !== 4 * width * height) {
    throw new RangeError(
      `fromImageData: expected 4 bytes for each of ${width} x ${height} pixels, got ${data.length}`,
    );
  }
  return copyIn("fromImageData", data, dtypeNamed("uint8"), [height, width, 4]);
}

function rgbaBytes(image: Tensor): Uint8Array<ArrayBuffer> {
  const [height, width, channels] = image.shape;
  if (channels === 4) return image.toBytes();
  return scope(() => {
    const rgba = full([height, width, 4], 255, { dtype: "uint8" });
    rgba.get("...", ":3").copy_(channels === undefined ? image.unsqueeze(2) : image);
    return rgba.toBytes();
  });
}

defineMethod("toImageData", function () {
  requireTensor("toImageData", this);
  if (this.dtype.name !== "uint8") {
    throw new TypeError(
      `toImageData: expected uint8, got ${this.dtype}; scale to 0..255 and convert with to(tl.uint8)`,
    );
  }
  const [height, width, channels = 1] = this.shape;
  if (this.ndim < 2 || this.ndim > 3 || ![1, 3, 4].includes(channels) || this.numel === 0) {
    throw new RangeError(
      `toImageData: expected [H, W] or [H, W, C] with 1, 3 or 4 channels, got [${this.shape.join(", ")}]`,
    );
  }
  const data = new Uint8ClampedArray(rgbaBytes(this).buffer);
  return typeof ImageData === "function"
    ? new ImageData(data, width, height)
    : { data, width, height };
});
