// The `js` blocks of the documentation, and the output that their comments promise.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./run.mjs";

/** A page's examples. `needs` is any word after `js` in the fence, such as "dom". */
export function examplesIn(page) {
  const text = readFileSync(join(root, page), "utf8");
  return [...text.matchAll(/^```js(?: (\w+))?\n(.*?)^```/gms)].map((match) => ({
    needs: match[1],
    code: match[2],
    line: text.slice(0, match.index).split("\n").length,
  }));
}

/** Checks an example's output against the comments after its `console.log` calls. */
export function assertPrintsComments(code, output) {
  const comments = [...code.matchAll(/console\.log\(.*?\);\s*\/\/ (.*)/g)].map(([, text]) => text);
  assert.ok(comments.length > 0, "the example shows no output");
  // Consoles differ in where they put spaces and line breaks.
  assert.equal(output.replace(/\s/g, ""), comments.join("").replace(/\s/g, ""));
}
