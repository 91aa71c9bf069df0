import * as tl from "tensorlane";

export interface Contents {
  tensors: [string, tl.Tensor][];
  metadata: [string, string][];
}

/** Reads a file in the format that its name gives. */
export async function loadContents(file: File, options: tl.LoadOptions): Promise<Contents> {
  const [, stem = "", extension] = /^(.*)\.(\w+)$/s.exec(file.name) ?? [];
  switch (extension?.toLowerCase()) {
    case "npy":
      return { tensors: [[stem, await tl.loadNpy(file, options)]], metadata: [] };
    case "npz":
      return { tensors: Object.entries(await tl.loadNpz(file, options)), metadata: [] };
    case "safetensors": {
      const { metadata } = await tl.readSafetensorsHeader(file, { signal: options.signal });
      const tensors = await tl.loadSafetensors(file, options);
      return { tensors: Object.entries(tensors), metadata: Object.entries(metadata) };
    }
    default:
      throw new TypeError("expected a name that ends in .npy, .npz or .safetensors");
  }
}

/** An archive with a few distributions and kinds of dtype. */
export function sampleArchive(): File {
  const generator = new tl.Generator(1);
  const bytes = tl.scope(() => {
    const angles = tl.linspace(0, 12, 256);
    const throws = tl.randint(1, 7, [10_000, 2], { generator });
    return tl.saveNpz({
      normal: tl.randn([256, 256], { generator }).to(tl.float16),
      waves: angles.sin().outer(angles.cos()),
      dice: throws.sum(1),
      mask: tl.ones([32, 32], { dtype: tl.bool }).tril(),
      labels: tl.tensor(["cat", "dog", "cat", "eel"]),
    });
  });
  return new File([bytes], "sample.npz");
}
