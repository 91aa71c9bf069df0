import * as tl from "tensorlane";

const { nn } = tl;

export type Point = [x: number, y: number];
export type Stroke = Point[];

// The training digits come from 32 × 32 bitmaps. Each fills the height, is about 20 pixels wide and has
// about 310 pixels of ink, so a drawing is redrawn to match.
const SIDE = 32;
const INK = 310;
const PATH_HEIGHT = 26;
const PATH_WIDTH = 17;
const PEN_RADIUS = { min: 2, max: 5 };

/** The two ends of each line, as [2, lines, 2], scaled and centred in the bitmap. */
function fittedLines(strokes: Stroke[]): tl.Tensor {
  const lines = strokes.flatMap((stroke) => stroke.map((to, i) => [stroke[i - 1] ?? to, to]));
  const ends = tl.tensor(lines).transpose(0, 1);
  const low = ends.amin([0, 1]);
  const high = ends.amax([0, 1]);
  const [width = 1, height = 1] = high.sub(low).clamp(1e-3).toArray() as number[];
  const scaleY = PATH_HEIGHT / Math.max(height, width / 3);
  // A wide digit is squeezed, but a narrow one is not stretched, or a 1 would become a 7.
  const scaleX = Math.min(PATH_WIDTH / width, scaleY);
  return ends
    .sub(low.lerp(high, 0.5))
    .mul(tl.tensor([scaleX, scaleY]))
    .add(SIDE / 2);
}

/** How far each pixel's centre is from the nearest line, as [SIDE, SIDE]. */
function distances(ends: tl.Tensor): tl.Tensor {
  const centres = tl.arange(SIDE).add(0.5);
  const x = centres.reshape(1, SIDE, 1).sub(ends.get(0, ":", 0));
  const y = centres.reshape(SIDE, 1, 1).sub(ends.get(0, ":", 1));
  const line = ends.get(1).sub(ends.get(0));
  const [dx, dy] = [line.get(":", 0), line.get(":", 1)];
  const along = x.mul(dx).add(y.mul(dy)).div(line.square().sum(1).clamp(1e-9)).clamp(0, 1);
  return x
    .sub(along.mul(dx))
    .square()
    .add(y.sub(along.mul(dy)).square())
    .amin(2)
    .sqrt();
}

/** As in the data set: the count of inked pixels, from 0 to 16, in each 4 × 4 block. */
export const inkOf = tl.compile((strokes: Stroke[]) => {
  const distance = distances(fittedLines(strokes));
  const radius = distance.flatten().msort().get(INK).clamp(PEN_RADIUS);
  return distance.le(radius).reshape(8, 4, 8, 4).sum([1, 3]);
});

/** Loads PyTorch's weights, and gives a function from [8, 8] of ink to ten probabilities. */
export async function loadClassifier(url: string): Promise<(ink: tl.Tensor) => tl.Tensor> {
  const model = new nn.Sequential(
    new nn.Conv2d(1, 16, 3, { padding: 1 }),
    new nn.BatchNorm2d(16),
    new nn.ReLU(),
    new nn.Conv2d(16, 32, 3, { padding: 1 }),
    new nn.BatchNorm2d(32),
    new nn.ReLU(),
    new nn.MaxPool2d(2),
    new nn.Flatten(),
    new nn.Linear(32 * 4 * 4, 10),
  );
  model.loadStateDict(await tl.loadSafetensors(url));
  return (ink) =>
    model
      .forward(ink.div(16).reshape(1, 1, 8, 8))
      .softmax(1)
      .get(0);
}
