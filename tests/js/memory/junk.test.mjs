// Throws junk at everything that can be reached from the exports: functions, namespaces, classes,
// and the methods of whatever they return. A call may succeed, or else fail quickly and cleanly.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { mock, test } from "node:test";
import { inspect } from "node:util";
import { createContext, Script } from "node:vm";
import * as tl from "tensorlane";
import { Random } from "../support/random.mjs";
import * as junk from "./junk.mjs";

const CALLS = Number(process.env.TENSORLANE_JUNK_CALLS ?? 120);
const MAX_CALL_MS = 1000;
const HANG_MS = 10_000;

const tables = JSON.parse(readFileSync(new URL("../../../build/tables.json", import.meta.url)));
const overloadsOf = new Map(tables.functions.map(({ name, overloads }) => [name, overloads]));

const fetch = mock.method(globalThis, "fetch", () => Promise.reject(new Error("fetch: offline")));

const isObject = (value) => typeof value === "object" && value !== null;
const isBuiltIn = (prototype) => /\[native code\]/.test(prototype?.constructor ?? Object);

/** Each is `{ name, title, run(receiver, args), receivers? }`. The list grows as results are seen. */
const targets = [];
const seenPrototypes = new Set();

function addMethods(prototype, receivers) {
  for (let level = prototype; !isBuiltIn(level); level = Object.getPrototypeOf(level)) {
    if (seenPrototypes.has(level)) return;
    seenPrototypes.add(level);
    for (const key of Reflect.ownKeys(level)) {
      const { value, get } = Object.getOwnPropertyDescriptor(level, key);
      const method = get ?? value;
      if (key === "constructor" || typeof key === "symbol" || typeof method !== "function")
        continue;
      const run = (receiver, args) => method.apply(receiver, args);
      targets.push({ name: key, title: `${level.constructor.name}.${key}`, run, receivers });
    }
  }
}

function addExports(space, prefix) {
  for (const [key, value] of Object.entries(space)) {
    const name = prefix + key;
    if (typeof value === "function") {
      const isClass = /^class\b/.test(Function.prototype.toString.call(value));
      const run = (_, args) => (isClass ? new value(...args) : value(...args));
      targets.push({ name, title: `tl.${name}`, run });
    } else if (isObject(value) && isBuiltIn(Object.getPrototypeOf(value))) {
      addExports(value, `${name}.`);
    } else if (isObject(value)) {
      addMethods(Object.getPrototypeOf(value), [() => value]);
    }
  }
}

function options(entries) {
  const make = () => Object.fromEntries(entries.map(([key, makeValue]) => [key, makeValue()]));
  return Object.assign(make, { entries });
}

/** Makers of arguments: mostly of the right kinds, so that the junk among them gets far. */
function drawArguments({ name, receivers }, random) {
  const mayFetch = /(^|\.)(load|read)/.test(name);
  const draw = (values) => {
    const pool = random.uniform() < 0.15 ? junk.anything : values;
    return random.pick(mayFetch ? junk.withoutStrings(pool) : pool);
  };

  const overloads = overloadsOf.get(name);
  if (overloads === undefined || random.uniform() < 0.1) {
    const values = random.pick([junk.anything, junk.anything, junk.likelyValues]);
    const makers = Array.from({ length: random.pick([0, 1, 1, 1, 2, 2, 3, 4]) }, () =>
      draw(values),
    );
    if (random.uniform() < 0.8) return makers;
    return [...makers, options([[random.pick(junk.likelyOptions), draw(junk.anything)]])];
  }
  const [positional, named] = [[], []];
  for (const parameter of random.pick(overloads).parameters) {
    if (receivers && parameter.name === "input") continue;
    const make = draw(junk.valuesOfType(parameter.type));
    if (!parameter.nullable && !parameter.byName) positional.push(make);
    else if (random.uniform() < 0.3) named.push([parameter.name, make]);
  }
  return named.length > 0 ? [...positional, options(named)] : positional;
}

