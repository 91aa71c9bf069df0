import * as tl from "tensorlane";

const F = tl.nn.functional;
const SIZE = 320; // The network takes [1, 3, SIZE, SIZE],
const STRIDE = 16; // and predicts a box for each cell of this side.

// A scene. Each thing is: centre x, centre y, width, height, class.
const things = [
  [130, 200, 150, 220, 0],
  [340, 130, 170, 130, 1],
  [480, 270, 210, 120, 2],
];
const canvas = new OffscreenCanvas(640, 400);
const context = canvas.getContext("2d");
context.fillStyle = "#23283a";
context.fillRect(0, 0, canvas.width, canvas.height);
for (const [x, y, width, height, kind] of things) {
  context.fillStyle = ["#f0763c", "#4fc08d", "#6c8cf5"][kind];
  context.beginPath();
  context.ellipse(x, y, width / 2, height / 2, 0, 0, 2 * Math.PI);
  context.fill();
}
const image = context.getImageData(0, 0, canvas.width, canvas.height);

// Before: RGBA bytes to resized, normalized and padded NCHW.
const scale = SIZE / Math.max(image.width, image.height);
const size = [image.height, image.width].map((n) => Math.round(n * scale));
const mean = tl.tensor([0.485, 0.456, 0.406]).reshape(3, 1, 1);
const std = tl.tensor([0.229, 0.224, 0.225]).reshape(3, 1, 1);
const rgb = tl.fromImageData(image).get("...", ":3").permute(2, 0, 1);
const small = F.interpolate(rgb.unsqueeze(0).div(255), {
  size,
  mode: "bilinear",
});
const padding = [0, SIZE - size[1], 0, SIZE - size[0]];
const input = F.pad(small.sub(mean).div(std), padding).contiguous();
console.log("The network's input", input);

// The centre of each cell, as [cells, 2] of x and y.
const steps = tl.arange(STRIDE / 2, SIZE, STRIDE);
const anchors = tl.stack(tl.meshgrid([steps, steps], { indexing: "xy" }), 2).reshape(-1, 2);

// In place of a network: each cell guesses at the nearest thing. A real
// one would take input.toOrt(), and you would tl.fromOrt() its output.
function guess() {
  tl.manualSeed(1);
  const truth = tl.tensor(things);
  const scaled = truth.get(":", ":4").mul(scale);
  const gaps = scaled.get(":", ":2").sub(anchors.unsqueeze(1));
  const nearest = tl.linalg.norm(gaps, 2, 2).min(1);
  const [centre, extent] = scaled.get(nearest.indices).chunk(2, 1);
  const kind = truth.get(nearest.indices, 4).to(tl.int32);
  const certainty = tl.sub(9, nearest.values.div(8)).unsqueeze(1);
  const offset = centre.sub(anchors).div(STRIDE);
  const logits = F.oneHot(kind, 3).mul(certainty).sub(5);
  const exact = tl.cat([offset, extent.div(STRIDE).log(), logits], 1);
  return exact.add(tl.randnLike(exact).mul(0.04));
}
const output = guess(); // [cells, 7]: offset, log of size, 3 logits

// After: decode boxes, in the pixels of the canvas.
const [offsets, logSizes, logits] = output.split([2, 2, 3], 1);
const centres = offsets.mul(STRIDE).add(anchors);
const halves = logSizes.exp().mul(STRIDE / 2);
const corners = tl.cat([centres.sub(halves), centres.add(halves)], 1);
const best = logits.sigmoid().max(1);

// Keep the confident ones, best first.
const confident = best.values.gt(0.5).nonzero().flatten();
const order = confident.get(best.values.get(confident).argsort(0, true));
const boxes = corners.get(order).div(scale);
const scores = best.values.get(order);
const classes = best.indices.get(order);

// Suppress each box that overlaps a better one of its class.
const [low, high] = boxes.chunk(2, 1);
const areas = high.sub(low).prod(1);
const sides = high.unsqueeze(1).minimum(high).sub(low.unsqueeze(1).maximum(low));
const shared = sides.relu().prod(2);
const iou = shared.div(areas.unsqueeze(1).add(areas).sub(shared));
const rivals = iou.gt(0.45).logicalAnd(classes.unsqueeze(1).eq(classes));
const kept = [];
for (const [box, clashes] of rivals.toArray().entries()) {
  if (!kept.some((better) => clashes[better])) kept.push(box);
}

context.strokeStyle = "white";
context.lineWidth = 3;
for (const [left, top, right, bottom] of boxes.get(kept).toArray()) {
  context.strokeRect(left, top, right - left, bottom - top);
}
console.log(
  `${order.numel} confident boxes, ${kept.length} after suppression`,
  context.getImageData(0, 0, canvas.width, canvas.height),
);
const found = tl.cat([boxes, tl.stack([scores, classes], 1)], 1).get(kept);
console.log("left, top, right, bottom, score, class", found);
