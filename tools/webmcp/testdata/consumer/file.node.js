// Edits Markdown with the engine alone, and ends by itself.

import assert from "node:assert/strict";
import { once } from "node:events";
import { load } from "stet-webmcp/core";

const warning = once(process, "warning");
const stet = await load({
  wasm: process.argv[2],
  onCall() {
    throw new Error("the host's own");
  },
});
const file = await stet.open({ file: "a.md", source: "*red*  green\r\n" });
const { ok } = await stet.call("openleaf_edit", { id: "a.md", ops: [{ op: "replace", text: "green", html: "blue" }] });
assert.deepEqual([ok, await file.source()], [true, "*red*  blue\r\n"]);
assert.equal((await warning)[0].message, "the host's own");
