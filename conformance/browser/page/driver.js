// The conformance driver of stet's browser build.

import { install } from "stet-webmcp/core";

/** @import { Answer, Headless, Options, Stet } from "stet-webmcp" */
/** @typedef {any} JSONValue A part of a case, as the case spells it. */

const unsupported = (/** @type {string} */ what) => new DOMException(what, "NotSupportedError");

/** @returns {Options["allow"]} */
function predicate(policy = "") {
  if (policy === "") return () => true;
  if (policy === "read-only") return ({ readOnly }) => readOnly;
  if (policy === "deny-all") return () => false;
  if (policy.startsWith("only:")) return ({ readOnly, editor }) => readOnly || `only:${editor}` === policy;
  throw new Error(`unknown policy ${policy}`);
}

/** @type {Stet} */
let stet;
/** @type {{answer: Answer, meanwhile?: JSONValue[]}[]} */
let answers;
/** @type {Map<string, Headless>} */
const editors = new Map();

/** @type {Record<string, (editor: Headless, action: JSONValue) => unknown>} */
const actions = {
  edit: (editor, { from, to, text }) => editor.edit(from, to, text),
  steps: (editor, { steps }) => editor.apply(steps),
  undo: (editor) => editor.undo(),
  redo: (editor) => editor.redo(),
  select: (editor, { from, to }) => editor.select(from, to),
  readonly: (editor, { on }) => editor.setReadOnly(on),
  "save-file": (editor, { text }) => editor.merge(text),
  "source-open": (editor) => editor.openSource(),
  "source-edit": (editor, { html }) => editor.setSource(html),
  "source-close": (editor) => editor.closeSource(),
  unmount: (editor) => editor.close(),

  answer: (_, step) => answers.push(step),
  revoke: (_, { tool }) => stet.revoke(tool),
  comment: (editor, { text, body }) => editor.comment(text, "owner", body),
  resolve: (editor, { thread }) => editor.resolve(thread),
  accept: (editor, { proposal, changes }) => editor.proposals().then(() => editor.accept(proposal, changes)),
  reject: (editor, { proposal, changes }) => editor.proposals().then(() => editor.reject(proposal, changes)),
  revert: (editor, { run }) => editor.revert(run),
};

/** @param {JSONValue} action */
function author(action) {
  if (!Object.hasOwn(actions, action.author)) throw unsupported(`the author step ${action.author}`);
  return actions[action.author]?.(editorCalled(action.id), action);
}

// Gives the next answer that the case has listed.
async function approve() {
  const { answer, meanwhile = [] } = answers.shift() ?? { answer: "deny" };
  for (const action of meanwhile) await author(action);
  return answer;
}

/** @param {string} id */
function editorCalled(id) {
  const editor = editors.get(id);
  if (!editor) throw new Error(`no editor has the id ${id}`);
  return editor;
}

/** @type {any} */ (globalThis).stetConformance = {
  /** @param {{policy?: string, options?: JSONValue}} setup */
  async start({ policy, options }) {
    const { max_chars: maxChars, approvals, comments, proposals, runs, ...unknown } = options ?? {};
    for (const name in unknown) throw unsupported(`the option ${name}`);
    answers = [];
    const installed = await install({ allow: predicate(policy), approve: approvals ? approve : undefined, maxChars, comments, proposals, runs });
    if (!installed) throw new Error("this browser has no WebMCP");
    stet = installed;
  },

  /** @param {JSONValue} editor */
  async mount({ readonly, ...spec }) {
    const editor = await stet.open({ schema: "openleaf", ...spec, readOnly: readonly });
    editors.set(editor.id, editor);
  },

  author,

  /** @type {(view: "html" | "source" | "doc", id: string) => Promise<unknown>} */
  snapshot: (view, id) => editorCalled(id)[view](),

  close() {
    stet?.close();
    editors.clear();
  },
};
