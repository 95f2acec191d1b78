// The ProseMirror editor, its keys and its toolbar.

import { baseKeymap, chainCommands, lift, newlineInCode, setBlockType, toggleMark, wrapIn } from "prosemirror-commands";
import { history, redo, undo } from "prosemirror-history";
import { keymap } from "prosemirror-keymap";
import { DOMParser } from "prosemirror-model";
import { liftListItem, sinkListItem, splitListItem, wrapInList } from "prosemirror-schema-list";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";
import { button, byId, h } from "./dom.js";
import { highlights } from "./highlights.js";
import { editLink } from "./link.js";
import { mark, node, schema } from "./schema.js";

/** @import { MarkType, NodeType } from "prosemirror-model" */
/** @import { Command, Transaction } from "prosemirror-state" */

/** @typedef {{command: Command, active?: (state: EditorState) => boolean}} Action */

/**
 * @param {Action["active"] & {}} active
 * @param {Command} on
 * @param {Command} off
 * @returns {Action}
 */
const toggle = (active, on, off) => ({ active, command: (state, dispatch) => (active(state) ? off : on)(state, dispatch) });

/** @param {MarkType} type */
function marking(type) {
  return toggle(({ doc, storedMarks, selection: { empty, $from, from, to } }) =>
    empty ? !!type.isInSet(storedMarks ?? $from.marks()) : doc.rangeHasMark(from, to, type), toggleMark(type), toggleMark(type));
}

/** @param {number} level */
function heading(level) {
  return toggle((state) => state.selection.$from.parent.hasMarkup(node("heading"), { level }),
    setBlockType(node("heading"), { level }), setBlockType(node("paragraph")));
}

/**
 * Returns the innermost node around the selection that has one of the types.
 * @param {EditorState} state
 * @param {NodeType[]} types
 */
function enclosing({ selection: { $from, to } }, ...types) {
  for (let depth = $from.sharedDepth(to); depth > 0; depth--) {
    const { type } = $from.node(depth);
    if (types.includes(type)) return { type, pos: $from.before(depth) };
  }
  return null;
}

const item = node("list_item");
const quoting = toggle((state) => enclosing(state, node("blockquote")) !== null, wrapIn(node("blockquote")), lift);

/** @param {NodeType} type */
function listing(type) {
  const listAt = (/** @type {EditorState} */ state) => enclosing(state, node("bullet_list"), node("ordered_list"));
  /** @type {Command} */
  const convert = (state, dispatch) => {
    const other = listAt(state);
    if (other) dispatch?.(state.tr.setNodeMarkup(other.pos, type));
    return other !== null;
  };
  return toggle((state) => listAt(state)?.type === type, chainCommands(convert, wrapInList(type)), liftListItem(item));
}

/** @type {Command} */
function insertBreak(state, dispatch) {
  dispatch?.(state.tr.replaceSelectionWith(node("hard_break").create()).scrollIntoView());
  return true;
}

// Where Tab has no item to indent, it leaves the editor, as the keyboard needs it to.
const keys = {
  "Mod-z": undo,
  "Mod-Shift-z": redo,
  "Mod-y": redo,
  "Mod-b": toggleMark(mark("strong")),
  "Mod-i": toggleMark(mark("em")),
  "Mod-u": toggleMark(mark("underline")),
  "Mod-k": editLink,
  Enter: splitListItem(item),
  "Shift-Enter": chainCommands(newlineInCode, insertBreak),
  Tab: sinkListItem(item),
  "Shift-Tab": liftListItem(item),
  "Mod-]": sinkListItem(item),
  "Mod-[": liftListItem(item),
};

/** @type {[label: string, title: string, action: Action][][]} */
const toolbar = [
  [
    ["B", "Bold", marking(mark("strong"))],
    ["I", "Italic", marking(mark("em"))],
    ["U", "Underline", marking(mark("underline"))],
    ["S", "Strikethrough", marking(mark("strike"))],
    ["Code", "Code", marking(mark("code"))],
    ["Link", "Link", { command: editLink }],
  ],
  [["H1", "Heading 1", heading(1)], ["H2", "Heading 2", heading(2)]],
  [
    ["• List", "Bulleted list", listing(node("bullet_list"))],
    ["1. List", "Numbered list", listing(node("ordered_list"))],
    ["Quote", "Quote", quoting],
  ],
  [["Undo", "Undo", { command: undo }], ["Redo", "Redo", { command: redo }]],
];

/**
 * @param {(tr: Transaction) => void} onEdit Called after each change of the document.
 */
export function createEditor(onEdit) {
  /** @type {(() => void)[]} */
  const updates = [];
  const view = new EditorView(byId("paper"), {
    attributes: { role: "textbox", "aria-multiline": "true", "aria-label": "Document", spellcheck: "false" },
    state: EditorState.create({
      doc: DOMParser.fromSchema(schema).parse(byId("article", HTMLTemplateElement).content),
      plugins: [history(), keymap(keys), keymap(baseKeymap), ...highlights],
    }),
    dispatchTransaction(tr) {
      view.updateState(view.state.apply(tr));
      updates.forEach((update) => update());
      if (tr.docChanged) onEdit(tr);
    },
  });

  /** @param {(typeof toolbar)[number][number]} item */
  function control([label, title, { command, active }]) {
    const element = button(label, () => {
      view.focus();
      command(view.state, view.dispatch, view);
    });
    Object.assign(element, { title, ariaLabel: title, onmousedown: () => false }); // the selection stays
    updates.push(() => {
      element.disabled = !command(view.state);
      if (active) element.ariaPressed = String(active(view.state));
    });
    return element;
  }
  byId("toolbar").append(...toolbar.map((group) => h("div", {}, ...group.map(control))));
  updates.forEach((update) => update());
  return view;
}
