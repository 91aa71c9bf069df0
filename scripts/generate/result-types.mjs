// The result type of each function, in terms of bindings/js/static-dtypes.ts. A parameter whose
// name appears in it with a capital becomes a type parameter.

const SAME = "DTypeOf<Input>";
const FLOATING = `Floating<${SAME}>`;

/** For what is not a row of the op table. Any function that is not here gives a plain `Tensor`. */
const namesByRule = {
  [SAME]: `reshape view permute transpose squeeze unsqueeze expand broadcastTo flatten unflatten
    movedim narrow select diagonal unfold split chunk unbind flip roll repeat tril triu contiguous
    clone zerosLike onesLike emptyLike fullLike randLike randnLike gather scatter scatterAdd
    indexSelect maskedSelect maskedFill nanToNum sort msort topk median unique amax amin
    nn.functional.pad nn.functional.maxPool2d`,
  "Promoted<Input, Other>": "matmul dot outer max min",
  "Joined<Tensors>": "cat stack",
  "Joined<Operands>": "addN mulN maximumN minimumN",
  "Floating<Joined<Operands>>": "meanN",
  [FLOATING]: "mean softmax logSoftmax logsumexp",
  [`RealPart<${FLOATING}>`]: "var std linalg.norm linalg.svdvals",
  [`Total<${SAME}>`]: "sum prod cumsum cumprod",
  '"bool"': "all any isclose",
  // With a rounding mode, integers stay integers.
  "KeptIfInexact<Promoted<Input, Other>>": "div",
  [`KeptIfInexact<${SAME}>`]: `nn.functional.normalize nn.functional.interpolate
    nn.functional.avgPool2d nn.functional.adaptiveAvgPool2d`,
  "DTypeOf<Weight>": "nn.functional.embedding",
};
const rules = new Map(
  Object.entries(namesByRule).flatMap(([rule, names]) => names.split(/\s+/).map((n) => [n, rule])),
);

const capitalize = (name) => name[0].toUpperCase() + name.slice(1);

function ruleOfRow({ operating, result }, parameters) {
  if (operating === "Compared") return "Compared<SameType>";
  if (operating === "Truth" || result === "Bool") return '"bool"';
  const operands = parameters
    .filter(({ name, type }) => type === "Operand" && name !== "condition")
    .map(({ name }) => capitalize(name));
  let rule = operands.length === 1 ? SAME : `Promoted<${operands.join(", ")}>`;
  if (operating === "FloatValued") rule = `Floating<${rule}>`;
  // Bools are counted in the default int.
  if (operating === "Counted") return "string";
  return result === "Real" ? `RealPart<${rule}>` : rule;
}

function naturalDType(name, parameters, ops) {
  if (name.endsWith("_")) return SAME;
  const row = ops.find((op) => op.name === name);
  const rule = rules.get(name) ?? (row ? ruleOfRow(row, parameters) : "string");
  const hasOther = parameters.some((parameter) => parameter.name === "other");
  return hasOther ? rule : rule.replace("Promoted<Input, Other>", SAME);
}

/** The type parameter that a parameter may become. Both ways to name a target share one. */
export function typeParameterOf({ name }) {
  return { dtype: "Given", out: "Target", accumulate: "Target" }[name] ?? capitalize(name);
}

export function resultType(name, { parameters, result }, ops) {
  if (!/Tensor|ValuesAndIndices/.test(result)) return result;
  let dtype = naturalDType(name, parameters, ops);
  if (result === "Tensor | Tensor[]") return `Distinct<${dtype}, ReturnInverse, ReturnCounts>`;
  const [given, target] = ["Given", "Target"].map((typeParameter) =>
    parameters.map(typeParameterOf).includes(typeParameter) ? typeParameter : "never",
  );
  if (target !== "never") dtype = `Requested<${dtype}, ${given}, Target>`;
  else if (given !== "never") dtype = `Requested<${dtype}, Given>`;
  return dtype === "string" ? result : result.replace(/\w+/, `$&<${dtype}>`);
}
