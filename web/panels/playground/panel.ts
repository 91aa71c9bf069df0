import { element, find } from "../../shared/dom";
import type { Preview } from "../../shared/preview";
import { samples } from "../../shared/samples";
import { tensorView } from "../../shared/tensor-view";
import { createEditor, lineOfSyntaxError, replaceText, selectLine } from "./editor";
import type { Job, Report } from "./messages";
import "./panel.css";

export { default as markup } from "./panel.html?raw";

const examples = import.meta.glob<string>("./examples/*.js", {
  query: "?raw",
  import: "default",
  eager: true,
});

function outputView(parts: (string | Preview)[]): HTMLElement {
  const views = parts.map((part) => (typeof part === "string" ? `${part} ` : tensorView(part)));
  return element("div", { className: "playground-entry" }, ...views);
}

export function start(section: HTMLElement): void {
  const picker = find(section, "select", HTMLSelectElement);
  const runButton = find(section, "[name=run]", HTMLButtonElement);
  const stopButton = find(section, "[name=stop]", HTMLButtonElement);
  const status = find(section, "[role=status]", HTMLElement);
  const output = find(section, ".playground-output", HTMLElement);
  const editor = createEditor(find(section, ".playground-editor", HTMLElement), run);
  // Each run has a worker of its own. It outlives the last statement, since timers may be waiting.
  let worker: Worker | undefined;

  function stop(reason: string): void {
    worker?.terminate();
    worker = undefined;
    // A disabled button would strand the keyboard's focus.
    if (document.activeElement === stopButton) runButton.focus();
    stopButton.disabled = true;
    status.textContent = reason;
  }

  function showError(message: string, code: string, reportedLine?: number): void {
    const isSyntax = message.startsWith("SyntaxError");
    const line = reportedLine ?? (isSyntax ? lineOfSyntaxError(code) : undefined);
    const view = element("div", { className: "error", role: "alert" }, message);
    if (line) {
      const quote = `Line ${line}: ${code.split("\n")[line - 1]?.trim().slice(0, 200)}`;
      view.append(element("button", { onclick: () => selectLine(editor, line) }, quote));
    }
    output.append(view);
    output.scrollTop = output.scrollHeight;
    stop("Failed");
  }

  function run(): void {
    stop("Running…");
    output.replaceChildren();
    stopButton.disabled = false;
    const code = editor.state.doc.toString();
    const started = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker = started;
    started.addEventListener("message", ({ data }: MessageEvent<Report>) => {
      if (worker !== started) return;
      if (data.kind === "output") output.append(outputView(data.parts));
      else if (data.kind === "error") showError(data.message, code, data.line);
      else status.textContent = `Finished in ${Math.round(data.milliseconds)} ms`;
    });
    started.addEventListener("error", (event) => {
      if (worker === started) showError(event.message || "The worker could not be loaded.", code);
    });
    started.postMessage({ code, samples } satisfies Job);
  }

  function openExample(): void {
    replaceText(editor, examples[`./examples/${picker.value}.js`] ?? "");
    run();
  }

  runButton.addEventListener("click", run);
  stopButton.addEventListener("click", () => stop("Stopped"));
  picker.addEventListener("change", openExample);
  openExample();
}
