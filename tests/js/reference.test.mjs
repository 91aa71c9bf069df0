import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as tl from "tensorlane";
import { referencePage, referencePath } from "../../scripts/generate/reference.mjs";

const page = readFileSync(referencePath, "utf8");

test("the API reference is up to date", () => {
  assert.ok(page === referencePage(), "docs/api.md is stale: rewrite it with `npm run docs`");
});

test("the API reference has every name that the built module has", () => {
  const spaces = [tl, tl.linalg, tl.nn, tl.nn.functional];
  const classes = [tl.Tensor, tl.Generator, tl.nn.Module, tl.nn.ModuleList];
  const names = [
    ...spaces.flatMap(Object.keys),
    ...classes.flatMap(({ prototype }) => Object.getOwnPropertyNames(prototype)),
  ];
  const isListed = (name) => new RegExp(`\`${name}[\`(]|^#.*[ .]${name}$`, "m").test(page);
  assert.deepEqual(
    names.filter((name) => name !== "constructor" && !isListed(name)),
    [],
  );
});
