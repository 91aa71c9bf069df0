// Plain JavaScript for what the playground's examples compute. Each function is appended to its
// example as text, and takes that example's variables, so it may use nothing else in this file.

export function detector({ image, input, output, found }) {
  const actual = input.toTypedArray();
  const mean = [0.485, 0.456, 0.406];
  const std = [0.229, 0.224, 0.225];
  let inputError = 0;
  for (const [i, value] of actual.entries()) {
    const [c, y, x] = [Math.floor(i / 320 ** 2), Math.floor(i / 320) % 320, i % 320];
    // Halving bilinearly takes the mean of each 2 × 2 block.
    const block = [0, 1, 640, 641].map((step) => image.data[(2 * y * 640 + 2 * x + step) * 4 + c]);
    const expected = y < 200 ? (block.reduce((a, b) => a + b) / 4 / 255 - mean[c]) / std[c] : 0;
    inputError = Math.max(inputError, Math.abs(value - expected));
  }

  let candidates = output
    .toArray()
    .map(([dx, dy, logWidth, logHeight, ...logits], cell) => {
      const x = 32 * ((cell % 20) + 0.5 + dx);
      const y = 32 * (Math.floor(cell / 20) + 0.5 + dy);
      const [w, h] = [16 * Math.exp(logWidth), 16 * Math.exp(logHeight)];
      const best = Math.max(...logits);
      return [x - w, y - h, x + w, y + h, 1 / (1 + Math.exp(-best)), logits.indexOf(best)];
    })
    .filter((box) => box[4] > 0.5)
    .sort((a, b) => b[4] - a[4]);
  const area = (box) => (box[2] - box[0]) * (box[3] - box[1]);
  function iou(a, b) {
    const side = (i) => Math.max(0, Math.min(a[i + 2], b[i + 2]) - Math.max(a[i], b[i]));
    return (side(0) * side(1)) / (area(a) + area(b) - side(0) * side(1));
  }
  const confident = candidates.length;
  const expected = [];
  while (candidates.length > 0) {
    const [best, ...rest] = candidates;
    expected.push(best);
    candidates = rest.filter((box) => box[5] !== best[5] || iou(box, best) <= 0.45);
  }
  return { shape: input.shape, inputError, confident, expected, actual: found.toArray() };
}

export function search({ embeddings, query, indices, values }) {
  const rows = embeddings.toTypedArray();
  const wanted = query.toArray();
  const length = Math.hypot(...wanted);
  const scores = Array.from({ length: embeddings.shape[0] }, (_, row) => {
    let [product, squares] = [0, 0];
    for (let i = 0; i < wanted.length; i++) {
      const value = rows[row * wanted.length + i];
      product += value * wanted[i];
      squares += value * value;
    }
    return [row, product / Math.sqrt(squares) / length];
  });
  return {
    dtype: embeddings.dtype.name,
    expected: scores.sort((a, b) => b[1] - a[1]).slice(0, 10),
    actual: indices.toArray().map((row, i) => [row, values.toArray()[i]]),
  };
}

export function heat({ start, plate }) {
  const [height, width] = start.shape;
  let now = Float64Array.from(start.toTypedArray());
  let next = now.slice();
  for (let step = 0; step < 1000; step++) {
    for (let row = 1; row < height - 1; row++) {
      for (let i = row * width + 1; i < (row + 1) * width - 1; i++) {
        next[i] = 0.2 * (now[i] + now[i - 1] + now[i + 1] + now[i - width] + now[i + width]);
      }
    }
    [now, next] = [next, now];
  }
  const gaps = plate.toTypedArray().map((value, i) => Math.abs(value - now[i]));
  return { error: Math.max(...gaps), hottest: Math.max(...now) };
}
