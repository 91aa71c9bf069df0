// Runs the race in a page.
import { loadLibraries, measureCase } from "./race.mjs";

function startWorker() {
  const worker = new Worker("/worker.mjs", { type: "module" });
  return (message) =>
    new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = (event) => reject(new Error(event.message));
      worker.postMessage(message);
    });
}

if (!crossOriginIsolated) throw new Error("The page is not isolated, so its timer is coarse");
globalThis.loadLibraries = (names, threads) => loadLibraries(names, threads, startWorker);
globalThis.measureCase = measureCase;
