// Moves tensors between the wasm heap and ordinary JavaScript memory. The runtime refers only to
// what is resident, so the collector frees whatever has been evicted and dropped, even mid-loop.
import { isRecording } from "../compile.js";
import { _tag_if_pending, type NativeTensor, storageAddress } from "../core.js";
import type { Dictionary } from "../strings/dictionary.js";
import { type Layout, readLayout, releaseNative, restoreLayout, takeNative } from "./natives.js";
import type { Owners } from "./owners.js";
import { Entry, Pool } from "./pool.js";
import { load, type Saved, save } from "./saved.js";

const KIB = 2 ** 10;
export const MIB = 2 ** 20;

/** From this size on, C++ announces an allocation before it makes it. */
const LARGE_BYTES = 16 * KIB;
/** What a storage costs beyond its elements, on both sides of the boundary. */
const HEADER_BYTES = 1 * KIB;

export const usage = { tensors: 0, bytes: 0, evictedBytes: 0 };

class Storage extends Entry {
  /** Holds the C++ storage while it is resident. The handle that it serves is the "home". */
  anchor: NativeTensor | null = null;
  /** The first of its other resident handles. */
  views: View | null = null;
  saved: Saved | null = null;
  /** The handles that have not been released, resident or not. */
  handles = 0;
  /** Nonzero while it is only recorded. It then takes up no memory, and is in no pool. */
  pendingPlace = 0;
  /** What the codes mean, if it holds strings. */
  dictionary: Dictionary | null = null;
  bytes = 0;
  pool: Pool<Storage> = smallStorages;
}

/** A handle beside a storage's home. Views of a hot storage are evicted by count. */
class View extends Entry {
  /** Null unless it is resident. */
  handle: Handle | null = null;
  previousSibling: View | null = null;
  nextSibling: View | null = null;
}

// Released entries are used again: making one, and linking a young object to old ones, would take
// a third of a small op's time.
const MAX_SPARES = 256;
const spareStorages: Storage[] = [];
const spareViews: View[] = [];

