import { call } from "../call.js";
import { type ParsedTo, parseTo, type ToArguments } from "../conversion.js";
import type { DeviceLike } from "../device.js";
import { emptyLike } from "../generated/ops.js";
import { internalFunctions } from "../generated/tables.js";
import { keep, runScoped } from "../memory/scope.js";
import { channelsLast, channelsLast3d, type MemoryFormat } from "../memory-format.js";
import { activeMode } from "../modes.js";
import type { Tensor } from "../tensor.js";
import {
  type Arguments,
  flag,
  nullable,
  readArguments,
  reader,
  tensor,
  text,
  withDefault,
} from "./arguments.js";
import { convertMembers, type Member } from "./members.js";
import { Parameter } from "./parameter.js";
import { type IncompatibleKeys, loadState, type StateDict } from "./state.js";

type NamingArguments = Arguments<
  { prefix?: string; recurse?: boolean; removeDuplicate?: boolean },
  ["prefix", "recurse", "removeDuplicate"]
>;

const requiredDevice = reader<DeviceLike | null>("a device", (value) => value !== undefined);

const join = (prefix: string, name: string) => (prefix === "" ? name : `${prefix}.${name}`);

function withoutDuplicates<T>(entries: [string, T][]): [string, T][] {
  const seen = new Set<T>();
  return entries.filter(([, value]) => !seen.has(value) && seen.add(value));
}

function appliesTo(format: MemoryFormat | null, { ndim }: Tensor): boolean {
  return (format !== channelsLast || ndim === 4) && (format !== channelsLast3d || ndim === 5);
}

/**
 * A layer or a model. Fields that hold a `Parameter` or a module register themselves, under the
 * field's name.
 *
 * @example
 * class Head extends tl.nn.Module {
 *   fc = new tl.nn.Linear(16, 10);
 *   forward(x) { return this.fc.forward(x).softmax(-1); }
 * }
 */
export class Module {
  /** Whether each buffer is part of the state dict, by its field. */
  readonly #buffers = new Map<string, boolean>();
  declare [Symbol.dispose]: () => void;

  /** The computation, which each subclass defines. */
  forward(..._args: never[]): unknown {
    throw new TypeError("forward: this module does not define it");
  }

  /**
   * Adds a field for a tensor that is no parameter. The module takes over that tensor, and any
   * that is assigned to the field later, so no scope frees them.
   */
  registerBuffer(
    name: string,
    tensor: Tensor | null,
    ...options: Arguments<{ persistent?: boolean }, ["persistent"]>
  ): void;
  registerBuffer(...args: unknown[]): void {
    const readers = { name: text, tensor: nullable(tensor), persistent: flag(true) };
    const { name, tensor: initial, persistent } = readArguments("registerBuffer", args, readers);
    if (name === "" || name.includes(".")) {
      throw new RangeError(`registerBuffer: a name must not be empty or hold a dot, got "${name}"`);
    }
    if (!this.#buffers.has(name) && Reflect.get(this, name) !== undefined) {
      throw new RangeError(`registerBuffer: the module already has a member "${name}"`);
    }
    let held = initial && keep(initial);
    Object.defineProperty(this, name, {
      configurable: true,
      enumerable: true,
      get: () => held,
      set(value: unknown) {
        const next = readers.tensor(value, `the buffer "${name}"`);
        held = next && keep(next);
      },
    });
    this.#buffers.set(name, persistent);
  }

