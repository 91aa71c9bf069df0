// The promotion card. Every answer comes from running the op.
import * as tl from "tensorlane";
import { element, find } from "../../shared/dom";
import { keepUpdated } from "./evaluate";

interface Operand {
  name: string;
  make(): tl.Operand;
}

type Op = (a: tl.Operand, b: tl.Operand) => tl.Tensor;

const OPS: Record<string, Op> = { add: tl.add, div: tl.div, lt: tl.lt, bitwiseAnd: tl.bitwiseAnd };

const DTYPES = [
  ...[tl.bool, tl.uint8, tl.uint16, tl.uint32, tl.uint64, tl.int8, tl.int16, tl.int32, tl.int64],
  ...[tl.bfloat16, tl.float16, tl.float32, tl.float64, tl.complex64, tl.complex128],
];

const OPERANDS: Operand[] = [
  ...DTYPES.map((dtype) => ({ name: dtype.name, make: () => tl.ones([1], { dtype }) })),
  { name: "2", make: () => 2 },
  { name: "0.5", make: () => 0.5 },
  { name: "1j", make: () => new tl.Complex(0, 1) },
];

/** "f32" for float32, and "bf16" for bfloat16. */
const abbreviated = (name: string) => name.replace(/^(bf|[a-z])[a-z]+(?=\d)/, "$1");

const kindOf = (dtype: tl.DType) =>
  (["integer", "float", "complex"] as const).find((kind) => dtype.is(kind)) ?? "bool";

function cellView(op: Op, a: Operand, b: Operand): HTMLElement {
  try {
    const { dtype, weakType } = op(a.make(), b.make());
    const text = `${abbreviated(dtype.name)}${weakType ? "*" : ""}`;
    return element("td", { className: `kind-${kindOf(dtype)}` }, text);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    return element("td", {}, "–");
  }
}

function tableView(op: Op, chosen: Operand[], choose: (pair: Operand[]) => void): HTMLElement {
  const heading = (scope: string, operand: Operand, current?: Operand) =>
    element(
      "th",
      { scope, ariaCurrent: operand === current ? "true" : null },
      abbreviated(operand.name),
    );
  const rows = OPERANDS.map((a) => {
    const cells = OPERANDS.map((b) => {
      const cell = cellView(op, a, b);
      if (a === chosen[0] && b === chosen[1]) cell.ariaCurrent = "true";
      cell.addEventListener("click", () => choose([a, b]));
      return cell;
    });
    return element("tr", {}, heading("row", a, chosen[0]), ...cells);
  });
  const columns = OPERANDS.map((b) => heading("col", b, chosen[1]));
  const head = element("thead", {}, element("tr", {}, element("td"), ...columns));
  return element("table", { className: "types-table" }, head, element("tbody", {}, ...rows));
}

export function startPromotion(form: HTMLFormElement): void {
  const pickers = ["left", "right"].map((name) => find(form, `[name=${name}]`, HTMLSelectElement));
  const opPicker = find(form, "[name=op]", HTMLSelectElement);
  opPicker.append(...Object.keys(OPS).map((name) => new Option(name)));
  for (const picker of pickers) {
    picker.append(...OPERANDS.map(({ name }) => new Option(name)));
    picker.value = picker.dataset.initial ?? "";
  }

  function choose(pair: Operand[]): void {
    for (const [side, picker] of pickers.entries()) picker.value = pair[side]?.name ?? "";
    form.dispatchEvent(new Event("input"));
  }

  keepUpdated(form, (field) => {
    const op = OPS[field("op")];
    const [a, b] = pickers.map((picker) => OPERANDS[picker.selectedIndex]);
    if (!op || !a || !b) return;
    find(form, ".scroller", HTMLElement).replaceChildren(tableView(op, [a, b], choose));
    const { dtype, weakType } = op(a.make(), b.make());
    find(form, ".types-result", HTMLElement).textContent = `${weakType ? "weak " : ""}${dtype}`;
  });
}
