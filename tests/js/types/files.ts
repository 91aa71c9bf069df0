import * as tl from "tensorlane";

export async function convert(source: tl.FileSource, signal: AbortSignal): Promise<Blob> {
  const onProgress = ({ loaded, total }: tl.LoadProgress) => loaded / (total ?? Infinity);
  const tensors = await tl.loadNpz(source, { onProgress, signal });
  const { metadata } = await tl.readSafetensorsHeader(new URL("https://example.com/model"));
  return new Blob([tl.saveSafetensors(tensors, { metadata })]);
}

export const copy: tl.Tensor = tl.fromOrt(tl.zeros([2]).toOrt());

// @ts-expect-error: metadata holds only strings.
tl.saveSafetensors({}, { metadata: { step: 1 } });
