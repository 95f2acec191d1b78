// Connects a ProseMirror view to the engine.
//
// The view is the authority. What changes there is reported to the engine: as
// steps if it came through view.dispatch, and otherwise as the blocks that differ.
// What the engine wants to change is dispatched to the view first, and happens only
// if the view takes it. Nothing is added to the view's state, so the host may own,
// replace and reconfigure that as it likes.

import { closeHistory } from "prosemirror-history";
import { NodeSelection, Plugin, TextSelection } from "prosemirror-state";
import { Mapping, Step } from "prosemirror-transform";
import { Editor } from "./editor.js";
import { elementsOf, specOf } from "./schema.js";
import { installed } from "./stet.js";

/** @import { Node } from "prosemirror-model" */
/** @import { EditorState, Transaction } from "prosemirror-state" */
/** @import { EditorView } from "prosemirror-view" */
/** @import { Session } from "./session.js" */
/** @import { EditorOptions, Stet } from "./stet.js" */

/**
 * @typedef {object} AttachOptions
 * @property {Stet} [stet] The tools to join; by default, the page's installation.
 * @property {string | object} [schema] A built-in schema's name or a JSON spec, in place of the one read from the view.
 */

/**
 * @typedef {object} Write
 * @property {boolean} agent An agent wrote it.
 * @property {string} via The tool's name, or what else the engine made it for.
 */

/** How many milliseconds a host's dispatchTransaction may take to apply a write. */
const patience = 1000;

const notTaken = "The editor did not accept this change. Do not repeat the call as it is.";

/** @type {WeakMap<EditorView, {session: Session, editor: Promise<Editor | null>}>} */
const attached = new WeakMap();

/**
 * Says who made a transaction, if it is one that stet dispatched.
 * @param {Transaction} tr
 * @returns {Write | undefined}
 */
export function writeOf(tr) {
  return tr.getMeta("stet");
}

/**
 * Lets the agent read and edit what view shows, until the editor is closed, the
 * view is destroyed or the tools are torn down. Attaching it again changes nothing.
 * @param {EditorView} view
 * @param {EditorOptions & AttachOptions} [options]
 * @returns {Promise<Editor | null>} Null if no tools are installed, as without WebMCP.
 */
export async function attach(view, { stet, ...options } = {}) {
  const session = (stet ?? (await installed()))?.session;
  if (!session) return null;
  let known = attached.get(view);
  if (known?.session !== session) {
    if (known && !known.session.signal.aborted) throw new Error("stet: the view is attached to other tools");
    const editor = connect(session, view, options);
    attached.set(view, (known = { session, editor }));
    editor.catch(() => attached.delete(view));
  }
  return known.editor;
}

/**
 * @param {Session} session
 * @param {EditorView} view
 * @param {EditorOptions & AttachOptions} options
 */
async function connect(session, view, options) {
  const { state } = view;
  const schema = options.schema ? {} : { schema: specOf(state.schema), elements: elementsOf(state.schema) };
  const params = { ...options, ...schema, view: true, readOnly: true, doc: state.doc.toJSON() };
  const editor = new Attached(session, await session.request("open", params), view, state);
  if (view.isDestroyed || session.signal.aborted) return editor.close().then(() => null);
  try {
    editor.start();
    await session.viewsChanged();
  } catch (error) {
    await editor.close();
    throw error;
  }
  return editor;
}

class Attached extends Editor {
  /** @type {Promise<unknown> | null} */
  busy = null;

  #session;
  #view;
  #live = false;
  #undo = () => {};
  /** The view as the engine knows it. */
  #known;
  /** @type {WeakMap<Node, Transaction>} The latest transaction that was dispatched on each document. */
  #next = new WeakMap();
  /** @type {WeakSet<Transaction>} Those that plugins dispatched in answer to an agent's write. */
  #answers = new WeakSet();
  /** @type {Transaction | null} The write that is being dispatched. */
  #writing = null;
  /** @type {number | null} The engine's undo event, while its writes are the last thing in the view's history. */
  #event = null;
  #afterAgent = false;
  #onUpdate = () => {};
  #onDecided = () => {};

