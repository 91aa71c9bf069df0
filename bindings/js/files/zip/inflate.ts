// Inflates a stream piece by piece.
import type { Pull } from "../reader.js";

/**
 * Runs `use` on the inflated form of `packed`. Data that cannot be inflated throws `damaged`.
 *
 * Each write is awaited, rather than piped: Node's stream would queue thousands of chunks.
 */
export async function withInflated<T>(
  packed: Pull,
  damaged: (cause: unknown) => Error,
  use: (inflated: Pull) => Promise<T>,
): Promise<T> {
  const { readable, writable } = new DecompressionStream("deflate-raw");
  const input = writable.getWriter();
  const output = readable.getReader();
  const refuse = (cause: unknown) => Promise.reject(damaged(cause));

  const feed = async () => {
    for (let piece = await packed(); piece !== null; piece = await packed()) {
      // Copied, since the stream refuses views of shared memory.
      await input.write(piece.slice()).catch(refuse);
    }
    await input.close().catch(refuse);
  };
  // A stream that has failed refuses to be cancelled, which is as good.
  const stop = () => void output.cancel().catch(() => {});
  const feeding = feed();
  // This ends a wait for output, after which `pull` throws what went wrong.
  feeding.catch(stop);
  const pull = async () => {
    const { value } = await output.read().catch(refuse);
    if (value === undefined) await feeding;
    return value ?? null;
  };
  try {
    return await use(pull);
  } finally {
    stop();
  }
}
