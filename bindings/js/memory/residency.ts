// Moves tensors between the wasm heap and ordinary JavaScript memory. The runtime refers only to
// what is resident, so the collector frees whatever has been evicted and dropped, even mid-loop.
import { isRecording } from "../compile.js";
import { core, type NativeTensor, storageAddress } from "../core.js";
import {
  dropSpares,
  type Layout,
  readLayout,
  releaseNative,
  restoreLayout,
  takeNative,
} from "./natives.js";
import type { Owners } from "./owners.js";
import { Entry, Pool } from "./pool.js";

const KIB = 2 ** 10;
const MIB = 2 ** 20;
const HEAP_LIMIT = 2 ** 32;

/** From this size on, C++ announces an allocation before it makes it. */
const LARGE_BYTES = 16 * KIB;
/** What a storage costs beyond its elements, on both sides of the boundary. */
const HEADER_BYTES = 1 * KIB;
/** Up to this size, a plain array is cheaper to make and collect than an `ArrayBuffer`. */
const TINY_BYTES = 256;

export const usage = { tensors: 0, bytes: 0, evictedBytes: 0 };

class Storage extends Entry {
  /** Holds the C++ storage while it is resident. It is also the `native` of `home`. */
  anchor: NativeTensor | null = null;
  home: Handle | null = null;
  /** The first of its other resident handles. */
  views: View | null = null;
  saved: Uint8Array | number[] | null = null;
  /** The handles that have not been released, resident or not. */
  handles = 0;
  /** Nonzero while it is only recorded. It then takes up no memory, and is in no pool. */
  pendingId = 0;
  readonly pool: Pool<Storage>;

  constructor(readonly bytes: number) {
    super(bytes + HEADER_BYTES);
    this.pool = bytes < LARGE_BYTES ? smallStorages : largeStorages;
  }
}

/** A handle beside a storage's home. Views of a hot storage are evicted by count. */
class View extends Entry {
  previousSibling: View | null = null;
  nextSibling: View | null = null;

  constructor(readonly handle: Handle) {
    super(1);
  }
}

/** The state behind a public `Tensor`. */
export class Handle {
  /** Null once it is evicted or released. */
  native: NativeTensor | null = null;
  view: View | null = null;
  /** Read on demand, and always before eviction. */
  layout: Layout | null = null;

  constructor(
    /** Null once it is released. */
    public storage: Storage | null,
    public owners: Owners | null,
  ) {}
}

const largeStorages: Pool<Storage> = new Pool(128 * MIB, evictStorage);
const smallStorages: Pool<Storage> = new Pool(4 * MIB, evictStorage);
const views: Pool<View> = new Pool(2048, evictView);

/** By id, in the order of their making. C++ bounds their number. */
export const pendingStorages = new Map<number, Storage>();

/** Starts to count a recorded storage, now that it has its bytes. */
export function noteComputed(id: number): void {
  const storage = pendingStorages.get(id);
  if (storage === undefined) return;
  pendingStorages.delete(id);
  storage.pendingId = 0;
  usage.bytes += storage.bytes;
  storage.pool.add(storage);
}

function settleAsHome(handle: Handle, storage: Storage, native: NativeTensor): void {
  handle.native = native;
  storage.anchor = native;
  storage.home = handle;
  usage.tensors++;
  if (storage.pendingId === 0) usage.bytes += storage.bytes;
}

function settleAsView(handle: Handle, storage: Storage, native: NativeTensor): void {
  handle.native = native;
  if (handle.view === null) {
    handle.view = new View(handle);
    views.add(handle.view);
  } else {
    views.readmit(handle.view);
  }
  handle.view.nextSibling = storage.views;
  if (storage.views !== null) storage.views.previousSibling = handle.view;
  storage.views = handle.view;
  usage.tensors++;
}

/** Takes over a result with a storage of its own. */
export function adopt(native: NativeTensor, bytes: number, owners: Owners): Handle {
  const storage = new Storage(bytes);
  const handle = new Handle(storage, owners);
  storage.handles = 1;
  if (isRecording) storage.pendingId = core._pending_id(native.pointer);
  settleAsHome(handle, storage, native);
  if (storage.pendingId === 0) storage.pool.add(storage);
  else pendingStorages.set(storage.pendingId, storage);
  return handle;
}

/** Takes over a result that shares the storage of a resident handle. */
export function adoptView(native: NativeTensor, sibling: Handle, owners: Owners): Handle {
  const storage = sibling.storage as Storage;
  const handle = new Handle(storage, owners);
  storage.handles++;
  settleAsView(handle, storage, native);
  return handle;
}

