// Tells the engine what has changed in a view, as exactly as that can be known.
//
// A handle follows steps, so it survives any step that leaves its text alone. Most
// transactions are passed on as they are. Those that bring in a collaborator's edit
// touch more than they change, and would make handles stale for nothing:
//
//   - Yjs replaces whole blocks, or the whole document, for one keystroke. Its steps
//     are dropped, and the documents before and after are compared.
//   - prosemirror-collab takes back the unconfirmed local steps, applies the remote
//     ones, and makes the local ones again. Only the remote steps are passed on.

import { Mapping, ReplaceStep, Transform } from "prosemirror-transform";

/** @import { Node } from "prosemirror-model" */
/** @import { EditorState, Transaction } from "prosemirror-state" */
/** @import { Step } from "prosemirror-transform" */

/**
 * Steps, or else their result: a document less its first `head` and last `tail` blocks.
 * @typedef {{steps: object[]} | {doc: object, head?: number, tail?: number}} Change
 */

/**
 * Reports whether tr shows a change to the Y.Doc, or rebases over others' steps.
 * @param {Transaction} tr
 * @param {EditorState} state
 */
export function isRemote(tr, state) {
  return tr.getMeta("rebased") !== undefined || isFromYjs(tr, state);
}

/**
 * Goes by what the sync plugin sets, so that it knows y-prosemirror and Tiptap's
 * fork of it, and imports neither.
 * @param {Transaction} tr
 * @param {EditorState} state
 */
function isFromYjs(tr, state) {
  return state.plugins.some((plugin) => tr.getMeta(plugin)?.isChangeOrigin === true);
}

/**
 * Returns the changes that lead from tr.before to tr.doc.
 * @param {Transaction} tr
 * @param {EditorState} state
 * @returns {Change[]}
 */
export function changesOf(tr, state) {
  if (isFromYjs(tr, state)) return changesBetween(tr.before, tr.doc);
  const unconfirmed = tr.getMeta("rebased");
  if (!unconfirmed) return [asChange(tr.steps)];
  const remote = remoteSteps(tr, unconfirmed);
  // Where both sides edited one place, the order in which they apply matters.
  return [asChange(remote.steps), ...changesBetween(remote.doc, tr.doc)];
}

/**
 * Returns the remote steps of a rebase, mapped so that they apply to tr.before.
 *
 * With local steps L1 L2 and remote steps R1 R2, tr holds L2⁻¹ L1⁻¹ R1 R2 L1′ L2′,
 * in which each L′ mirrors its L⁻¹. R2 is mapped back through R1⁻¹ L1 L2 to
 * tr.before, and from there through R1′, the mapped R1.
 * @param {Transaction} tr
 * @param {number} unconfirmed How many local steps it takes back.
 */
function remoteSteps(tr, unconfirmed) {
  let end = unconfirmed;
  while (end < tr.steps.length && tr.mapping.getMirror(end) === undefined) end++;
  const mapping = new Mapping(tr.mapping.maps.slice(0, end)).invert();
  const result = new Transform(tr.before);
  let inverse = end - unconfirmed; // where mapping has the inverse of a step
  for (const step of tr.steps.slice(unconfirmed, end)) {
    inverse--;
    const mapped = step.map(mapping.slice(inverse + 1));
    if (mapped && !result.maybeStep(mapped).failed) mapping.appendMap(mapped.getMap(), inverse);
  }
  return result;
}

/**
 * Returns the changes that lead from a to b when no steps tell.
 * @param {Node} a
 * @param {Node} b
 * @returns {Change[]}
 */
export function changesBetween(a, b) {
  if (a.eq(b)) return [];
  const step = insertionOrDeletion(a, b) ?? replacement(a, b);
  return [step ? asChange([step]) : changedBlocks(a, b)];
}

/**
 * Returns the step from a to b if that only inserts or only deletes, in one place, as
 * most keystrokes do. The engine's own comparison is coarser: it goes by words.
 *
 * Nothing tells which "l" is new when "helo" becomes "hello", so the step replaces
 * every candidate: "l" with "ll". If they are in several blocks, there is no step.
 * @param {Node} a
 * @param {Node} b
 */
function insertionOrDeletion(a, b) {
  const start = a.content.findDiffStart(b.content);
  const end = a.content.findDiffEnd(b.content);
  if (start === null || end === null) return null;
  const from = Math.min(end.a, end.b);
  const doubt = start - from;
  if (doubt < 0) return null;
  const [toA, toB] = [end.a + doubt, end.b + doubt];
  if (doubt > 0 && !(inOneTextblock(a, from, toA) && inOneTextblock(b, from, toB))) return null;
  const step = new ReplaceStep(from, toA, b.slice(from, toB));
  return step.apply(a).doc?.eq(b) ? step : null;
}

/**
 * Returns the step from a to b if that only puts other words in one stretch of a
 * textblock, as typing over a selection does. A word that is in the stretch before and
 * after may stand between two edits, so then there is no step.
 * @param {Node} a
 * @param {Node} b
 */
function replacement(a, b) {
  const from = a.content.findDiffStart(b.content);
  const end = a.content.findDiffEnd(b.content);
  if (from === null || end === null || from >= Math.min(end.a, end.b)) return null;
  if (!inOneTextblock(a, from, end.a) || !inOneTextblock(b, from, end.b)) return null;
  const old = new Set(words(a.textBetween(from, end.a, " ", " ")));
  if (words(b.textBetween(from, end.b, " ", " ")).some((word) => old.has(word))) return null;
  const step = new ReplaceStep(from, end.a, b.slice(from, end.b));
  return step.apply(a).doc?.eq(b) ? step : null;
}

/** @param {string} text */
function words(text) {
  const segments = new Intl.Segmenter(undefined, { granularity: "word" }).segment(text);
  return [...segments].filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment);
}

/**
 * @param {Node} doc
 * @param {number} from
 * @param {number} to
 */
function inOneTextblock(doc, from, to) {
  const $from = doc.resolve(from);
  return $from.parent.inlineContent && to <= $from.end();
}

/**
 * Describes b by how many blocks it shares with the start and the end of a, and the rest.
 * @param {Node} a
 * @param {Node} b
 * @returns {Change}
 */
function changedBlocks(a, b) {
  const shared = a.sameMarkup(b) ? Math.min(a.childCount, b.childCount) : 0;
  let head = 0;
  let tail = 0;
  while (head < shared && a.child(head) === b.child(head)) head++;
  while (head + tail < shared && a.child(a.childCount - 1 - tail) === b.child(b.childCount - 1 - tail)) tail++;
  if (head + tail === 0) return { doc: b.toJSON() };
  const content = [];
  for (let i = head; i < b.childCount - tail; i++) content.push(b.child(i).toJSON());
  return { doc: { content }, head, tail };
}

/** @param {readonly Step[]} steps */
function asChange(steps) {
  return { steps: steps.map((step) => step.toJSON()) };
}