  /** The modules in this one's own fields. */
  namedChildren(): [string, Module][] {
    return withoutDuplicates(this.#children());
  }

  /** This module, named "", and all those inside it. */
  namedModules(): [string, Module][] {
    return withoutDuplicates(this.#tree(""));
  }

  /** The parameters with their dotted names. A tied one appears once, under its first name. */
  namedParameters(...args: NamingArguments): [string, Parameter][] {
    return this.#named("namedParameters", args, ({ role }) => role === "parameter");
  }

  /** As `namedParameters`, for the buffers. */
  namedBuffers(...args: NamingArguments): [string, Tensor][] {
    return this.#named("namedBuffers", args, ({ role }) => role !== "parameter");
  }

  /** The parameters, without their names. */
  parameters(): Parameter[] {
    return this.namedParameters().map(([, parameter]) => parameter);
  }

  /** The buffers, without their names. */
  buffers(): Tensor[] {
    return this.namedBuffers().map(([, buffer]) => buffer);
  }

  /** Views of the parameters and persistent buffers, by PyTorch's keys. */
  stateDict(): StateDict {
    const saved = this.#members().filter(({ role }) => role !== "transient buffer");
    return runScoped("stateDict", () =>
      Object.fromEntries(saved.map(({ key, tensor }) => [key, tensor.get("...")])),
    );
  }

  /**
   * Copies the tensors in, all or none. `strict` refuses missing and unexpected keys. With `assign`,
   * the members also take the dtype and device of their sources.
   */
  loadStateDict(
    state: Readonly<StateDict>,
    ...args: Arguments<{ strict?: boolean; assign?: boolean }, ["strict", "assign"]>
  ): IncompatibleKeys {
    const readers = { strict: flag(true), assign: flag(false) };
    return loadState(this.#members(), state, readArguments("loadStateDict", args, readers));
  }

  /**
   * Converts all members or none, in place, by the arguments of `parseTo`. The dtype applies to
   * float and complex members, and a memory format to those of its rank.
   */
  to(...args: ToArguments): this {
    const { device, dtype, memoryFormat } =
      activeMode === null
        ? (call("Module.to", internalFunctions.parseTo, args) as ParsedTo)
        : parseTo(...args);
    if (dtype !== null && !dtype.is("inexact")) {
      throw new TypeError(`Module.to: expected a float or complex dtype, got ${dtype}`);
    }
    convertMembers("Module.to", this.#members(), (member) =>
      member.to({
        device,
        dtype: member.dtype.is("inexact") ? dtype : null,
        memoryFormat: appliesTo(memoryFormat, member) ? memoryFormat : null,
      }),
    );
    return this;
  }

  /** Gives the members new, uninitialized memory on a device. It is the way back from meta. */
  toEmpty(
    ...args: Arguments<{ device: DeviceLike | null; recurse?: boolean }, ["device", "recurse"]>
  ): this {
    const readers = { device: requiredDevice, recurse: flag(true) };
    const { device, recurse } = readArguments("toEmpty", args, readers);
    const members = recurse ? this.#members() : this.#ownMembers("");
    convertMembers("toEmpty", members, (member) => emptyLike(member, { device }));
    return this;
  }

  /** Does nothing, since every layer is for inference. It lets PyTorch code port as it is. */
  eval(): this {
    return this;
  }

  /** Frees the parameters and buffers, also those that are tied to another module. */
  dispose(): void {
    for (const member of new Set(this.#members().map(({ tensor }) => tensor))) member.dispose();
  }

  /** Also keeps reactive frameworks from wrapping a module in a proxy. */
  get [Symbol.toStringTag](): string {
    return "Module";
  }

  #children(): [string, Module][] {
    return Object.entries(this).filter(([, value]) => value instanceof Module);
  }

  /** A field that points back at an ancestor is no child. */
  #tree(path: string, ancestors: readonly Module[] = []): [string, Module][] {
    if (ancestors.includes(this)) return [];
    const below = this.#children().flatMap(([field, child]) =>
      child.#tree(join(path, field), [...ancestors, this]),
    );
    return [[path, this], ...below];
  }

  /** Parameters come before buffers, as in PyTorch. */
  #ownMembers(path: string): Member[] {
    const parameters: Member[] = [];
    const buffers: Member[] = [];
    for (const [field, tensor] of Object.entries(this)) {
      const member = { module: this, field, key: join(path, field), tensor };
      const persistent = this.#buffers.get(field);
      if (persistent === undefined) {
        if (tensor instanceof Parameter) parameters.push({ ...member, role: "parameter" });
      } else if (tensor !== null) {
        buffers.push({ ...member, role: persistent ? "buffer" : "transient buffer" });
      }
    }
    return [...parameters, ...buffers];
  }

  #members(prefix = ""): Member[] {
    return this.#tree(prefix).flatMap(([path, module]) => module.#ownMembers(path));
  }

  #named(name: string, args: unknown[], isWanted: (member: Member) => boolean): [string, Tensor][] {
    const { prefix, recurse, removeDuplicate } = readArguments(name, args, {
      prefix: withDefault(text, ""),
      recurse: flag(true),
      removeDuplicate: flag(true),
    });
    const members = recurse ? this.#members(prefix) : this.#ownMembers(prefix);
    const entries = members
      .filter(isWanted)
      .map(({ key, tensor }): [string, Tensor] => [key, tensor]);
    return removeDuplicate ? withoutDuplicates(entries) : entries;
  }
}

Object.defineProperty(Module.prototype, Symbol.dispose ?? Symbol.for("Symbol.dispose"), {
  value(this: Module) {
    this.dispose();
  },
});
