import * as tl from "tensorlane";
import { find, messageOf } from "../../shared/dom";

/** The value of an expression that the visitor typed, which sees `tl` and these names. */
export function evaluate(expression: string, names: Record<string, unknown>): unknown {
  const body = `"use strict"; return (${expression}\n);`;
  return new Function("tl", ...Object.keys(names), body)(tl, ...Object.values(names));
}

/**
 * Calls `update` now and after each change to the form, and shows what it throws. A preset
 * puts its text into the form's field of code.
 */
export function keepUpdated(
  form: HTMLFormElement,
  update: (field: (name: string) => string) => void,
): void {
  const error = find(form, ".error", HTMLElement);
  const result = find(form, ".types-result", HTMLElement);

  function refresh(): void {
    const data = new FormData(form);
    try {
      tl.scope(() => update((name) => String(data.get(name))));
      error.textContent = "";
    } catch (thrown) {
      error.textContent = messageOf(thrown);
      result.replaceChildren();
    }
  }

  form.addEventListener("input", refresh);
  form.addEventListener("submit", (event) => event.preventDefault());
  for (const button of form.querySelectorAll<HTMLButtonElement>(".types-presets button")) {
    button.addEventListener("click", () => {
      find(form, "[name=code]", HTMLInputElement).value = button.textContent;
      refresh();
    });
  }
  refresh();
}
