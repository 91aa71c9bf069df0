// Turns bytes, a Blob, a Response or a URL into a stream of chunks.

import { bytesOf, classOf } from "../bytes.js";
import { describe } from "../guard.js";
import type { Platform } from "../platform.js";
import type { Pull } from "./reader.js";

/** A file's bytes, a `Blob` or `File`, a `Response` or a URL to fetch. */
export type FileSource =
  | ArrayBufferView
  | ArrayBufferLike
  | Platform<"Blob">
  | Platform<"Response">
  | Platform<"URL">
  | string;

/** @internal */
export interface OpenSource {
  pull: Pull;
  /** The size in bytes, where it is certain. */
  size: number | null;
  /** The size that the source announces, which is good enough for a progress bar. */
  announced: number | null;
  /** Ends a download. A pull that is waiting then gives null. */
  cancel?: () => void;
}

const CHUNK_BYTES = 2 ** 22;

function failure(message: string, cause: unknown): Error {
  return new Error(`${message}: ${(cause as Error | null)?.message ?? cause}`, { cause });
}

function openSliced(
  size: number,
  slice: (start: number, end: number) => Uint8Array | Promise<Uint8Array>,
): OpenSource {
  let position = 0;
  const pull = async () => {
    if (position === size) return null;
    const start = position;
    position = Math.min(size, start + CHUNK_BYTES);
    return slice(start, position);
  };
  return { pull, size, announced: size };
}

function openBytes(name: string, bytes: Uint8Array): OpenSource {
  return openSliced(bytes.length, (start, end) => {
    if (end <= bytes.length) return bytes.subarray(start, end);
    throw new TypeError(`${name}: the buffer was transferred or shrunk during the load`);
  });
}

/** By slices, because `stream()` may copy a whole part of the blob as one chunk. */
function openBlob(name: string, blob: Blob): OpenSource {
  return openSliced(blob.size, async (start, end) => {
    try {
      return new Uint8Array(await blob.slice(start, end).arrayBuffer());
    } catch (cause) {
      throw failure(`${name}: cannot read the file`, cause);
    }
  });
}

/** Leaves out the query, which often holds a token. */
const shortUrl = (url: string | URL) => String(url).split("?")[0].slice(0, 200);

function openResponse(name: string, response: Response): OpenSource {
  const { body, headers, status, statusText, url } = response;
  if (response.bodyUsed || body?.locked) {
    throw new TypeError(`${name}: the body of the response has been read already`);
  }
  const reader = body?.getReader();
  // A stream that has failed refuses to be cancelled, which is as good.
  const cancel = () => void reader?.cancel().catch(() => {});
  if (!response.ok) {
    cancel();
    const answer = `HTTP ${status} ${statusText}`.trim();
    throw new Error(`${name}: the server answered ${answer}${url && ` for ${shortUrl(url)}`}`);
  }
  const pull = async () => {
    const next = await reader?.read().catch((cause) => {
      throw failure(`${name}: the download broke off, so the file is incomplete`, cause);
    });
    return next?.value ?? null;
  };
  // The length counts compressed bytes, and another origin may hide that they are compressed.
  const length = headers.has("Content-Encoding") ? 0 : Number(headers.get("Content-Length"));
  const announced = length > 0 ? length : null;
  return { pull, size: response.type === "basic" ? announced : null, announced, cancel };
}

/** @internal */
export async function openSource(
  name: string,
  source: unknown,
  signal: AbortSignal | undefined,
): Promise<OpenSource> {
  const bytes = bytesOf(source);
  if (bytes !== undefined) return openBytes(name, bytes);
  const kind = classOf(source);
  if (kind === "Blob" || kind === "File") return openBlob(name, source as Blob);
  if (kind === "Response") return openResponse(name, source as Response);
  if (typeof source !== "string" && kind !== "URL") {
    const got = kind === "Promise" ? "a promise; await it first" : describe(source);
    throw new TypeError(`${name}: expected bytes, a Blob, a Response or a URL, got ${got}`);
  }
  const url = source as string | URL;
  const response = await fetch(url, { signal }).catch((cause) => {
    signal?.throwIfAborted();
    const hint = /^https?:/i.test(String(url)) ? "" : " (pass a local file as bytes or a Blob)";
    throw failure(`${name}: cannot fetch ${shortUrl(url)}${hint}`, cause);
  });
  return openResponse(name, response);
}