  /**
   * @param {Session} session
   * @param {string} id
   * @param {EditorView} view
   * @param {EditorState} state
   */
  constructor(session, id, view, state) {
    super(session, id);
    this.#session = session;
    this.#view = view;
    this.#known = { doc: state.doc, plugins: state.plugins, status: "" };
  }

  start() {
    const view = this.#view;
    const dispatch = view.dispatch;
    /** @param {Transaction} tr */
    const watched = (tr) => {
      if (this.#live && tr.docChanged) this.#note(tr);
      dispatch.call(view, tr);
    };
    const update = () => {
      this.#onUpdate();
      this.flush();
    };
    // A plugin's view is also destroyed when the state gets other plugins.
    const plugin = new Plugin({ view: () => (update(), { update, destroy: () => queueMicrotask(update) }) });
    this.#undo = () => {
      if (view.dispatch === watched) view.dispatch = dispatch;
      if (!view.isDestroyed) view.setProps({ plugins: view.props.plugins?.filter((p) => p !== plugin) ?? [] });
    };
    this.#live = true;
    this.#session.views.set(this.id, this);
    view.dispatch = watched;
    view.setProps({ plugins: [...(view.props.plugins ?? []), plugin] });
  }

  /** @override */
  async close() {
    if (this.#live) {
      this.#live = false;
      this.#session.views.delete(this.id);
      attached.delete(this.#view);
      this.#onDecided(); // the engine can no longer say so
      queueMicrotask(this.#undo); // the view may be in the middle of an update
    }
    await Promise.all([super.close(), this.#session.viewsChanged()]);
  }

  /**
   * Records a transaction, and keeps the person's out of the agent's undo event.
   * @param {Transaction} tr
   */
  #note(tr) {
    if (this.#writing && tr !== this.#writing) {
      this.#answers.add(tr.setMeta("composition", this.#writing.getMeta("composition")));
    } else if (!this.#writing && this.#event !== null) {
      closeHistory(tr);
    }
    this.#next.set(tr.before, tr);
  }

  flush() {
    const view = this.#view;
    if (!this.#live || this.busy) return;
    const { doc, plugins, selection, schema } = view.state;
    if (view.isDestroyed) return void this.close();
    const status = { anchor: selection.anchor, head: selection.head, editable: view.editable };
    const known = this.#known;
    const changes = this.#changes(plugins !== known.plugins || schema !== known.doc.type.schema);
    this.#known = { doc, plugins, status: JSON.stringify(status) };
    if (changes.length === 0 && this.#known.status === known.status) return;
    // If the engine cannot hold the document, it refuses the agent until it can.
    this.#session.send("follow", { id: this.id, changes, size: doc.content.size, ...status }).catch(() => {});
  }

  /**
   * Returns what leads from the document that the engine knows to the view's.
   * @param {boolean} newState The view's state was made anew, not derived from the last.
   */
  #changes(newState) {
    const { doc } = this.#view.state;
    const changes = [];
    let at = this.#known.doc;
    let agent = this.#afterAgent;
    this.#afterAgent = false;
    for (let tr; at !== doc && (tr = this.#next.get(at)); at = tr.doc) {
      this.#next.delete(at);
      agent = this.#answers.has(tr);
      if (!agent) this.#event = null;
      changes.push({ steps: tr.steps.map((step) => step.toJSON()), agent });
    }
    if (at !== doc && !at.eq(doc)) {
      changes.push(newState ? { doc: doc.toJSON(), unrelated: true } : { ...difference(at, doc), agent });
    }
    return changes;
  }

  /**
   * @param {string} method
   * @param {any} params
   */
  answer(method, params) {
    switch (method) {
      case "doc":
        return this.#known.doc.toJSON();
      case "reveal":
        return this.#reveal(params);
      case "offer":
        this.busy = new Promise((resolve) => (this.#onDecided = () => resolve(null))).then(() => {
          this.busy = null;
          this.flush();
        });
        return this.#offer(params);
      case "decided":
        return this.#onDecided();
      default:
        throw new Error(`stet: there is no message ${method}`);
    }
  }

  /**
   * Dispatches a change of the engine's, and returns why the view did not take it, or "".
   * @param {Write & {steps: object[], event: number}} change
   * @returns {string | Promise<string>}
   */
  #offer({ steps, agent, via, event }) {
    const view = this.#view;
    const { state } = view;
    if (view.isDestroyed || !view.editable) return notTaken;
    if (state.doc !== this.#known.doc) return "The person changed the document during the call. Call again.";
    const tr = state.tr;
    try {
      for (const step of steps) tr.step(Step.fromJSON(state.schema, step));
    } catch {
      return notTaken;
    }
    const { $head } = state.selection;
    if (view.composing && tr.doc.resolve(tr.mapping.map($head.pos)).parent !== $head.parent) {
      return "The person is composing text in that block. Call again in a moment.";
    }
    keepCaret(tr, state);
    // The history joins the transactions of one composition, wherever they are and
    // however slow. The time keeps out typing that does not come through dispatch.
    tr.setMeta("stet", { agent, via }).setMeta("composition", -2 - event).setTime(1);
    if (event !== this.#event) closeHistory(tr);

    this.#writing = tr;
    try {
      view.dispatch(tr);
    } catch (error) {
      reportError(error);
    } finally {
      this.#writing = null;
    }
    const decide = () => this.#decide(tr, state, event);
    if (view.state.doc !== state.doc || !view.props.dispatchTransaction) return decide();
    return new Promise((resolve) => {
      const end = () => {
        clearTimeout(timer);
        this.#onUpdate = () => {};
        resolve(decide());
      };
      const timer = setTimeout(end, patience);
      this.#onUpdate = () => void ((view.state.doc !== state.doc || view.isDestroyed) && end());
    });
  }

  /**
   * @param {Transaction} tr A write that was dispatched on before.
   * @param {EditorState} before
   * @param {number} event
   */
  #decide(tr, before, event) {
    const { doc, plugins } = this.#view.state;
    const latest = this.#next.get(before.doc) === tr;
    if (latest) this.#next.delete(before.doc);
    // Plugins may have added to it, or taken it all back.
    if (doc === tr.doc || (latest && plugins === before.plugins && !doc.eq(before.doc))) {
      this.#known = { ...this.#known, doc: tr.doc, status: "" };
      this.#event = event;
      this.#afterAgent = writeOf(tr)?.agent === true;
      return "";
    }
    // A host that has only put it off must not apply what the agent is told was refused.
    Object.assign(tr, { steps: [], docs: [], doc: before.doc, mapping: new Mapping() }).setSelection(before.selection);
    return notTaken;
  }

  /**
   * Scrolls to a range, and says whether it was selected. The focus stays where it is.
   * @param {{from: number, to: number, select: boolean}} target
   */
  #reveal({ from, to, select }) {
    const view = this.#view;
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
}

/** @param {Element} element */
function parentOf({ assignedSlot, parentElement, parentNode }) {
  return assignedSlot ?? parentElement ?? (parentNode instanceof ShadowRoot ? parentNode.host : null);
}

/**
 * Keeps the person's selection on their own text: what is inserted at its edge
 * stays outside, and a caret stays after what they last typed.
 * @param {Transaction} tr
 * @param {EditorState} before
 */
function keepCaret(tr, { selection, storedMarks }) {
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
 * Describes b by how many blocks it shares with the start and the end of a, and the rest.
 * @param {Node} a
 * @param {Node} b
 */
function difference(a, b) {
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
