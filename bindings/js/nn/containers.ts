// Modules that hold a sequence of others.
import { isPlainObject } from "../guard.js";
import { runScoped } from "../memory/scope.js";
import type { Tensor } from "../tensor.js";
import { integer, reader } from "./arguments.js";
import { statelessForwards } from "./layer.js";
import { Module } from "./module.js";

const readModule = reader<Module>("a module", (value) => value instanceof Module);
const readIterable = reader<Iterable<unknown>>(
  "an array of modules",
  (value) => typeof value === "object" && value !== null && Symbol.iterator in value,
);

/** Holds modules in the fields "0", "1" and so on. */
export class ModuleList<Item extends Module = Module> extends Module {
  [index: number]: Item;

  constructor(modules?: Iterable<Item> | null) {
    super();
    if (modules != null) this.extend(modules);
  }

  get length(): number {
    return this.#items().length;
  }

  /** A negative index counts from the end. */
  at(index: number): Item {
    const item = this.#items().at(integer(index, "at: the index"));
    if (item !== undefined) return item;
    throw new RangeError(`at: the index ${index} is out of range for ${this.length} modules`);
  }

  append(module: Item): this {
    return this.extend([module]);
  }

  extend(modules: Iterable<Item>): this {
    const name = this instanceof Sequential ? "Sequential" : "ModuleList";
    const added = Array.from(readIterable(modules, `${name}: the list`), (module) =>
      readModule(module, `${name}: each item`),
    );
    let index = this.length;
    for (const module of added) {
      while (index in this) index++;
      this[index] = module as Item;
    }
    return this;
  }

  [Symbol.iterator](): Iterator<Item> {
    return this.#items().values();
  }

  #items(): Item[] {
    return Object.values(this).filter((value) => value instanceof Module) as Item[];
  }
}

function isStateless(module: Module): boolean {
  if (module.forward !== Sequential.prototype.forward) return statelessForwards.has(module.forward);
  return [...(module as Sequential)].every(isStateless);
}

/** Passes its input through its modules in turn. */
export class Sequential extends ModuleList {
  /** An object names the modules, as an `OrderedDict` does in PyTorch. */
  constructor(...args: Module[] | [named: Record<string, Module>]) {
    const named = args.length === 1 && isPlainObject(args[0]) ? args[0] : null;
    super(named === null ? (args as Module[]) : null);
    for (const [name, module] of Object.entries(named ?? {})) {
      if (name in this || name === "" || name.includes(".")) {
        throw new RangeError(`Sequential: "${name}" cannot be the name of a module`);
      }
      Reflect.set(this, name, readModule(module, `Sequential: "${name}"`));
    }
  }

  override forward(input: Tensor): Tensor {
    const modules = [...this];
    const run = () => modules.reduce((x, module) => module.forward(x as never) as Tensor, input);
    // A scope would free what a user's module has cached.
    return modules.every(isStateless) ? runScoped("Sequential", run) : run();
  }
}
