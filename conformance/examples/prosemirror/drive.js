// Answers "conform -exec" with editors that are plain ProseMirror. It shares no
// code with stet, so it is the judge of the editor profile's expectations:
//
//   npm ci
//   go run ../../../cmd/conform -profile editor -exec 'node drive.js'

import { createInterface } from "node:readline";
import { Editor } from "./editor.js";
import { call } from "./tools.js";

const unsupported = (what) => new DOMException(what, "NotSupportedError");

/** @type {Map<string, Editor>} */
const editors = new Map();
let readsOnly = false;

const actions = {
  edit: (editor, { from, to, text }) => editor.edit((tr) => tr.insertText(text, from, to)),
  undo: (editor) => editor.undo(),
  redo: (editor) => editor.redo(),
  readonly: (editor, { on }) => (editor.readOnly = on),
  unmount: (editor) => editors.delete(editor.id),
};

const ops = {
  start({ policy, options }) {
    if (options) throw unsupported("options");
    if (policy && policy !== "read-only") throw unsupported("a policy other than read-only");
    readsOnly = policy === "read-only";
  },
  mount({ editor }) {
    if (!editor.schema) throw unsupported("an editor without a schema and a doc");
    editors.set(editor.id, new Editor(editor));
  },
  call: ({ tool, args }) => call(editors, readsOnly, tool, args),
  author({ action }) {
    if (!Object.hasOwn(actions, action.author)) throw unsupported(`the author step ${action.author}`);
    actions[action.author](editors.get(action.id), action);
  },
  snapshot: ({ view, id }) => (view === "doc" ? editors.get(id).state.doc.toJSON() : editors.get(id).html()),
  close: () => editors.clear(),
};

function answer(request) {
  try {
    return { value: ops[request.op](request) };
  } catch (error) {
    return error.name === "NotSupportedError" ? { unsupported: error.message } : { error: String(error) };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(answer(JSON.parse(line))));
}
