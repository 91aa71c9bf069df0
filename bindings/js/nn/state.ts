// Loads a state dict into the members of a module.
import { meta } from "../device.js";
import { describe, isPlainObject } from "../guard.js";
import { runScoped } from "../memory/scope.js";
import { handleOf, type Tensor } from "../tensor.js";
import { tensor as readTensor } from "./arguments.js";
import { convertMembers, type Member } from "./members.js";

/** Tensors by PyTorch's dotted keys. */
export type StateDict = Record<string, Tensor>;

/** What `loadStateDict` returns. */
export interface IncompatibleKeys {
  /** The module's keys that the state dict lacks. */
  missingKeys: string[];
  /** The state dict's keys that the module lacks. */
  unexpectedKeys: string[];
}

const NAME = "loadStateDict";
const SHOWN_KEYS = 20;

/** PyTorch does not miss this counter, which older checkpoints lack. */
const isOptional = (key: string) => /(^|\.)num_batches_tracked$/.test(key);

function listKeys(adjective: string, keys: string[]): string[] {
  if (keys.length === 0) return [];
  const more = keys.length > SHOWN_KEYS ? ` and ${keys.length - SHOWN_KEYS} more` : "";
  return [`${adjective} keys "${keys.slice(0, SHOWN_KEYS).join('", "')}"${more}`];
}

function compareKeys(keys: Set<string>, state: StateDict, strict: boolean): IncompatibleKeys {
  const missingKeys = [...keys].filter((key) => !Object.hasOwn(state, key) && !isOptional(key));
  const unexpectedKeys = Object.keys(state).filter((key) => !keys.has(key));
  const faults = [...listKeys("missing", missingKeys), ...listKeys("unexpected", unexpectedKeys)];
  if (strict && faults.length > 0) {
    throw new RangeError(`${NAME}: ${faults.join("; ")}; pass { strict: false } to load the rest`);
  }
  return { missingKeys, unexpectedKeys };
}

function requireLoadable({ key, tensor: target }: Member, value: unknown, assign: boolean): Tensor {
  const label = `${NAME}: "${key}"`;
  const source = readTensor(value, label);
  const [given, expected] = [source, target].map(({ shape }) => `[${shape.join(", ")}]`);
  if (given !== expected) {
    throw new RangeError(`${label} has the shape ${given}, but the module's has ${expected}`);
  }
  if (assign) return source;
  if (source.device !== target.device) {
    const side = source.device === meta ? "state dict" : "module";
    throw new Error(`${label} is on meta in the ${side}; pass { assign: true } to change devices`);
  }
  const repeats = target.strides.some((stride, dim) => stride === 0 && target.shape[dim] > 1);
  if (repeats && target.numel > 0) {
    throw new RangeError(`${label} is an expanded view in the module; pass { assign: true }`);
  }
  return source;
}

/** Casts come first, since they can fail. So do copies of the sources that a write could reach. */
function copyInPlace(sources: Map<Tensor, Tensor>): void {
  const written = new Set([...sources.keys()].map((target) => handleOf(target).storage));
  runScoped(NAME, () => {
    const staged = [...sources].map(([target, source]) => {
      const copy = written.has(handleOf(source).storage);
      return [target, source.to(target.dtype, { copy })];
    });
    for (const [target, source] of staged) target.copy_(source);
  });
}

export function loadState(
  members: readonly Member[],
  state: StateDict,
  { strict, assign }: { strict: boolean; assign: boolean },
): IncompatibleKeys {
  if (!isPlainObject(state)) {
    throw new TypeError(`${NAME}: expected a plain object of tensors, got ${describe(state)}`);
  }
  const saved = members.filter(({ role }) => role !== "transient buffer");
  const incompatible = compareKeys(new Set(saved.map(({ key }) => key)), state, strict);
  const sources = new Map<Tensor, Tensor>();
  for (const member of saved.filter(({ key }) => Object.hasOwn(state, key))) {
    sources.set(member.tensor, requireLoadable(member, state[member.key], assign));
  }
  if (assign) {
    convertMembers(NAME, members, (old) => {
      const source = sources.get(old);
      return source?.to(source.dtype, { copy: true }) ?? old;
    });
  } else {
    copyInPlace(sources);
  }
  return incompatible;
}
