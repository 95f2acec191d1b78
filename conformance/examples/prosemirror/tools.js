// As much of the eight tools as the editor profile asks for. There is no
// sanitizer here beyond the schema, so this is nothing to put before an agent.

import { lift, setBlockType, toggleMark, wrapIn } from "prosemirror-commands";
import { Fragment, Slice } from "prosemirror-model";
import { liftListItem, wrapInList } from "prosemirror-schema-list";
import { EditorState, TextSelection } from "prosemirror-state";

/** @import { Editor } from "./editor.js" */

class Refusal extends Error {}

function refuse(token, message) {
  throw Object.assign(new Refusal(message), { token });
}

const inside = (type, { selection: { $from } }) => Array.from({ length: $from.depth + 1 }, (_, depth) => $from.node(depth).type).includes(type);

/** The commands that a schema has types for, by ProseMirror's names or Tiptap's. */
function commandsOf({ nodes, marks }) {
  const marking = (type) => type && toggleMark(type, null, { removeWhenPresent: false });
  const toggle = (type, on, off) => type && ((state, dispatch) => (inside(type, state) ? off : on(type))(state, dispatch));
  const list = (type) => toggle(type, wrapInList, liftListItem(nodes.list_item ?? nodes.listItem));
  return new Map(Object.entries({
    bold: marking(marks.strong ?? marks.bold),
    italic: marking(marks.em ?? marks.italic),
    underline: marking(marks.underline),
    strikethrough: marking(marks.strike),
    code: marking(marks.code),
    bulletList: list(nodes.bullet_list ?? nodes.bulletList),
    orderedList: list(nodes.ordered_list ?? nodes.orderedList),
    blockquote: toggle(nodes.blockquote, wrapIn, lift),
    codeBlock: toggle(nodes.code_block ?? nodes.codeBlock, setBlockType, setBlockType(nodes.paragraph)),
  }));
}

/** Parses HTML for a place. Inline content takes the marks that are given, where it has none of their type. */
function contentFor(editor, $pos, html, marks) {
  const content = editor.parse(html);
  if (content.size === 0) refuse("rejected-content", "Nothing is left of that HTML.");
  const { paragraph } = editor.schema.nodes;
  if (!$pos.parent.inlineContent) return content.firstChild.isInline ? Fragment.from(paragraph.create(null, content)) : content;
  const lone = content.childCount === 1 && content.firstChild.type === paragraph;
  const inherit = (node) => (node.isInline ? node.mark(node.marks.reduce((set, mark) => mark.addToSet(set), marks)) : node);
  return Fragment.from((lone ? content.firstChild.content : content).content.map(inherit));
}

/** The marks that all the inline content of a range has. */
function commonMarks(doc, from, to) {
  let common;
  doc.nodesBetween(from, to, (node) => {
    if (node.isInline) common = (common ?? node.marks).filter((mark) => mark.isInSet(node.marks));
  });
  return common ?? [];
}

