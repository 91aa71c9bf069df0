// Sources, progress, aborting, and loads that run beside other work.
import assert from "node:assert/strict";
import { getEventListeners, once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import * as tl from "tensorlane";
import { assertTensor } from "../support/compare.mjs";
import { assertRefused, pythonFiles, snapshot, trickle } from "../support/files.mjs";
import { Random } from "../support/random.mjs";

const MIB = 2 ** 20;
const x = tl.arange(1.5 * MIB);
const formats = [
  ["loadNpy", tl.saveNpy(x), (loaded) => loaded],
  ["loadNpz", tl.saveNpz({ first: x.get(":9"), x }), (loaded) => loaded.x],
  ["loadSafetensors", tl.saveSafetensors({ first: x.get(":9"), x }), (loaded) => loaded.x],
];

async function serve(t, respond) {
  const server = createServer(respond).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

for (const [loader, file, pick] of formats) {
  test(`${loader} takes every kind of source, and reports progress`, async (t) => {
    const url = await serve(t, (request, response) => {
      if (request.url !== "/gzip") return response.end(file);
      response.setHeader("Content-Encoding", "gzip").end(gzipSync(file, { level: 1 }));
    });
    const shared = new SharedArrayBuffer(file.length + 1);
    new Uint8Array(shared).set(file, 1);
    const sized = [file.buffer, new DataView(shared, 1), new File([file], "x"), url, new URL(url)];
    for (const source of [...sized, `${url}/gzip`, trickle(file, () => MIB)]) {
      const reports = [];
      assertTensor(pick(await tl[loader](source, { onProgress: (p) => reports.push(p) })), x);
      assert.ok(reports[0].loaded < file.length);
      assert.equal(reports[0].total, sized.includes(source) ? file.length : null);
      assert.ok(reports.every(({ loaded }, i) => i === 0 || loaded >= reports[i - 1].loaded));
      assert.deepEqual(reports.at(-1), { loaded: file.length, total: file.length });
    }
  });

  test(`${loader} gives the same result wherever the chunks end`, async () => {
    const random = new Random(loader);
    for (const small of pythonFiles(loader)) {
      const expected = snapshot(await tl[loader](small));
      for (const nextSize of [() => 1, () => random.integer(0, 40)]) {
        assert.deepEqual(snapshot(await tl[loader](trickle(small, nextSize))), expected);
      }
    }
  });

  test(`${loader} stops when it is aborted or fails, and leaks nothing`, async (t) => {
    const reason = new Error("enough");
    const isReason = (error) => error === reason;
    await assertRefused(() => tl[loader](file, { signal: AbortSignal.abort(reason) }), isReason);
    const onProgress = ({ loaded }) => assert.ok(loaded < file.length, reason);
    await assertRefused(() => tl[loader](file, { onProgress }), isReason);

    const controller = new AbortController();
    const stalled = trickle(file, (position) => {
      if (position === 0) return MIB;
      setTimeout(() => controller.abort(reason));
      return new Promise(() => {});
    });
    await assertRefused(() => tl[loader](stalled, { signal: controller.signal }), isReason);

    const url = await serve(t, (request, response) => {
      if (request.url !== "/") return response.writeHead(404).end("<html>");
      response.setHeader("Content-Length", file.length);
      response.write(file.subarray(0, MIB), () => response.destroy());
    });
    await assertRefused(() => tl[loader](url), /broke off/);
    await assertRefused(() => tl[loader](`${url}/x?token=1`), /HTTP 404 Not Found for .*\/x$/);
  });
}

test("reading a header ends the download", async () => {
  let sent = 0;
  const source = trickle(formats[2][1], () => {
    sent += 1000;
    return 1000;
  });
  assert.deepEqual((await tl.readSafetensorsHeader(source)).tensors.x.shape, x.shape);
  assert.equal(sent, 1000);
});

test("wrong arguments are refused", async () => {
  const [[, file]] = formats;
  const used = new Response(file);
  await used.arrayBuffer();
  for (const [args, message] of [
    [[[1, 2]], /expected bytes, a Blob, a Response or a URL, got an array/],
    [[Promise.resolve(file)], /await it/],
    [[used], /read already/],
    [[file, { progress() {} }], /unknown option "progress"/],
    [[file, { onProgress: 1 }], /must be a function/],
    [[file, { signal: new AbortController() }], /must be an AbortSignal/],
  ]) {
    await assertRefused(() => tl.loadNpy(...args), { name: "TypeError", message });
  }
  await assertRefused(() => tl.loadNpy("data/x.npy"), /cannot fetch data\/x.npy \(pass a local/);
});

test("a load outlives the scope in which it started", async () => {
  const { loading } = tl.scope(() => ({ loading: tl.loadNpy(formats[0][1]) }));
  assertTensor(await loading, x);
});

test("loads stay in the heap while other work grows it and evicts everything else", async () => {
  const dropResults = () => {
    for (let i = 0; i < 12; i++) tl.empty([16 * MIB], { dtype: "uint8" });
  };
  dropResults();
  const gate = new EventTarget();
  const loads = formats.map(async ([loader, file, pick]) => {
    const source = trickle(file, async (position) => {
      if (position === 3 * MIB) await once(gate, "open");
      return 3 * MIB;
    });
    return pick(await tl[loader](source));
  });
  while (getEventListeners(gate, "open").length < loads.length) await setImmediate();

  const before = tl.memory();
  tl.empty([before.heapBytes], { dtype: "uint8" }).dispose();
  dropResults();
  const after = tl.memory();
  assert.ok(after.heapBytes > before.heapBytes && after.evictedBytes > before.evictedBytes);
  assert.ok((after.evictedBytes - before.evictedBytes) % (16 * MIB) < MIB, "a load was evicted");
  gate.dispatchEvent(new Event("open"));
  for (const copy of await Promise.all(loads)) assertTensor(copy, x);
});
