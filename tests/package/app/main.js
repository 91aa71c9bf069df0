import { report } from "./report.js";

const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
const answer = new Promise((resolve, reject) => {
  worker.onmessage = ({ data }) => resolve(data);
  worker.onerror = ({ message }) => reject(new Error(`the worker failed: ${message}`));
});
// Sent before the worker has loaded: an asynchronous import would lose it.
worker.postMessage(3);

globalThis.reports = Promise.all([report(2), answer]);