/** @type {Record<string, {takes: string[], run: (editor: Editor, args: any, range: any) => object | void}>} */
const tools = {
  openleaf_get_capabilities: {
    takes: ["id"],
    run: ({ schema }) => ({ nodes: Object.keys(schema.nodes).sort(), marks: Object.keys(schema.marks).sort() }),
  },
  openleaf_get_document: { takes: ["id"], run: (editor) => ({ html: editor.html() }) },
  openleaf_get_structure: {
    takes: ["id"],
    run(editor) {
      const outline = [];
      editor.state.doc.forEach((node, pos) => {
        if (node.isTextblock && node.childCount === 0) return;
        const text = node.textBetween(0, node.content.size, " ", " ").replace(/\s+/g, " ").trim();
        const handle = editor.issue(pos, pos + node.nodeSize);
        outline.push({ handle, type: node.type.name, level: node.attrs.level, text: text.length > 80 ? `${text.slice(0, 80)}…` : text });
      });
      return { outline, truncated: false };
    },
  },
  openleaf_find_text: {
    takes: ["id", "text"],
    run(editor, { text }) {
      const matches = [];
      editor.state.doc.descendants((node, pos) => {
        if (!node.isTextblock) return;
        const all = node.textBetween(0, node.content.size, "", "\ufffc");
        for (let at = all.indexOf(text); at >= 0; at = all.indexOf(text, at + text.length)) {
          const [start, end] = [Math.max(at - 40, 0), at + text.length + 40];
          const context = `${start > 0 ? "…" : ""}${all.slice(start, end)}${end < all.length ? "…" : ""}`;
          matches.push({ handle: editor.issue(pos + 1 + at, pos + 1 + at + text.length), context });
        }
      });
      return { matches, truncated: false };
    },
  },
  openleaf_replace_at: {
    takes: ["id", "handle", "html"],
    run(editor, { html }, range) {
      if (!editor.isCurrent(range)) refuse("stale-handle", "Someone has changed that text. Search again.");
      const { doc, tr } = editor.state;
      const content = contentFor(editor, doc.resolve(range.from), html, commonMarks(doc, range.from, range.to));
      editor.write(tr.replace(range.from, range.to, new Slice(content, 0, 0)));
    },
  },
  openleaf_insert_html: {
    takes: ["id", "handle", "html", "position"],
    run(editor, { html, position }, { from, to }) {
      if (position !== "before" && position !== "after") refuse("invalid-argument", "The position is before or after.");
      const $pos = editor.state.doc.resolve(position === "before" ? from : to);
      const marks = ($pos.nodeBefore?.marks ?? []).filter((mark) => mark.isInSet($pos.nodeAfter?.marks ?? []));
      const content = contentFor(editor, $pos, html, marks);
      if (!$pos.parent.canReplace($pos.index(), $pos.index(), content)) refuse("invalid-position", `That place holds ${$pos.parent.type.spec.content}.`);
      editor.write(editor.state.tr.insert($pos.pos, content));
    },
  },
  openleaf_apply_command: {
    takes: ["id", "handle", "command"],
    run(editor, { command }, { from, to }) {
      if (command === "undo" || command === "redo") refuse("unsupported-command", "That ignores the range.");
      const run = commandsOf(editor.schema).get(command) ?? refuse("unknown-command", "There is no such command.");
      const { doc, tr } = editor.state;
      const selection = TextSelection.between(doc.resolve(from), doc.resolve(to));
      run(EditorState.create({ doc, selection }), ({ steps }) => steps.forEach((step) => tr.step(step)));
      if (!tr.docChanged) refuse("refused", "That would change nothing.");
      editor.write(tr);
      return { command };
    },
  },
};

function runTool(editors, readsOnly, name, args) {
  if (name === "openleaf_list_editors") return { editors: [...editors.values()].map(({ id, label }) => ({ id, label })) };
  const { takes, run } = tools[name] ?? refuse("unknown-tool", "There is no such tool.");
  const writes = takes.includes("handle");
  if (writes && readsOnly) refuse("refused", "The host allows only reading.");
  for (const key of new Set([...takes, ...Object.keys(args ?? {})])) {
    if (!takes.includes(key)) refuse("invalid-argument", `There is no argument ${key}.`);
    if (typeof args?.[key] !== "string" || args[key] === "") refuse("invalid-argument", `Give ${key} as a string.`);
  }
  const editor = editors.get(args.id) ?? refuse("unknown-editor", "List the editors to see their ids.");
  const range = editor.handles.get(args.handle);
  if (writes && !range) {
    if ([...editors.values()].some(({ handles }) => handles.has(args.handle))) refuse("invalid-argument", "That handle is another editor's.");
    refuse("stale-handle", "That text is gone. Search again.");
  }
  if (writes && editor.readOnly) refuse("refused", "The editor is read-only.");
  return { id: editor.id, ...run(editor, args, range) };
}

/**
 * Runs a tool, and returns its envelope.
 * @param {Map<string, Editor>} editors
 * @param {boolean} readsOnly
 * @param {string} name
 * @param {unknown} args
 */
export function call(editors, readsOnly, name, args) {
  try {
    return { ok: true, ...runTool(editors, readsOnly, name, args) };
  } catch (error) {
    if (error instanceof Refusal) return { ok: false, error: error.token, message: error.message };
    throw error;
  }
}
