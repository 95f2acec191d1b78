// What the scenarios share. Each runs in Chromium, and throws if it fails.

import { history, redo, undo } from "prosemirror-history";
import { keymap } from "prosemirror-keymap";
import { DOMParser, DOMSerializer, Schema } from "prosemirror-model";
import { schema as basic } from "prosemirror-schema-basic";
import { addListNodes } from "prosemirror-schema-list";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";
import { attach, install } from "stet-webmcp";

export const schema = new Schema({ nodes: addListNodes(basic.spec.nodes, "paragraph block*", "block"), marks: basic.spec.marks });

export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

export function equal(got, want) {
  const [a, b] = [got, want].map((value) => JSON.stringify(value));
  if (a !== b) throw new Error(`got ${a}, want ${b}`);
}

export async function rejects(promise, pattern) {
  const error = await promise.then(() => null, String);
  if (!pattern.test(error)) throw new Error(`got the error ${error}, want ${pattern}`);
}

export async function until(condition) {
  for (const end = Date.now() + 30_000; !(await condition()); await sleep(5)) {
    if (Date.now() > end) throw new Error(`never true: ${condition}`);
  }
}

const cleanups = [];
export const afterwards = (f) => cleanups.unshift(f);

export async function run(scenario) {
  try {
    await scenario();
  } finally {
    for (const f of cleanups.splice(0)) await f();
  }
}

/** Gives object another property until the scenario ends. */
export function shadow(object, name, value) {
  const own = Object.getOwnPropertyDescriptor(object, name);
  Object.defineProperty(object, name, { value, configurable: true });
  afterwards(() => (own ? Object.defineProperty(object, name, own) : delete object[name]));
}

export async function installed(options) {
  const stet = await install(options);
  afterwards(() => stet?.close());
  return stet;
}

export const names = async () => (await document.modelContext.getTools()).map(({ name }) => name).sort();

/** Calls a tool on the editor "post", through the browser. */
export async function call(name, args, options) {
  const tool = (await document.modelContext.getTools()).find((tool) => tool.name === `openleaf_${name}`);
  return JSON.parse(await document.modelContext.executeTool(tool, { id: "post", ...args }, options));
}

export const find = async (text) => (await call("find_text", { text })).matches[0].handle;
export const outcome = ({ ok, error }) => (ok ? "ok" : error);
export const replace = async (handle, html) => outcome(await call("replace_at", { handle, html }));
export const rename = async (text, html) => outcome(await call("edit", { ops: [{ op: "replace", text, html }] }));

export function stateOf(html, plugins = [], inSchema = schema) {
  const doc = DOMParser.fromSchema(inSchema).parse(Object.assign(document.createElement("div"), { innerHTML: html }));
  return EditorState.create({ doc, plugins: [history(), keymap({ "Mod-z": undo, "Mod-y": redo }), ...plugins] });
}

export function viewOf(html, { plugins, schema, ...props } = {}) {
  const view = new EditorView(document.body, { state: stateOf(html, plugins, schema), ...props });
  afterwards(() => view.isDestroyed || view.destroy());
  return view;
}

/** Installs the tools, and attaches a new view as "post". */
export async function setUp(html, { options, ...props } = {}) {
  const stet = await installed(options);
  const view = viewOf(html, props);
  const editor = await attach(view, { id: "post" });
  return {
    stet,
    view,
    editor,
    type: (text, pos) => view.dispatch(view.state.tr.insertText(text, pos)),
    undo: () => undo(view.state, view.dispatch),
    /** Checks that the view shows html, and that the engine has the same document. */
    async shows(html) {
      const { doc, schema } = view.state;
      equal(DOMSerializer.fromSchema(schema).serializeFragment(doc.content, {}, document.createElement("div")).innerHTML, html);
      equal(schema.nodeFromJSON(await editor.doc()).toJSON(), doc.toJSON());
    },
  };
}