/** Takes a resident handle out of the heap. The anchor stays, for the storage's sake. */
function vacate(handle: Handle, storage: Storage): void {
  if (storage.home === handle) {
    storage.home = null;
  } else {
    const view = handle.view as View;
    const { previousSibling, nextSibling } = view;
    if (previousSibling === null) storage.views = nextSibling;
    else previousSibling.nextSibling = nextSibling;
    if (nextSibling !== null) nextSibling.previousSibling = previousSibling;
    view.previousSibling = null;
    view.nextSibling = null;
    views.remove(view);
    releaseNative(handle.native as NativeTensor);
  }
  handle.native = null;
  usage.tensors--;
}

function dropAnchor(storage: Storage): void {
  releaseNative(storage.anchor as NativeTensor);
  storage.anchor = null;
  if (storage.pendingId === 0) usage.bytes -= storage.bytes;
}

/** Frees a handle, and its storage if it was the last. */
export function release(handle: Handle): void {
  const storage = handle.storage as Storage;
  if (handle.native !== null) vacate(handle, storage);
  handle.storage = null;
  if (--storage.handles > 0 || storage.anchor === null) return;
  if (storage.pendingId === 0) storage.pool.retire(storage);
  else pendingStorages.delete(storage.pendingId);
  dropAnchor(storage);
}

export function layoutOf(handle: Handle): Layout {
  handle.layout ??= readLayout(handle.native as NativeTensor);
  return handle.layout;
}

function evictHandle(handle: Handle): void {
  layoutOf(handle);
  vacate(handle, handle.storage as Storage);
}

function evictView(view: View): void {
  evictHandle(view.handle);
}

function evictStorage(storage: Storage): void {
  const start = storageAddress(storage.anchor as NativeTensor);
  if (storage.bytes > TINY_BYTES) {
    storage.saved = core.HEAPU8.slice(start, start + storage.bytes);
  } else {
    // Storages are aligned and padded, so whole words can be copied.
    const heap = core.HEAP32;
    const words = new Array<number>((storage.bytes + 3) >> 2);
    for (let i = 0; i < words.length; i++) words[i] = heap[(start >>> 2) + i];
    storage.saved = words;
  }
  while (storage.views !== null) evictView(storage.views);
  if (storage.home !== null) evictHandle(storage.home);
  storage.pool.remove(storage);
  dropAnchor(storage);
  usage.evictedBytes += storage.bytes;
}

/** Moves an evicted handle back in. Returns false, with the error as the reply, if it cannot. */
export function restore(handle: Handle): boolean {
  const storage = handle.storage as Storage;
  if (storage.anchor !== null && storage.pendingId === 0) storage.pool.touch(storage);
  const native = takeNative();
  if (!restoreLayout(native, handle.layout as Layout, storage.anchor, storage.bytes)) {
    releaseNative(native);
    return false;
  }
  if (storage.anchor !== null) {
    settleAsView(handle, storage, native);
    return true;
  }
  const start = storageAddress(native);
  if (Array.isArray(storage.saved)) core.HEAP32.set(storage.saved, start >>> 2);
  else core.HEAPU8.set(storage.saved as Uint8Array, start);
  storage.saved = null;
  settleAsHome(handle, storage, native);
  storage.pool.readmit(storage);
  return true;
}

/** Marks a resident handle as recently used, and pins it for the current call. */
export function touch(handle: Handle): void {
  const storage = handle.storage as Storage;
  if (storage.pendingId === 0) storage.pool.touch(storage);
  if (storage.home !== handle) views.touch(handle.view as View);
}

/** Keeps the small pools within bounds. The large one is trimmed as C++ allocates. */
export function trim(): void {
  smallStorages.makeRoom(0);
  views.makeRoom(0);
}

function reclaimAfterFailure(bytes: number): boolean {
  if (largeStorages.pinnedCost() + bytes >= HEAP_LIMIT) return false;
  if (largeStorages.evictAtLeast(Math.max(bytes, 64 * MIB)) > 0) return true;
  return smallStorages.evictAtLeast(Infinity) + views.evictAtLeast(Infinity) > 0 || dropSpares();
}

core.reclaim = (bytes, failed) => {
  try {
    if (failed) return reclaimAfterFailure(bytes);
    largeStorages.makeRoom(bytes);
  } catch (error) {
    // The engine had no room for a copy. Nothing was lost, and C++ reports the size if it matters.
    if (!(error instanceof RangeError)) throw error;
  }
  return false;
};
