// The API reference, from the declarations. The table of C++ functions adds what their types do
// not show: the defaults, and which arguments may go by position.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../lib/run.mjs";
import { readDeclarations } from "./declarations.mjs";

export const referencePath = join(root, "docs/api.md");

const INTRODUCTION = `# API reference

\`npm run docs\` writes this page from the package's declarations and doc comments.

- A \`?\` or a default marks an optional argument. Those in braces go by name only. The arguments of
  ops and layers may all go by name, in one trailing object.
- A result is a \`Tensor\` unless an arrow says otherwise.
- A function with a ✓ is also a method of its \`input\`: \`tl.add(x, y)\` is \`x.add(y)\`.
- [Tensors and ops](ops.md) explains the options \`dtype\`, \`out\` and \`accumulate\`.`;

const code = (text) => `\`${text}\``;
const byName = (a, b) => a.name.localeCompare(b.name, "en");

function table(headings, rows) {
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [headings, headings.map(() => "---"), ...rows].map(line).join("\n");
}

function spellParameter({ name, nullable, rest, byName, ...parameter }) {
  if ("default" in parameter) return `${name} = ${JSON.stringify(parameter.default)}`;
  return rest ? `...${name}` : name + (nullable && !byName ? "?" : "");
}

function formOfOverload({ doc, parameters, result }) {
  const named = parameters.filter((parameter) => parameter.byName).map(spellParameter);
  const positional = parameters.filter((parameter) => !parameter.byName).map(spellParameter);
  const options = named.length > 0 ? [`{ ${named.join(", ")} }`] : [];
  return { doc, result, parameters: [...positional, ...options] };
}

function call(name, { parameters, result }) {
  const arrow = ["", "Tensor", "void"].includes(result) ? "" : ` → ${code(result)}`;
  return code(`${name}(${parameters.join(", ")})`) + arrow;
}

/** One row for each description, with the distinct calls that it describes. */
function rowsOf({ name, doc, forms }) {
  if (forms.length === 0) return [[code(name), doc]];
  const calls = new Map();
  for (const form of forms) {
    const text = form.doc || doc;
    calls.set(text, new Set(calls.get(text)).add(call(name, form)));
  }
  return [...calls].map(([text, spelled]) => [[...spelled].join("<br>"), text]);
}

function functionTable(functions, methods) {
  // An in-place twin is mentioned in its op's row, unless it has a description of its own.
  const isTwin = ({ name, forms }) => forms[0].doc === `As \`${name.slice(0, -1)}\`, in place.`;
  const twins = functions.filter(isTwin).map(({ name }) => name);
  const rows = functions
    .filter((entry) => !isTwin(entry))
    .flatMap((entry) => {
      const twin = twins.includes(`${entry.name}_`) ? ` In place: \`${entry.name}_\`.` : "";
      const mark = methods.has(entry.name) ? "✓" : "";
      return rowsOf(entry).map(([calls, doc]) => [
        calls,
        doc + twin,
        ...(methods.size ? [mark] : []),
      ]);
    });
  return table(["Function", "Description", ...(methods.size ? ["Method"] : [])], rows);
}

function classSection({ name, doc, forms, members }, prefix, listedElsewhere) {
  const own = members.filter((member) => !listedElsewhere.has(member.name));
  const described = own.filter((member) => member.doc);
  const others = own.filter((member) => !member.doc).flatMap((member) => rowsOf(member)[0][0]);
  return [
    `### ${prefix}${name}`,
    ...forms.map((form) => call(`new tl.${prefix}${name}`, form)),
    doc,
    described.length > 0 && table(["Member", "Description"], described.flatMap(rowsOf)),
    others.length > 0 &&
      `${described.length > 0 ? "Other members" : "Members"}: ${others.join(", ")}.`,
  ];
}

function typeRow({ name, doc, members, definition }) {
  const parts = definition ?? members.map((member) => member.name);
  const lead = definition ? "One of" : "Has";
  return [code(name), parts.length > 0 ? `${doc} ${lead} ${parts.map(code).join(", ")}.` : doc];
}

function sections(entries, prefix, overloadsByName) {
  const undocumented = entries.filter(({ doc }) => !doc).map(({ name }) => prefix + name);
  if (undocumented.length > 0) throw new Error(`No doc comment on ${undocumented.join(", ")}.`);

  const ofKind = (kind) => entries.filter((entry) => entry.kind === kind).sort(byName);
  const functions = ofKind("function").map((entry) => ({
    ...entry,
    forms: overloadsByName.get(prefix + entry.name)?.map(formOfOverload) ?? entry.forms,
  }));
  const tensorMembers = entries.find(({ name }) => name === "Tensor")?.members ?? [];
  const isOp = ({ name, kind }) => kind === "function" && functions.some((f) => f.name === name);
  const methods = new Set(tensorMembers.filter(isOp).map(({ name }) => name));
  const titled = (title, items, render) =>
    items.length > 0
      ? [`## ${prefix ? `${title} in ${prefix.slice(0, -1)}` : title}`, render(items)]
      : [];
  const membersIn = (entry) =>
    classSection(entry, prefix, entry.name === "Tensor" ? methods : new Set());
  return [
    titled("Functions", functions, (items) => functionTable(items, methods)),
    titled("Constants", ofKind("value"), (items) =>
      table(["Constant", "Description"], items.flatMap(rowsOf)),
    ),
    titled("Classes", ofKind("class"), (items) => items.map(membersIn)),
    titled("Types", ofKind("type"), (items) => table(["Type", "Description"], items.map(typeRow))),
    ofKind("namespace").map(({ name, members }) =>
      sections(members, `${prefix}${name}.`, overloadsByName),
    ),
  ];
}

/** The page's text. Throws if an export has no doc comment. */
export function referencePage() {
  const { functions } = JSON.parse(readFileSync(join(root, "build/tables.json"), "utf8"));
  const overloadsByName = new Map(functions.map(({ name, overloads }) => [name, overloads]));
  const blocks = sections(readDeclarations(), "", overloadsByName).flat(Infinity).filter(Boolean);
  return `${[INTRODUCTION, ...blocks].join("\n\n")}\n`;
}