const accidents =
  /Cannot (read|convert|destructure|mix|use|perform)|is not (a function|iterable|defined|a constructor)|Invalid (typed )?array|call stack|\[object Object\]/;

function assertClear(error) {
  assert.ok([Error, TypeError, RangeError].includes(error?.constructor), `threw ${error}`);
  assert.match(error.message, /^[\w.]+: \S/, `the message names no function: ${error.message}`);
  assert.doesNotMatch(error.message, accidents, `an accident: ${error.message}`);
}

function assertNoMoreThan({ tensors, bytes }) {
  const now = tl.memory();
  assert.ok(now.tensors <= tensors && now.bytes <= bytes, "the failed call leaked");
}

/** Makes one call in a scope. Returns `{ pending }` if its outcome is a promise. */
function attempt(target, makeReceiver, makers) {
  const build = () => [makeReceiver?.(), makers.map((make) => make())];
  const [receiver, args] = build();
  const [held, began] = [tl.memory(), process.cpuUsage()];
  try {
    const result = target.run(receiver, args);
    if (result instanceof Promise) return { pending: result };
    if (isObject(result) && !args.includes(result)) {
      addMethods(Object.getPrototypeOf(result), [() => target.run(...build())]);
    }
  } catch (error) {
    assertClear(error);
    assertNoMoreThan(held);
  } finally {
    tl.setX64(false);
  }
  const milliseconds = process.cpuUsage(began).user / 1000;
  assert.ok(milliseconds < MAX_CALL_MS, `it took ${milliseconds} ms`);
}

const [watchedCall, context] = [new Script("run()"), createContext()];

/** Runs a function, and stops it with an error if it hangs. */
function watched(run) {
  context.run = run;
  return watchedCall.runInContext(context, { timeout: HANG_MS });
}

function show(make) {
  if (make.entries) return `{ ${make.entries.map(([key, value]) => `${key}: ${show(value)}`)} }`;
  return "value" in make
    ? inspect(make.value, { maxStringLength: 20 })
    : `${make}`.replace("() => ", "");
}

async function findFaults(target, faults) {
  const random = new Random(target.title);
  const enough = faults.length + 3;
  let calls = 0;
  let makeReceiver;
  let makers;
  let held;

  function report(error) {
    const call = `${target.title}(${makers.map(show).join(", ")})`;
    faults.push(`${call}${makeReceiver ? ` on ${makeReceiver}` : ""}: ${error.message}`);
  }

  /** Watching is costly, so it covers every call up to one that has to be awaited. */
  function callUntilPending() {
    while (calls++ < CALLS && faults.length < enough) {
      makeReceiver = target.receivers && random.pick(target.receivers);
      makers = drawArguments(target, random);
      held = tl.memory();
      const outcome = tl.scope(() => attempt(target, makeReceiver, makers));
      if (outcome) return outcome.pending;
    }
  }

  while (calls < CALLS && faults.length < enough) {
    try {
      await watched(callUntilPending)?.catch((error) => {
        assertClear(error);
        assertNoMoreThan(held);
      });
    } catch (error) {
      report(error);
      // A call that was stopped halfway leaves the library unusable.
      if (error.code === "ERR_SCRIPT_EXECUTION_TIMEOUT") assert.fail(faults.join("\n"));
    }
  }
}

test("junk arguments give only clear errors, quickly and without a leak", async () => {
  addMethods(tl.Tensor.prototype, junk.tensors);
  addExports(tl, "");
  assert.ok(targets.length > tables.functions.length);
  const faults = [];
  for (const target of targets) await findFaults(target, faults);
  if (faults.length > 0) assert.fail(faults.join("\n"));
  assert.equal(fetch.mock.callCount(), 0);
  assert.deepEqual(tl.arange(3).add(1).toArray(), [1, 2, 3]);
});
