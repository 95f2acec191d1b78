// The ProseMirror editor, its toolbar and its highlights.

import { baseKeymap, lift, setBlockType, toggleMark, wrapIn } from "prosemirror-commands";
import { history, redo, undo } from "prosemirror-history";
import { keymap } from "prosemirror-keymap";
import { DOMParser, Schema } from "prosemirror-model";
import { schema as basic } from "prosemirror-schema-basic";
import { addListNodes, liftListItem, sinkListItem, splitListItem, wrapInList } from "prosemirror-schema-list";
import { EditorState, Plugin } from "prosemirror-state";
import { Decoration, DecorationSet, EditorView } from "prosemirror-view";
import { button, byId, h } from "./dom.js";

/** @import { MarkType, NodeType } from "prosemirror-model" */
/** @import { Command } from "prosemirror-state" */

/** @type {Schema} */
const schema = new Schema({ nodes: addListNodes(basic.spec.nodes, "paragraph block*", "block"), marks: basic.spec.marks });
const node = (/** @type {string} */ name) => /** @type {NodeType} */ (schema.nodes[name]);
const mark = (/** @type {string} */ name) => /** @type {MarkType} */ (schema.marks[name]);

/** @type {Plugin<DecorationSet>} */
const highlights = new Plugin({
  state: {
    init: () => DecorationSet.empty,
    apply: (tr, set) => tr.getMeta(highlights) ?? set.map(tr.mapping, tr.doc),
  },
  props: { decorations: (state) => highlights.getState(state) },
});

/**
 * Replaces the highlights.
 * @param {EditorView} view
 * @param {{from: number, to: number, kind: string}[]} ranges
 */
export function highlight(view, ranges) {
  const { doc, tr } = view.state;
  const decorations = ranges.map(({ from, to, kind }) => {
    const whole = doc.nodeAt(from);
    const isBlock = whole?.isBlock && whole.nodeSize === to - from;
    return (isBlock ? Decoration.node : Decoration.inline)(from, to, { class: kind });
  });
  view.dispatch(tr.setMeta(highlights, DecorationSet.create(doc, decorations)));
}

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

/** @param {NodeType} type */
function wrapping(type) {
  /** @param {EditorState} state */
  const inside = ({ selection: { $from } }) => Array.from({ length: $from.depth }, (_, depth) => $from.node(depth).type).includes(type);
  return type === node("blockquote") ? toggle(inside, wrapIn(type), lift) : toggle(inside, wrapInList(type), liftListItem(node("list_item")));
}

/** @type {[label: string, title: string, action: Action][][]} */
const toolbar = [
  [["B", "Bold", marking(mark("strong"))], ["I", "Italic", marking(mark("em"))], ["Code", "Code", marking(mark("code"))]],
  [["H1", "Heading 1", heading(1)], ["H2", "Heading 2", heading(2)]],
  [
    ["• List", "Bulleted list", wrapping(node("bullet_list"))],
    ["1. List", "Numbered list", wrapping(node("ordered_list"))],
    ["Quote", "Quote", wrapping(node("blockquote"))],
  ],
  [["Undo", "Undo", { command: undo }], ["Redo", "Redo", { command: redo }]],
];

/**
 * @param {() => void} onEdit Called after each change of the document.
 */
export function createEditor(onEdit) {
  /** @type {(() => void)[]} */
  const updates = [];
  const view = new EditorView(byId("paper"), {
    attributes: { role: "textbox", "aria-multiline": "true", "aria-label": "Document", spellcheck: "false" },
    state: EditorState.create({
      doc: DOMParser.fromSchema(schema).parse(byId("article", HTMLTemplateElement).content),
      plugins: [
        history(),
        keymap({
          "Mod-z": undo,
          "Mod-Shift-z": redo,
          "Mod-y": redo,
          "Mod-b": toggleMark(mark("strong")),
          "Mod-i": toggleMark(mark("em")),
          Enter: splitListItem(node("list_item")),
          "Mod-[": liftListItem(node("list_item")),
          "Mod-]": sinkListItem(node("list_item")),
        }),
        keymap(baseKeymap),
        highlights,
      ],
    }),
    dispatchTransaction(tr) {
      view.updateState(view.state.apply(tr));
      updates.forEach((update) => update());
      if (tr.docChanged) onEdit();
    },
  });

  /** @param {(typeof toolbar)[number][number]} item */
  function control([label, title, { command, active }]) {
    const element = button(label, () => (command(view.state, view.dispatch), view.focus()));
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
