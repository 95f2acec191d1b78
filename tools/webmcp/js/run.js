// Makes the agent's consecutive writes one event in a view's undo history, with
// nothing else in it. The history is prosemirror-history's or Yjs's; left alone,
// both would group edits by the time between them.

import { closeHistory } from "prosemirror-history";

/** @import { EditorState, Transaction } from "prosemirror-state" */

/**
 * What is used of a Y.UndoManager. It adds a change to its latest event if little
 * time has passed since `lastChange`.
 * @typedef {{lastChange: number, undoStack: object[], stopCapturing: () => void}} UndoManager
 */

export class Run {
  /** @type {number | null} The engine's undo event, while its writes are the last thing in the history. */
  #event = null;
  /** @type {object | undefined} The event of Yjs that has them. Its manager may serve more than this view. */
  #yEvent;

  /**
   * Prepares for a write that is about to be dispatched.
   * @param {Transaction} tr
   * @param {EditorState} state
   * @param {number} event The engine's, which is the same for all the writes of a run.
   */
  beforeWrite(tr, state, event) {
    // prosemirror-history joins the transactions of one composition, wherever they are
    // and however slow. The time keeps out typing that does not come through dispatch.
    tr.setMeta("composition", -2 - event).setTime(1);
    const continues = event === this.#event;
    if (!continues) closeHistory(tr);

    const manager = undoManagerOf(state);
    if (manager && continues && manager.undoStack.at(-1) === this.#yEvent) manager.lastChange = Infinity;
    else manager?.stopCapturing();
  }

  /**
   * Adds to the run what is dispatched in answer to a write.
   * @param {Transaction} tr
   * @param {Transaction} write
   */
  beforeAnswer(tr, write) {
    tr.setMeta("composition", write.getMeta("composition"));
  }

  /**
   * Keeps anyone else's edit out of the run.
   * @param {Transaction} tr
   * @param {EditorState} state
   */
  beforeOther(tr, state) {
    if (this.#event === null) return;
    closeHistory(tr);
    undoManagerOf(state)?.stopCapturing();
  }

  /**
   * @param {EditorState} state
   * @param {number | null} event Null if the view did not take the write.
   */
  afterWrite(state, event) {
    const manager = undoManagerOf(state);
    manager?.stopCapturing();
    if (event === null) return;
    this.#event = event;
    this.#yEvent = manager?.undoStack.at(-1);
  }

  /** Notes that someone else has edited. */
  end() {
    this.#event = null;
  }
}

/**
 * @param {EditorState} state
 * @returns {UndoManager | undefined} That of yUndoPlugin, if state has one.
 */
function undoManagerOf(state) {
  return state.plugins.map((plugin) => plugin.getState(state)?.undoManager).find((manager) => manager?.stopCapturing);
}
