// Random programs against the model. An op's right answer is what it gives for fresh copies of the
// model's values, so every function in the build's table that needs only tensors takes part.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import * as tl from "tensorlane";
import { Random } from "../support/random.mjs";
import { assertSameValues, Modelled } from "./model.mjs";

const tables = JSON.parse(readFileSync(new URL("../../../build/tables.json", import.meta.url)));
const elementwise = new Set(tables.ops.flatMap(({ name }) => [name, `${name}_`]));

const isOperand = ({ type }) => type === "Tensor" || type === "Operand";
const ops = tables.functions.flatMap(({ name, overloads: [{ parameters, result }] }) => {
  const arity = parameters.filter((p) => isOperand(p) && !p.byName).length;
  const needsMore = parameters.some((p) => !isOperand(p) && !p.nullable && !p.byName);
  const isArbitrary = /empty|rand|multinomial/i.test(name);
  if (arity === 0 || needsMore || isArbitrary || result !== "Tensor") return [];
  const run = name.split(".").reduce((space, key) => space[key], tl);
  return [{ name, run, arity, takesOut: parameters.some((p) => p.name === "out") }];
});

const dtypes = [tl.float32, tl.float32, tl.float64, tl.int32, tl.uint8, tl.bool];
/** Sizes on each side of those at which storages are saved and pooled differently. */
const sides = [0, 1, 3, 3, 3, 12, 12, 65];
const MAX_MODELS = 24;

/** No heap has room for this, so everything is evicted in the attempt. */
function evictEverything() {
  const count = (2 ** 32 - 2 ** 20) / 8 - 1;
  assert.throws(() => tl.empty([count], { dtype: tl.float64 }), /out of memory/);
  assert.deepEqual([tl.memory().tensors, tl.memory().bytes], [0, 0]);
}

class Program {
  models = [];
  /** The open scopes, after null for none. */
  scopes = [null];
  opsRun = new Set();

  constructor(seed) {
    this.random = new Random(seed);
  }

  get scope() {
    return this.scopes.at(-1);
  }

  track(model) {
    if (this.models.length < MAX_MODELS) this.models.push(model);
    else this.models[this.random.integer(0, MAX_MODELS)] = model;
    return model;
  }

  create(shape = Array(2).fill(this.random.pick(sides))) {
    const dtype = this.random.pick(dtypes);
    const limit = dtype === tl.bool ? 2 : 9;
    const numbers = this.random.bytes(shape[0] * shape[1]).map((byte) => byte % limit);
    const tensor = tl.tensor(numbers, { shape, dtype });
    const values = tensor.toTypedArray().constructor.from(numbers);
    return this.track(Modelled.owning(tensor, values, this.scope));
  }

  pick(shape) {
    const fits = (model) => model.alive && (!shape || `${model.shape}` === `${shape}`);
    return this.random.pick(this.models.filter(fits)) ?? this.create(shape);
  }

  view() {
    const base = this.pick();
    const [rows, columns] = base.shape;
    const start = this.random.integer(0, Math.min(rows, 2));
    const [tensor, shape, source] = this.random.pick([
      () => [base.tensor.T, [columns, rows], (i, j) => j * columns + i],
      () => [base.tensor.get("::-1"), base.shape, (i, j) => (rows - 1 - i) * columns + j],
      () => [
        base.tensor.get(`${start}:`),
        [rows - start, columns],
        (i, j) => (start + i) * columns + j,
      ],
    ])();
    this.track(base.view(tensor, shape, source, this.scope));
  }

