export type { LoadOptions, LoadProgress } from "./load.js";
export { loadNpy, saveNpy } from "./npy.js";
export { loadNpz, saveNpz } from "./npz.js";
export {
  loadSafetensors,
  readSafetensorsHeader,
  type SafetensorsHeader,
  saveSafetensors,
} from "./safetensors.js";
export type { FileSource } from "./source.js";
