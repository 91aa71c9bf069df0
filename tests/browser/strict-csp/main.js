import * as tl from "./tensorlane.js";

function errorName(action) {
  try {
    action();
    return "none";
  } catch (error) {
    return error.name;
  }
}

const ramp = tl.tensor(Float32Array.from({ length: 1003 }, (_, i) => i));
const matrix = tl.tensor([1, 2, 3, 4, 5, 6], { shape: [2, 3] });
const image = new ImageData(Uint8ClampedArray.of(10, 20, 30, 255, 200, 100, 0, 128), 2);

globalThis.results = {
  generatedCode: errorName(() => new Function("")),
  ramp: [...ramp.mul(ramp).sub(0.5).toTypedArray()],
  broadcast: matrix.T.add(tl.tensor([10, 20])).toArray(),
  selected: tl.where(matrix.gt(3), matrix.clamp(0, 5), -1).toArray(),
  half: tl.tensor([0.1, 2049, 1e5]).to(tl.float16).toArray().map(String),
  saturated: tl.tensor([-3, 7.9, 300, Number.NaN]).to(tl.uint8).toArray(),
  wide: String(
    tl
      .tensor([2n ** 53n])
      .add(1n)
      .item(),
  ),
  inverted: [...tl.sub(255, tl.fromImageData(image)).toImageData().data],
  badBroadcast: errorName(() => matrix.add(ramp)),
};
