// Wrong, truncated, lying and randomly damaged files.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import * as tl from "tensorlane";
import {
  assertRefused,
  bytesOf,
  npyFile,
  pythonFiles,
  safetensorsFile,
  snapshot,
  trickle,
} from "../support/files.mjs";
import { Random } from "../support/random.mjs";

const LOADERS = ["loadNpy", "loadNpz", "loadSafetensors"];
const dict = (shape) => `{'descr': '<f4', 'fortran_order': False, 'shape': ${shape}}`;

test("a file of another kind is named", async () => {
  for (const loader of LOADERS) {
    for (const [content, message] of [
      ["", /it is empty/],
      ["\ufeff\n<!DOCTYPE html><title>Not found</title>", /HTML page/],
      ["<html><body>502</body></html>", /HTML page/],
      ['<?xml version="1.0"?><Error>', /XML/],
      ['{"error":"no such file"}', /JSON/],
      ["version https://git-lfs.github.com/spec/v1\noid sha256:00\n", /Git LFS/],
      [gzipSync("content"), /gzip/],
      [[0x80, 4, 0x95, 1], /pickle/],
      ["Entry not found", /"Entry not found"/],
      ...LOADERS.filter((other) => other !== loader).map((other) => [
        pythonFiles(other)[0],
        new RegExp(`^${loader}: .*use ${other}$`),
      ]),
    ]) {
      await assertRefused(() => tl[loader](bytesOf(content)), message);
    }
  }
});

test("a claim beyond the file is refused before it is allocated", async () => {
  const gigabyte = npyFile(dict("(250000000,)"), new Uint8Array(1000));
  const archive = Buffer.from(tl.saveNpz({ x: tl.zeros([1]) }));
  const lyingArchive = Buffer.from(archive);
  lyingArchive.write("(250000000,), }", archive.indexOf("(1,)"));
  const entry = (count) => ({ w: { dtype: "U8", shape: [count], data_offsets: [0, count] } });
  for (const [loader, file, message] of [
    ["loadNpy", gigabyte, /truncated.*float32 of the shape \[250000000\]/],
    ["loadNpy", npyFile(dict("(3000000000,)")), /too large/],
    ["loadNpy", npyFile(dict("(2000000000,)")), /too large.*4 GiB/],
    ["loadNpy", npyFile(dict(`(${"9".repeat(30)},)`)), /too large/],
    ["loadNpy", bytesOf([0x93], "NUMPY", [2, 0, 255, 255, 255, 255]), /claims 4294967295 bytes/],
    ["loadNpz", lyingArchive, /declares 132 bytes/],
    ["loadSafetensors", safetensorsFile(entry(1e9)), /truncated/],
    ["loadSafetensors", safetensorsFile(entry(3e9)), /"w": .*too large/],
    ["loadSafetensors", bytesOf([0, 0, 0, 5, 0, 0, 0, 0], "{}"), /truncated.*header/],
    ["loadSafetensors", bytesOf([0, 0, 0, 9, 0, 0, 0, 0], "{}"), /header.*limit/],
  ]) {
    await assertRefused(() => tl[loader](file), message);
    await assertRefused(() => tl[loader](new Response(file)), message);
  }
  assert.ok(tl.memory().heapBytes < 2 ** 25);
});

test("a damaged header names its fault", async () => {
  const u8 = (start, end) => ({ dtype: "U8", shape: [2], data_offsets: [start, end] });
  for (const [header, message] of [
    ['{"a":', /not valid JSON/],
    [{ a: null }, /lacks a valid dtype, shape or offsets for "a"/],
    [{ a: { ...u8(0, 2), shape: [-2] } }, /lacks a valid/],
    [{ a: { ...u8(0, 2), dtype: "Q4" } }, /'Q4' \(unknown\)/],
    [{ a: u8(0, 4) }, /takes 2 bytes, but its offsets span 4/],
    [{ a: u8(0, 2), b: u8(1, 3) }, /overlap/],
    [{ a: u8(2, 4) }, /gap/],
    [{ a: u8(0, 2) }, /more bytes than/],
    [{ __metadata__: { n: 1 } }, /metadata/],
  ]) {
    await assertRefused(() => tl.loadSafetensors(safetensorsFile(header, [1, 2, 3, 4])), message);
  }
  for (const [text, message] of [
    [dict("(-1,)"), /expected a size/],
    [dict("(1 2)"), /expected a comma/],
    [`${dict("()")} x`, /nothing after/],
    ["{'descr': '<f4'}", /expected the keys/],
  ]) {
    await assertRefused(() => tl.loadNpy(npyFile(text, [1, 2, 3, 4])), message);
  }
});

for (const loader of LOADERS) {
  const files = pythonFiles(loader);

  test(`${loader} refuses a file that is cut anywhere`, async () => {
    const random = new Random(loader);
    for (let round = 0; round < 400; round++) {
      const file = random.pick(files);
      // The last bytes of an archive may be only its comment.
      const cut = file.subarray(0, random.integer(1, file.length - (loader === "loadNpz" ? 9 : 0)));
      const source = round % 2 ? cut : trickle(cut, () => 100);
      await assertRefused(() => tl[loader](source), /truncated/);
    }
  });

  test(`${loader} loads a mutated file or refuses it in its own words`, async () => {
    const random = new Random(loader);
    const { tensors } = tl.memory();
    let refusals = 0;
    for (let round = 0; round < 1500; round++) {
      const intact = random.pick(files);
      const file = intact.slice();
      const value = random.pick([0, 255, random.uint32(), file[random.integer(0, file.length)]]);
      const start = random.integer(0, file.length);
      file.fill(value, start, start + random.pick([1, 1, 2, 8]));
      const loaded = await tl[loader](file).then(snapshot, (error) => {
        assert.match(String(error), new RegExp(`^(Range|Type)Error: ${loader}: `));
        refusals++;
      });
      if (loader !== "loadNpz" || loaded === undefined) continue;
      assert.deepEqual(loaded, snapshot(await tl.loadNpz(intact)), "the damage went unnoticed");
    }
    assert.ok(refusals > 500);
    assert.equal(tl.memory().tensors, tensors);
  });
}
