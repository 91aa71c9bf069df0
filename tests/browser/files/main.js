import * as tl from "./tensorlane.js";

globalThis.readNpz = async (url) =>
  Object.entries(await tl.loadNpz(url)).map(([key, x]) => [key, [...x.toBytes()]]);

globalThis.readLarge = async (url) => {
  const reports = [];
  const { x } = await tl.loadSafetensors(url, { onProgress: (report) => reports.push(report) });
  const blob = new Blob([tl.saveNpz({ x })]);
  const fromBlob = await tl.loadNpz(blob);

  const before = tl.memory().tensors;
  const controller = new AbortController();
  const onProgress = ({ loaded, total }) => loaded > total / 2 && controller.abort();
  const aborted = await tl
    .loadSafetensors(url, { signal: controller.signal, onProgress })
    .catch((error) => error.name);
  const leaked = tl.memory().tensors - before;

  const [last, lastFromBlob] = [x, fromBlob.x].map((loaded) => loaded.get(-1).item());
  return { last, lastFromBlob, progress: reports.at(-1), aborted, leaked };
};