  op() {
    const { name, run, arity, takesOut } = this.random.pick(ops);
    const first = this.pick();
    const models = [first, ...Array.from({ length: arity - 1 }, () => this.pick(first.shape))];
    // Only elementwise results are promised to be the same in every layout.
    if (!elementwise.has(name) && !models.every(({ tensor }) => tensor.isContiguous())) return;
    if (takesOut && this.random.uniform() < 0.2) models.push(this.pick(first.shape));
    const call = (tensors) =>
      run(...tensors.slice(0, arity), ...tensors.slice(arity).map((out) => ({ out })));

    const [twins, tensors] = [models.map((m) => m.twin()), models.map((m) => m.tensor)];
    let expected;
    try {
      expected = call(twins);
    } catch ({ name }) {
      return assert.throws(() => call(tensors), { name });
    }
    const result = call(tensors);
    assertSameValues(result.toTypedArray(), expected.toTypedArray());
    this.opsRun.add(name);

    const target = models[twins.indexOf(expected)];
    if (target && (name.endsWith("_") || models.length > arity)) {
      target.write(expected.toTypedArray());
    } else if (target) {
      target.owners.push(this.scope);
    } else if (result.ndim === 2 && dtypes.includes(result.dtype) && !result.weakType) {
      if (twins.some((twin) => tl.sharesMemory(twin, expected)) || result.numel === 0) return;
      this.track(Modelled.owning(result, expected.toTypedArray(), this.scope));
    }
  }

  write() {
    const model = this.pick();
    const value = this.random.integer(0, 2);
    if (model.tensor.isContiguous()) model.tensor.withData((data) => void data.fill(value));
    else model.tensor.fill_(model.dtype === tl.bool ? value === 1 : value);
    model.write(model.values().fill(value));
  }

  share() {
    const model = this.pick();
    assert.equal(model.tensor.to(model.dtype), model.tensor);
    model.owners.push(this.scope);
  }

  dispose() {
    const model = this.random.pick(this.models) ?? this.create();
    model.tensor.dispose();
    model.owners.pop();
  }

  keep() {
    const model = this.pick();
    tl.keep(model.tensor);
    model.transfer((scope) => scope !== null, null);
  }

  nest() {
    if (this.scopes.length > 3) return;
    const [outer, inner] = [this.scope, Symbol("scope")];
    this.scopes.push(inner);
    tl.scope(() => {
      for (let i = this.random.integer(0, 12); i > 0; i--) this.step();
      const returned = this.pick();
      returned.transfer((scope) => scope === inner, outer);
      return { list: [returned.tensor] };
    });
    this.scopes.pop();
    for (const model of this.models) model.owners = model.owners.filter((s) => s !== inner);
  }

  /** Drops enough of one kind of result to push out some tensors, and not others. */
  crowd() {
    const { tensor } = this.pick();
    this.random.pick([
      () => Array.from({ length: 2100 }, () => tensor.T),
      () => Array.from({ length: 300 }, () => tl.empty([4000])),
      () => tl.empty([2 ** 25]).dispose(),
    ])();
  }

  check() {
    this.random.pick(this.models)?.check();
  }

  step() {
    const chance = this.random.uniform();
    if (chance < 0.03) return evictEverything();
    if (chance < 0.04) return this.crowd();
    const actions =
      "create view view op op op op write share dispose dispose keep nest check check";
    this[this.random.pick(actions.split(" "))]();
  }

  finish() {
    for (const model of this.models) model.check();
    for (const model of this.models) {
      while (model.owners.pop() !== undefined) {
        assert.equal(model.tensor.ndim, 2);
        model.tensor.dispose();
      }
      model.check();
    }
  }
}

for (const seed of [1, 2, 3]) {
  test(`three interleaved async programs agree with the model, from seed ${seed}`, async () => {
    const programs = ["a", "b", "c"].map((task) => new Program(task + seed));
    await Promise.all(
      programs.map(async (program) => {
        for (let i = 0; i < 500; i++) {
          program.step();
          if (program.random.uniform() < 0.2) await setImmediate();
        }
        program.finish();
      }),
    );
    const opsRun = new Set(programs.flatMap((program) => [...program.opsRun]));
    assert.ok(opsRun.size > ops.length / 2, `only ${opsRun.size} of ${ops.length} ops ran`);
  });
}

test("a scope that has evicted tensors of its own leaves nothing behind", () => {
  evictEverything();
  let lost;
  const result = tl.scope(() => {
    const [x, y] = [tl.arange(6), tl.arange(5000)];
    lost = [y, y.get("1:"), x.get("1:")];
    evictEverything();
    return x.add(y.get(":6"));
  });
  assert.deepEqual(result.toArray(), [0, 2, 4, 6, 8, 10]);
  result.dispose();
  for (const tensor of lost) assert.throws(() => tensor.shape, /disposed/);
  assert.deepEqual([tl.memory().tensors, tl.memory().bytes], [0, 0]);
});
