import assert from "node:assert/strict";
import { test } from "node:test";
import { transformSync } from "esbuild";
import * as tl from "tensorlane";
import { assertTensor, assertThrows } from "./support/compare.mjs";

const assertDisposed = (x) => assert.throws(() => x.add(1), /disposed/);
const assertAlive = (x) => assert.equal(x.toTypedArray().length, x.numel);

function held() {
  const { tensors, bytes } = tl.memory();
  return { tensors, bytes };
}

test("dispose frees a tensor once, and any later use throws", () => {
  const before = held();
  const x = tl.zeros([100]);
  assert.deepEqual(held(), { tensors: before.tensors + 1, bytes: before.bytes + 400 });
  x.dispose();
  x.dispose();
  assert.deepEqual(held(), before);

  const successor = tl.ones([100]);
  const uses = [() => x.shape, () => x.dtype, () => x.toArray(), () => x.to(), () => tl.keep(x)];
  uses.push(
    () => successor.add(x),
    () => successor.add(1, { out: x }),
    () => successor.to(x),
  );
  for (const use of uses) assert.throws(use, /disposed/);
  x.dispose();
  assertAlive(successor);
});

test("a view keeps its storage alive", () => {
  const before = held();
  const base = tl.arange(4);
  const view = base.get("2:");
  base.dispose();
  tl.zeros([4], { dtype: tl.int32 }).dispose();
  assert.deepEqual(view.toArray(), [2, 3]);
  view.dispose();
  assert.deepEqual(held(), before);
});

test("only to() and contiguous() add an owner", () => {
  const x = tl.ones([2]);
  x.add_(1).mul(2, { out: x }).fill_(1);
  x.to(tl.float32).dispose();
  x.contiguous().dispose();
  assertAlive(x);
  x.dispose();
  assertDisposed(x);
});

test("using releases one owner", () => {
  const source = "{ using same = x.to(tl.float32); using sum = same.add(1); seen.push(sum); }";
  const { code } = transformSync(source, { target: "es2022" });
  const [x, seen] = [tl.ones([2]), []];
  new Function("tl", "x", "seen", code)(tl, x, seen);
  assertDisposed(seen[0]);
  assertAlive(x);
});

test("a scope frees all but what it returns or keeps", () => {
  const outside = tl.ones([2]);
  const before = held();
  let kept;
  const result = tl.scope(() => {
    outside.to(tl.float32).add(1).mul(2);
    kept = tl.keep(outside.add(2));
    return { list: [outside.add(3)], nested: { view: outside.add(4).get(0) } };
  });
  assertTensor(kept, [3, 3]);
  assertTensor(result.list[0], [4, 4]);
  assertTensor(result.nested.view, 5);
  assertAlive(outside);
  for (const survivor of [kept, result.list[0], result.nested.view]) survivor.dispose();
  assert.deepEqual(held(), before);
});

test("a returned tensor passes to the enclosing scope, and a kept one to none", () => {
  let returned;
  let kept;
  tl.scope(() => {
    returned = tl.scope(() => {
      kept = tl.keep(tl.ones([1]));
      return tl.ones([1]);
    });
    assertAlive(returned);
  });
  assertDisposed(returned);
  assertAlive(kept);
});

test("a scope releases only the owners that it still holds", () => {
  const x = tl.ones([1]);
  tl.scope(() => x.to().dispose());
  tl.scope(() => tl.scope(() => x) && null);
  assertAlive(x);
  tl.scope(() => x.to()).dispose();
  assertAlive(x);
  x.dispose();
  assertDisposed(x);
});

test("a scope that throws frees its tensors", () => {
  const before = held();
  assertThrows(() => tl.scope(() => tl.ones([2]).add(tl.ones([3]))), RangeError, /broadcast/);
  assertThrows(() => tl.scope(async () => tl.ones([2])), TypeError, /async/);
  assertThrows(() => tl.scope(() => Promise.resolve(tl.ones([2]))), TypeError, /async/);
  assert.deepEqual(held(), before);
});

test("creation and read-back leave no temporaries", () => {
  const before = held();
  const x = tl.tensor(Array(40).fill(Array(30).fill(1)), { dtype: tl.uint8 });
  const view = x.T;
  for (const read of ["toArray", "toTypedArray", "toBytes", "toString", "toImageData"])
    view[read]();
  tl.tensor(view, { shape: [-1], dtype: tl.float16 }).dispose();
  tl.tensor(new tl.TypedInt(1)).dispose();
  view.dispose();
  x.dispose();
  assert.deepEqual(held(), before);
});
