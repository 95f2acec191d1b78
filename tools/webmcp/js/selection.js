// The person's selection, and what they see.

import { NodeSelection, TextSelection } from "prosemirror-state";

/** @import { EditorState, Transaction } from "prosemirror-state" */
/** @import { EditorView } from "prosemirror-view" */
/** @import { View } from "./view.js" */

/**
 * Brings the state's selection up to date. A key moves the browser's selection at
 * once, but the view hears of that from an event, some time later. A transaction in
 * between would put the selection back.
 * @param {View} view
 */
export function readSelection(view) {
  if ("dom" in view && view.hasFocus()) view.dom.ownerDocument.dispatchEvent(new Event("selectionchange"));
}

/**
 * Keeps the person's selection on their own text: what is inserted at its edge
 * stays outside, and a caret stays after what they last typed.
 * @param {Transaction} tr
 * @param {EditorState} before
 */
export function keepCaret(tr, { selection, storedMarks }) {
  if (selection instanceof TextSelection) {
    /** @param {number} pos */
    const follow = (pos) => tr.doc.resolve(tr.mapping.map(pos, pos === selection.to ? -1 : 1));
    const [$anchor, $head] = [follow(selection.anchor), follow(selection.head)];
    const kept = $anchor.parent.inlineContent && $head.parent.inlineContent && new TextSelection($anchor, $head);
    if (kept && !kept.eq(tr.selection)) tr.setSelection(kept);
  }
  if (storedMarks) tr.setStoredMarks(storedMarks);
}

/**
 * Scrolls to a range, and says whether it was selected. The focus stays where it is.
 * @param {EditorView} view
 * @param {{from: number, to: number, select: boolean}} target
 */
export function reveal(view, { from, to, select }) {
  const { doc } = view.state;
  const node = doc.nodeAt(from);
  const whole = node?.isAtom && node.nodeSize === to - from && NodeSelection.isSelectable(node);
  const selection = whole ? NodeSelection.create(doc, from) : TextSelection.between(doc.resolve(from), doc.resolve(to));
  const selected = select && !view.composing;
  if (selected) view.dispatch(view.state.tr.setSelection(selection));

  const root = view.dom.ownerDocument.scrollingElement;
  for (let box = /** @type {Element | null} */ (view.dom); box; box = parentOf(box)) {
    const frame = box === root ? { top: 0, bottom: box.clientHeight } : box.getBoundingClientRect();
    const { top, bottom } = view.coordsAtPos(selection.from);
    if (top < frame.top || bottom > frame.bottom) box.scrollBy({ top: top - (2 * frame.top + frame.bottom) / 3, behavior: "instant" });
  }
  return selected;
}

/** @param {Element} element */
function parentOf({ assignedSlot, parentElement, parentNode }) {
  return assignedSlot ?? parentElement ?? (parentNode instanceof ShadowRoot ? parentNode.host : null);
}
