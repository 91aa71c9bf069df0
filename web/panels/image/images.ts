import { context2d } from "../../shared/dom";

/** Larger photos are scaled down to about what a screen can show. */
const LONGEST_SIDE = 1600;

function paint(width: number, height: number, draw: (context: CanvasRenderingContext2D) => void) {
  const context = context2d(Object.assign(document.createElement("canvas"), { width, height }));
  draw(context);
  return context.getImageData(0, 0, width, height);
}

/** The photo's pixels, over white where it is transparent. Rejects if it cannot be decoded. */
export async function decodePhoto(file: Blob): Promise<ImageData> {
  const bitmap = await createImageBitmap(file);
  const scale = Math.min(1, LONGEST_SIDE / Math.max(bitmap.width, bitmap.height));
  const width = Math.max(1, Math.round(bitmap.width * scale));
  const height = Math.max(1, Math.round(bitmap.height * scale));
  return paint(width, height, (context) => {
    context.fillStyle = "white";
    context.fillRect(0, 0, width, height);
    context.imageSmoothingQuality = "high";
    context.drawImage(bitmap, 0, 0, width, height);
    bitmap.close();
  });
}

/** A ridge's height at `x`, roughly within ±1: octaves of folded sines. */
function ridgeLine(x: number, seed: number): number {
  let sum = 0;
  for (let octave = 0; octave < 6; octave++) {
    const angle = x * 2.1 ** octave + seed * (octave + 1.7);
    sum += (0.6 - Math.abs(Math.sin(angle))) * 0.48 ** octave;
  }
  return sum;
}

/** Misty ridges under a low sun. */
export function sampleImage(): ImageData {
  const width = 1200;
  const height = 750;
  return paint(width, height, (context) => {
    function fade(from: number, to: number, upper: string, lower: string) {
      const gradient = context.createLinearGradient(0, from, 0, to);
      gradient.addColorStop(0, upper);
      gradient.addColorStop(1, lower);
      return gradient;
    }

    context.fillStyle = fade(0, 420, "#4f86b8", "#f3d9b6");
    context.fillRect(0, 0, width, height);

    const sun = context.createRadialGradient(820, 235, 0, 820, 235, 380);
    sun.addColorStop(0.13, "#fffaf0");
    sun.addColorStop(0.14, "#ffedc499");
    sun.addColorStop(1, "#ffedc400");
    context.fillStyle = sun;
    context.fillRect(0, 0, width, height);

    for (let ridge = 0; ridge < 5; ridge++) {
      const level = 340 + ridge * 80;
      const tone = (lightness: number) => `hsl(${215 - ridge * 9} 28% ${lightness - ridge * 12}%)`;
      context.fillStyle = fade(level - 70, level + 130, tone(58), tone(78));
      context.beginPath();
      context.moveTo(0, height);
      for (let x = 0; x <= width; x += 2) {
        context.lineTo(x, level - 70 * ridgeLine(x / (150 + ridge * 40), 2.3 * ridge + 1));
      }
      context.lineTo(width, height);
      context.fill();
    }
  });
}
