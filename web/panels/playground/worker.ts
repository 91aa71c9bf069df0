// Runs one program as a module, and reports what it logs and how it ends.
import * as tl from "tensorlane";
import { messageOf } from "../../shared/dom";
import { describe } from "./describe";
import type { Job, Report } from "./messages";

/** A loop that logs for ever must not bury the page, which has to handle the Stop button. */
const MAX_OUTPUTS = 200;

const report = (message: Report) => postMessage(message);

let outputs = 0;
let loggingTime = 0;

function log(...values: unknown[]): void {
  const began = performance.now();
  outputs++;
  if (outputs <= MAX_OUTPUTS) report({ kind: "output", parts: describe(values) });
  if (outputs === MAX_OUTPUTS + 1) {
    report({ kind: "output", parts: [`Only the first ${MAX_OUTPUTS} outputs are shown.`] });
  }
  loggingTime += performance.now() - began;
}

const moduleUrl = (code: string) =>
  URL.createObjectURL(new Blob([code], { type: "text/javascript" }));

/** A worker has no import map, so "tensorlane" becomes a module that passes on the global `tl`. */
function resolveImports(code: string): string {
  // The prefix is for names that are reserved words, as `var` is.
  const lines = Object.keys(tl).map(
    (name) => `const _${name} = tl.${name}; export { _${name} as ${name} };`,
  );
  const library = moduleUrl(lines.join("\n"));
  return code.replace(/(\bfrom\s*|\bimport\(\s*)(["'])tensorlane\2/g, `$1"${library}"`);
}

async function run({ code, samples }: Job): Promise<void> {
  Object.assign(globalThis, { tl, samples });
  Object.assign(console, { log, info: log, warn: log, error: log, debug: log, table: log });
  const program = moduleUrl(resolveImports(code));

  function fail(error: unknown): void {
    const stack = (error instanceof Error && error.stack) || "";
    const line = Number.parseInt(stack.split(`${program}:`)[1] ?? "", 10) || undefined;
    report({ kind: "error", message: messageOf(error), line });
  }
  addEventListener("unhandledrejection", (event) => fail(event.reason));
  addEventListener("error", (event) => {
    event.preventDefault();
    fail(event.error);
  });

  const began = performance.now();
  try {
    await import(/* @vite-ignore */ program);
    report({ kind: "done", milliseconds: performance.now() - began - loggingTime });
  } catch (error) {
    fail(error);
  }
}

addEventListener("message", (event: MessageEvent<Job>) => run(event.data), { once: true });
