// Reads the built declarations into plain entries: `{ name, kind, doc, forms, members }`.
// A form is one way to call something: `{ parameters, result, doc }`.
import { join } from "node:path";
import { SyntaxKind } from "typescript/ast";
import { API, SignatureKind, SymbolFlags } from "typescript/sync";
import { root } from "../lib/run.mjs";

const oneLine = (text) => text.replace(/\s+/g, " ").trim();

const marked = (name, isOptional) => (isOptional ? `${name}?` : name);

/** Without type parameters and the rules for dtypes, which an editor shows better than a page. */
function plainType(node) {
  return oneLine(node?.getText() ?? "")
    .replace(/\bTensor<.*>|^Input$/, "Tensor")
    .replace(/(Of)?<Name>/g, "")
    .replace(/Platform<"(\w+)".*?>/g, "$1")
    .replace(/Array<(ArrayBuffer|Memory)>/g, "Array");
}

/** The text of the `/** *\/` comment on a node, without its tags. */
function commentOn(node) {
  const comment = node.jsDoc?.at(-1)?.getText() ?? "";
  return oneLine(comment.replace(/^\/\*\*|\*\/$|^ *\* ?(?!\/)/gm, "").split("@example")[0]);
}

class Reader {
  exportedNames = new Set();

  constructor(checker) {
    this.checker = checker;
  }

  fieldsOf(typeNode) {
    const type = this.checker.getTypeAtLocation(typeNode);
    return this.checker.getPropertiesOfType(type);
  }

  /** What a type alias in the same file stands for, or else the type itself. */
  unaliased(type) {
    const isItsAlias = ({ kind, name }) =>
      kind === SyntaxKind.TypeAliasDeclaration && name.text === type.getText();
    return type.getSourceFile().statements.find(isItsAlias)?.type ?? type;
  }

  parameter(node) {
    const { name, dotDotDotToken, questionToken } = node;
    const type = this.unaliased(node.type);
    if (name.getText() === "this") return [];
    if (name.getText() === "options" && !dotDotDotToken) {
      return `{ ${this.fieldsOf(type)
        .map((field) => field.name)
        .join(", ")} }`;
    }
    // The layers' `Arguments<Options, Keys>` lists its keys in positional order.
    const [, keys] = type.getText().match(/^Arguments<.*(\[[^[]*\])>$/s) ?? [];
    if (keys === undefined) {
      return (
        (dotDotDotToken ? "..." : "") + marked(name.getText().replace(/^_/, ""), questionToken)
      );
    }
    const fields = this.fieldsOf(type.typeArguments[0]);
    const flagsOf = (key) => fields.find((field) => field.name === key).flags;
    return JSON.parse(keys).map((key) => marked(key, flagsOf(key) & SymbolFlags.Optional));
  }

  forms(symbol, kind) {
    const signatures = this.checker.getSignaturesOfType(this.checker.getTypeOfSymbol(symbol), kind);
    return signatures
      .map((signature) => signature.declaration?.resolve())
      .filter(Boolean)
      .map((node) => ({
        parameters: node.parameters.flatMap((parameter) => this.parameter(parameter)),
        result: plainType(node.type),
        doc: commentOn(node),
      }));
  }

  /** Those with a private or a symbol's name are left out. */
  members(type, isWanted = () => true) {
    return this.checker
      .getPropertiesOfType(type)
      .filter((member) => !/^(#|__)/.test(member.name) && isWanted(member))
      .map((member) => this.entry(member));
  }

  /** A class's members, without those that it inherits from another of the exports. */
  ownMembers(symbol, node) {
    const base = node.heritageClauses?.[0].types[0].getText().split("<")[0];
    const isOwn = ({ declarations }) => declarations[0].resolve().parent === node;
    const type = this.checker.getDeclaredTypeOfSymbol(symbol);
    return this.members(type, this.exportedNames.has(base) ? isOwn : undefined);
  }

  exportsOf(module) {
    const symbols = this.checker.getExportsOfModule(module);
    for (const { name } of symbols) this.exportedNames.add(name);
    return symbols.map((symbol) => this.entry(symbol));
  }

  entry(exported) {
    const { checker } = this;
    const { name } = exported;
    const isAlias = exported.flags & SymbolFlags.Alias;
    const symbol = isAlias ? checker.getAliasedSymbol(exported) : exported;
    const node = symbol.declarations[0].resolve();
    if (node.kind === SyntaxKind.SourceFile) {
      const statement = exported.declarations[0].resolve().parent;
      const doc = commentOn(statement);
      if (statement.isTypeOnly) return { name, kind: "type", doc, members: [] };
      return { name, kind: "namespace", doc, members: this.exportsOf(symbol) };
    }

    // The checker would give an overriding method the comment of the one that it overrides.
    const isMethod = node.kind === SyntaxKind.MethodDeclaration;
    const doc = isMethod
      ? commentOn(node)
      : oneLine(checker.getDocumentationCommentOfSymbol(symbol));
    if (symbol.flags & (SymbolFlags.Class | SymbolFlags.Interface)) {
      const members = this.ownMembers(symbol, node);
      if (!(symbol.flags & SymbolFlags.Class)) return { name, kind: "type", doc, members };
      return {
        name,
        kind: "class",
        doc,
        members,
        forms: this.forms(symbol, SignatureKind.Construct),
      };
    }
    if (symbol.flags & SymbolFlags.TypeAlias) {
      const isUnion = node.type.kind === SyntaxKind.UnionType;
      const definition = isUnion ? node.type.types.map(plainType) : undefined;
      return { name, kind: "type", doc, members: [], definition };
    }
    if (isAlias && node.type?.getText().startsWith("Readonly<{")) {
      return {
        name,
        kind: "namespace",
        doc,
        members: this.members(checker.getTypeOfSymbol(symbol)),
      };
    }
    const forms = this.forms(symbol, SignatureKind.Call);
    return { name, kind: forms.length > 0 ? "function" : "value", doc, forms };
  }
}

/** The package's exports. */
export function readDeclarations() {
  const api = new API({ cwd: root });
  try {
    const index = join(root, "dist/types/index.d.ts");
    const { checker } = api.createProgram([index], { strict: true }).getProject();
    return new Reader(checker).exportsOf(checker.getSymbolOfSourceFile(index));
  } finally {
    api.close();
  }
}
