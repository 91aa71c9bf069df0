/** A whole number in full, and any other to about four digits. Trailing zeros mean it is rounded. */
export function formatNumber(value: number): string {
  if (Number.isSafeInteger(value) || !Number.isFinite(value)) return String(value);
  const size = Math.abs(value);
  if (size < 1e-4 || size >= 1e6) return value.toExponential(3);
  const rounded = size >= 1000 ? value.toFixed(1) : value.toPrecision(4);
  return Number(rounded) === value ? String(value) : rounded;
}

export const formatShape = (shape: readonly (number | string | null)[]) =>
  `[${shape.map((size) => size ?? "?").join(", ")}]`;

export function formatBytes(bytes: number): string {
  if (bytes < 1e3) return `${bytes} B`;
  if (bytes < 1e6) return `${(bytes / 1e3).toFixed(1)} KB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(2)} GB`;
}

export const formatCount = (count: number, noun: string) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
