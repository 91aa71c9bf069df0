import { classHighlighter, highlightCode } from "@lezer/highlight";
import { parser } from "@lezer/javascript";
import { element } from "./dom";

/** A card that unfolds to show TypeScript in colour. */
export function sourceCard(title: string, source: string, open = false): HTMLElement {
  const code = element("code");
  highlightCode(
    source,
    parser.configure({ dialect: "ts" }).parse(source),
    classHighlighter,
    (text, className) => code.append(className ? element("span", { className }, text) : text),
    () => code.append("\n"),
  );
  const summary = element("summary", {}, title);
  const listing = element("pre", { tabIndex: 0 }, code);
  return element("details", { className: "source card", open }, summary, listing);
}
