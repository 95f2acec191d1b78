// What is tinted in the document: handles and threads, and the latest write.

import { isHistoryTransaction } from "prosemirror-history";
import { Plugin } from "prosemirror-state";
import { AddMarkStep, AttrStep, RemoveMarkStep } from "prosemirror-transform";
import { Decoration, DecorationSet } from "prosemirror-view";
import { writeOf } from "stet-webmcp";
import { h } from "./dom.js";

/** @import { Node } from "prosemirror-model" */
/** @import { Transaction } from "prosemirror-state" */
/** @import { EditorView } from "prosemirror-view" */

/** @typedef {{from: number, to: number}} Range */

/**
 * @param {Node} doc
 * @param {Range} range
 * @param {string} kind
 */
function tint(doc, { from, to }, kind) {
  const whole = doc.nodeAt(from);
  const isBlock = whole?.isBlock && whole.nodeSize === to - from;
  return (isBlock ? Decoration.node : Decoration.inline)(from, to, { class: kind }, { kind });
}

/** @type {Plugin<DecorationSet>} */
const places = new Plugin({
  state: {
    init: () => DecorationSet.empty,
    apply: (tr, set) => tr.getMeta(places) ?? set.map(tr.mapping, tr.doc),
  },
  props: { decorations: (state) => places.getState(state) },
});

/**
 * Replaces the tints of handles and threads. If they have only followed the edits,
 * the view is left alone.
 * @param {EditorView} view
 * @param {(Range & {kind: string})[]} ranges
 */
export function highlight(view, ranges) {
  const { doc } = view.state;
  const wanted = DecorationSet.create(doc, ranges.map((range) => tint(doc, range, range.kind)));
  const spell = (/** @type {DecorationSet | undefined} */ set) => set?.find().map(({ from, to, spec }) => `${from} ${to} ${spec.kind}`).sort().join();
  if (spell(wanted) === spell(places.getState(view.state))) return;
  // A key may have moved the selection since the view last looked, and a redraw would put it back.
  if (view.hasFocus()) document.dispatchEvent(new Event("selectionchange"));
  if (view.state.doc === doc) view.dispatch(view.state.tr.setMeta(places, wanted));
}

/**
 * Returns what a transaction has written or formatted, in its new document. Where
 * it has only deleted, the range is empty.
 * @param {Transaction} tr
 */
function touched(tr) {
  return tr.steps.flatMap((step, i) => {
    /** @type {Range[]} */
    const ranges = [];
    if (step instanceof AddMarkStep || step instanceof RemoveMarkStep) ranges.push(step);
    if (step instanceof AttrStep) ranges.push({ from: step.pos, to: step.pos + (tr.docs[i]?.nodeAt(step.pos)?.nodeSize ?? 0) });
    step.getMap().forEach((_from, _to, from, to) => ranges.push({ from, to }));
    const later = tr.mapping.slice(i + 1);
    return ranges.map(({ from, to }) => ({ from: later.map(from, -1), to: later.map(to, 1) }));
  });
}

/**
 * @param {Node} doc
 * @param {Range} range
 */
function changeAt(doc, { from, to }) {
  if (from === to) return Decoration.widget(from, () => h("span", { className: "removed" }));
  // A new wrapper or block type is a range with no text, which stands for its block.
  const opened = doc.nodeAt(from);
  const end = opened?.isBlock && !doc.textBetween(from, to) ? from + opened.nodeSize : to;
  return tint(doc, { from, to: end }, "changed");
}

let replaceChanges = false;

/** Makes the next write take the place of those that are tinted. Until then, writes add up. */
export function endChanges() {
  replaceChanges = true;
}

/** @type {Plugin<DecorationSet>} */
const changes = new Plugin({
  state: {
    init: () => DecorationSet.empty,
    apply(tr, set) {
      if (isHistoryTransaction(tr)) return DecorationSet.empty;
      if (!writeOf(tr)) return set.map(tr.mapping, tr.doc);
      const kept = replaceChanges ? DecorationSet.empty : set.map(tr.mapping, tr.doc);
      replaceChanges = false;
      return kept.add(tr.doc, touched(tr).map((range) => changeAt(tr.doc, range)));
    },
  },
  props: { decorations: (state) => changes.getState(state) },
});

export const highlights = [places, changes];

/**
 * Scrolls the paper, and not the page, until the first element that matches is in
 * it, and the last too if there is room.
 * @param {EditorView} view
 * @param {string} selector
 */
export function scrollTo(view, selector) {
  const paper = view.dom.parentElement;
  const found = [...view.dom.querySelectorAll(selector)];
  for (const element of [found.at(-1), found[0]]) {
    if (!paper || !element) return;
    const [frame, box, margin] = [paper.getBoundingClientRect(), element.getBoundingClientRect(), 24];
    if (box.top < frame.top + margin) paper.scrollTop -= frame.top + margin - box.top;
    else if (box.bottom > frame.bottom - margin) paper.scrollTop += box.bottom - frame.bottom + margin;
  }
}
