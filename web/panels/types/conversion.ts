// The `to()` card: the form that a call matches, and how its result lies in memory.
import type * as tl from "tensorlane";
import { element, factList, find } from "../../shared/dom";
import { formatShape } from "../../shared/format";
import { evaluate, keepUpdated } from "./evaluate";
import { FORMS, type Match, matchOf } from "./forms";

function formsView(match?: Match): HTMLElement[] {
  return Object.entries(FORMS).map(([form, slots]) => {
    const isMatch = form === match?.form;
    const slotView = (slot: string) =>
      element(isMatch && match.slots.includes(slot) ? "mark" : "span", {}, slot);
    const positional = slots.flatMap((slot) => [slotView(slot), ", "]);
    const call = element(
      "code",
      {},
      "to(",
      ...positional,
      "{\u00a0",
      slotView("memoryFormat"),
      "\u00a0})",
    );
    return element("li", { ariaCurrent: isMatch ? "true" : null }, call);
  });
}

/** A cell for each place in memory, with the row-major position of the first element there. */
function memoryView({ shape, strides, numel }: tl.Tensor): HTMLElement {
  const positions: (number | undefined)[] = [];
  for (let position = 0; position < numel; position++) {
    let rest = position;
    let offset = 0;
    for (const [dim, size] of [...shape.entries()].reverse()) {
      offset += (rest % size) * (strides[dim] ?? 0);
      rest = Math.floor(rest / size);
    }
    positions[offset] ??= position;
  }
  const channelSize = numel / (shape[1] ?? 1);
  const cells = Array.from(positions, (position) => {
    if (position === undefined) return element("span");
    return element(
      "span",
      { className: `channel-${Math.floor(position / channelSize)}` },
      `${position}`,
    );
  });
  return element("div", { className: "types-memory" }, ...cells);
}

function layoutView(title: string, x: tl.Tensor): HTMLElement {
  const facts = factList([
    ["dtype", x.dtype.name],
    ["device", String(x.device)],
    ["shape", formatShape(x.shape)],
    ["strides", formatShape(x.strides)],
  ]);
  const heading = element("h4", { className: "eyebrow" }, title);
  return element("div", { className: "types-layout" }, heading, facts, memoryView(x));
}

export function startConversion(form: HTMLFormElement): void {
  const forms = find(form, ".types-forms", HTMLElement);
  const result = find(form, ".types-result", HTMLElement);
  keepUpdated(form, (field) => {
    forms.replaceChildren(...formsView());
    const x = evaluate(field("source"), {}) as tl.Tensor;
    const args = evaluate(`[${field("code")}]`, { x }) as tl.ToArguments;
    try {
      const y = x.to(...args);
      forms.replaceChildren(...formsView(matchOf(args)));
      const title = y === x ? "Result: the same tensor" : "Result: a new tensor";
      result.replaceChildren(layoutView("Source", x), layoutView(title, y));
    } catch (error) {
      // Any other error comes after the parser has found a form, as for a device that is absent.
      if (!(error instanceof TypeError)) forms.replaceChildren(...formsView(matchOf(args)));
      throw error;
    }
  });
}