function newStorage(bytes: number): Storage {
  const storage = spareStorages.pop() ?? new Storage();
  storage.renew(bytes + HEADER_BYTES);
  storage.bytes = bytes;
  storage.pool = bytes < LARGE_BYTES ? smallStorages : largeStorages;
  return storage;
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

export const largeStorages: Pool<Storage> = new Pool(128 * MIB, 1, evictStorage);
export const smallStorages: Pool<Storage> = new Pool(4 * MIB, 16, evictStorage);
export const views: Pool<View> = new Pool(2048, 16, evictView);

/** The storage for which room is being made, if it is one that was evicted. */
export let returning: Storage | null = null;

/** The recorded storages form a ring, in the order of their making. C++ bounds their number. */
const pending = new Entry();
/** C++ keeps each one's place here, and reports it once it has computed the storage. */
const pendingByPlace: (Storage | null)[] = [null];
const freePlaces: number[] = [];

/** What holds the oldest storage that is only recorded. */
export function oldestPending(): NativeTensor | null {
  return pending.newer === pending ? null : (pending.newer as Storage).anchor;
}

function addIfPending(storage: Storage, native: NativeTensor): void {
  const place = freePlaces.length > 0 ? freePlaces[freePlaces.length - 1] : pendingByPlace.length;
  if (!_tag_if_pending(native.pointer, place)) return;
  freePlaces.pop();
  pendingByPlace[place] = storage;
  storage.pendingPlace = place;
  storage.linkInto(pending);
}

function removePending(storage: Storage): void {
  pendingByPlace[storage.pendingPlace] = null;
  freePlaces.push(storage.pendingPlace);
  storage.unlink();
  storage.older = storage;
  storage.newer = storage;
}

/** Starts to count a recorded storage, now that it has its bytes. */
export function noteComputed(place: number): void {
  const storage = pendingByPlace[place] as Storage;
  removePending(storage);
  storage.pendingPlace = 0;
  usage.bytes += storage.bytes;
  storage.pool.add(storage);
}

function settleAsHome(handle: Handle, storage: Storage, native: NativeTensor): void {
  handle.native = native;
  native.handle = handle;
  storage.anchor = native;
  usage.tensors++;
  if (storage.pendingPlace === 0) usage.bytes += storage.bytes;
}

function settleAsView(handle: Handle, storage: Storage, native: NativeTensor): void {
  handle.native = native;
  native.handle = handle;
  if (handle.view === null) {
    handle.view = spareViews.pop() ?? new View();
    handle.view.renew(1);
    views.add(handle.view);
  } else {
    views.readmit(handle.view);
  }
  handle.view.handle = handle;
  handle.view.nextSibling = storage.views;
  if (storage.views !== null) storage.views.previousSibling = handle.view;
  storage.views = handle.view;
  usage.tensors++;
}

/** Takes over a result with a storage of its own. */
export function adopt(native: NativeTensor, bytes: number, owners: Owners): Handle {
  const storage = newStorage(bytes);
  const handle = new Handle(storage, owners);
  storage.handles = 1;
  if (isRecording) addIfPending(storage, native);
  settleAsHome(handle, storage, native);
  if (storage.pendingPlace === 0) storage.pool.add(storage);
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
  const native = handle.native as NativeTensor;
  native.handle = null;
  if (native !== storage.anchor) {
    const view = handle.view as View;
    const { previousSibling, nextSibling } = view;
    if (previousSibling === null) storage.views = nextSibling;
    else previousSibling.nextSibling = nextSibling;
    if (nextSibling !== null) nextSibling.previousSibling = previousSibling;
    view.handle = null;
    view.previousSibling = null;
    view.nextSibling = null;
    views.remove(view);
    releaseNative(native);
  }
  handle.native = null;
  usage.tensors--;
}

function dropAnchor(storage: Storage): void {
  releaseNative(storage.anchor as NativeTensor);
  storage.anchor = null;
  if (storage.pendingPlace === 0) usage.bytes -= storage.bytes;
}

/** Frees a handle, and its storage if it was the last. */
export function release(handle: Handle): void {
  const storage = handle.storage as Storage;
  if (handle.native !== null) vacate(handle, storage);
  if (handle.view !== null && spareViews.length < MAX_SPARES) spareViews.push(handle.view);
  handle.view = null;
  handle.storage = null;
  if (--storage.handles > 0 || storage.anchor === null) return;
  if (storage.pendingPlace === 0) {
    storage.pool.retire(storage);
  } else {
    _tag_if_pending(storage.anchor.pointer, 0);
    removePending(storage);
  }
  dropAnchor(storage);
  storage.pendingPlace = 0;
  storage.dictionary = null;
  if (spareStorages.length < MAX_SPARES) spareStorages.push(storage);
}

/** The words count against the storage's pool, which keeps them alive while it is resident. */
export function setDictionary(handle: Handle, dictionary: Dictionary): void {
  const storage = handle.storage as Storage;
  const cost = storage.bytes + HEADER_BYTES + dictionary.weight;
  storage.dictionary = dictionary;
  if (storage.anchor === null) storage.cost = cost;
  else storage.pool.recost(storage, cost);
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
  evictHandle(view.handle as Handle);
}

function evictStorage(storage: Storage): void {
  const anchor = storage.anchor as NativeTensor;
  storage.saved = save(storageAddress(anchor), storage.bytes);
  while (storage.views !== null) evictView(storage.views);
  if (anchor.handle !== null) evictHandle(anchor.handle);
  storage.pool.remove(storage);
  dropAnchor(storage);
  usage.evictedBytes += storage.bytes;
}

/** Moves a live tensor out of the heap now, since the program has probably dropped it. */
export function evictEarly(handle: Handle): void {
  const storage = handle.storage as Storage;
  if (storage.anchor !== null && storage.pendingPlace === 0) evictStorage(storage);
}

/** Moves an evicted handle back in. Returns false, with the error as the reply, if it cannot. */
export function restore(handle: Handle): boolean {
  const storage = handle.storage as Storage;
  if (storage.anchor !== null && storage.pendingPlace === 0) storage.pool.touch(storage);
  const native = takeNative();
  returning = storage;
  const restored = restoreLayout(native, handle.layout as Layout, storage.anchor, storage.bytes);
  returning = null;
  if (!restored) {
    releaseNative(native);
    return false;
  }
  if (storage.anchor !== null) {
    settleAsView(handle, storage, native);
    return true;
  }
  load(storageAddress(native), storage.saved as Saved);
  storage.saved = null;
  settleAsHome(handle, storage, native);
  storage.pool.readmit(storage);
  return true;
}

/** Marks a resident handle as recently used, and pins it for the current call. */
export function touch(handle: Handle): void {
  const storage = handle.storage as Storage;
  if (storage.pendingPlace === 0) storage.pool.touch(storage);
  if (handle.native !== storage.anchor) views.touch(handle.view as View);
}
