// TypeScript signatures for a C++ function, whose arguments go by position or by name.
import { typeParameterOf } from "./result-types.mjs";

export const isOptional = (parameter) => parameter.nullable || "default" in parameter;

function declare(parameter, optional) {
  const type = parameter.type + (parameter.nullable ? " | null" : "");
  if (optional) return `${parameter.name}?: ${type} | undefined`;
  return `${parameter.name}: ${type}${isOptional(parameter) ? " | undefined" : ""}`;
}

function spread({ name, type }) {
  return type === "Dims" ? `...${name}: number[]` : `...${name}: ${type}`;
}

/** One parameter list for each place at which the arguments by name can take over. */
function parameterLists(parameters) {
  const positional = parameters.filter((parameter) => !parameter.byName);
  const required = positional.findLastIndex((parameter) => !isOptional(parameter)) + 1;
  const lists = [];
  for (let count = required; count <= positional.length; count++) {
    const given = parameters.slice(0, count).map((parameter) => declare(parameter, false));
    const named = parameters.slice(count);
    if (named.length > 0) {
      const fields = named.map((parameter) => declare(parameter, isOptional(parameter)));
      given.push(`options${named.every(isOptional) ? "?" : ""}: { ${fields.join("; ")} }`);
    }
    lists.push(given.join(", "));
  }
  if (positional.at(-1)?.rest) {
    const leading = positional.slice(0, -1).map((parameter) => declare(parameter, false));
    lists.push([...leading, spread(positional.at(-1))].join(", "));
    const named = parameters.slice(positional.length).map((parameter) => declare(parameter, true));
    const items = positional.at(-1).type.replace("readonly ", "");
    if (named.length > 0) lists.push(`...args: [...${items}, { ${named.join("; ")} }]`);
  }
  return lists;
}

/** The parameter list and result of each way to call an overload, as a function or as a method. */
export function signaturesOf(parameters, result, asMethod) {
  const typeParameters = new Map();
  const generic = parameters.map((parameter) => {
    const type = typeParameterOf(parameter);
    if (!new RegExp(`[< ]${type}[,>]`).test(result)) return parameter;
    typeParameters.set(type, `${type} extends ${parameter.type} = never`);
    return { ...parameter, type };
  });
  const head = typeParameters.size > 0 ? `<${[...typeParameters.values()].join(", ")}>` : "";
  const receiver = asMethod && typeParameters.has("Input") ? ["this: Input"] : [];
  return parameterLists(generic.filter(({ name }) => !asMethod || name !== "input")).map(
    (list) => `${head}(${[...receiver, list].filter(Boolean).join(", ")}): ${result}`,
  );
}

/** The position of the parameter that a method's receiver fills, or -1. */
export function receiverOf({ name, overloads }) {
  return name.includes(".") ? -1 : overloads[0].parameters.findIndex((p) => p.name === "input");
}
