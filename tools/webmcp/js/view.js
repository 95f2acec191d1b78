// Connects a ProseMirror view to the engine.
//
// The view is the authority. What changes there is reported to the engine: as
// steps if it came through view.dispatch, and otherwise as the blocks that differ.
// What the engine wants to change is dispatched to the view first, and happens only
// if the view takes it. No plugin is added, to the state or the view: the host may
// replace and reconfigure those as it likes, and some (Yjs's undo) do not survive that.

import { Mapping, Step } from "prosemirror-transform";
import { changesBetween, changesOf, isRemote } from "./changes.js";
import { Editor } from "./editor.js";
import { report } from "./host.js";
import { Run } from "./run.js";
import { elementsOf, specOf } from "./schema.js";
import { keepCaret, readSelection, reveal } from "./selection.js";
import { installed } from "./stet.js";

/** @import { Node } from "prosemirror-model" */
/** @import { EditorState, Transaction } from "prosemirror-state" */
/** @import { EditorView } from "prosemirror-view" */
/** @import { HeadlessView } from "./headless-view.js" */
/** @import { Session } from "./session.js" */
/** @import { EditorOptions, Stet } from "./stet.js" */

/** @typedef {EditorView | HeadlessView} View */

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

/** @type {WeakMap<View, {session: Session, editor: Promise<Editor | null>}>} */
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
 * @param {View} view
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
 * @param {View} view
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
    await session.toolsChanged();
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
  /** @type {(() => void)[]} Each gives the view one of its methods back. */
  #restores = [];
  /** The view as the engine knows it. */
  #known;
  /** @type {WeakMap<Node, Transaction>} The latest transaction that was dispatched on each document. */
  #next = new WeakMap();
  /** @type {WeakSet<Transaction>} Those that plugins dispatched in answer to an agent's write. */
  #answers = new WeakSet();
  /** @type {Transaction | null} The write that is being dispatched. */
  #writing = null;
  #run = new Run();
  #afterAgent = false;
  #onUpdate = () => {};
  #onDecided = () => {};

  /**
   * @param {Session} session
   * @param {string} id
   * @param {View} view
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
    this.#live = true;
    this.#session.views.set(this.id, this);
    const after = () => {
      this.#onUpdate();
      this.flush();
    };
    this.#restores = [
      watch(view, "dispatch", { before: (tr) => this.#note(tr) }),
      ...["update", "updateState", "destroy"].filter((name) => name in view).map((name) => watch(view, name, { after })),
    ];
    this.flush();
  }

  /** @override */
  async close() {
    if (this.#live) {
      this.#live = false;
      this.#session.views.delete(this.id);
      attached.delete(this.#view);
      this.#onDecided(); // the engine can no longer say so
      for (const restore of this.#restores) restore();
    }
    await Promise.all([super.close(), this.#session.toolsChanged()]);
  }

  /**
   * Records a transaction, and keeps the person's out of the agent's undo event.
   * @param {Transaction} tr
   */
  #note(tr) {
    if (!this.#live || !tr.docChanged) return;
    const { state } = this.#view;
    if (!this.#writing || isRemote(tr, state)) {
      this.#run.beforeOther(tr, state);
    } else if (tr !== this.#writing) {
      this.#run.beforeAnswer(tr, this.#writing);
      this.#answers.add(tr);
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
    const { state } = this.#view;
    const { doc } = state;
    const changes = [];
    let at = this.#known.doc;
    let agent = this.#afterAgent;
    this.#afterAgent = false;
    for (let tr; at !== doc && (tr = this.#next.get(at)); at = tr.doc) {
      this.#next.delete(at);
      agent = this.#answers.has(tr);
      const made = changesOf(tr, state);
      if (!agent && made.length > 0) this.#run.end();
      changes.push(...made.map((change) => ({ ...change, agent })));
    }
    if (newState && !at.eq(doc)) changes.push({ doc: doc.toJSON(), unrelated: true });
    else changes.push(...changesBetween(at, doc).map((change) => ({ ...change, agent })));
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
        return "dom" in this.#view && reveal(this.#view, params);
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
    if (view.isDestroyed || !view.editable) return notTaken;
    readSelection(view);
    const { state } = view;
    if (state.doc !== this.#known.doc) return "The person changed the document during the call. Call again.";
    const tr = state.tr;
    try {
      for (const step of steps) tr.step(Step.fromJSON(state.schema, step));
    } catch {
      return notTaken;
    }
    const { $head } = state.selection;
    const composing = "dom" in view && view.composing;
    if (composing && tr.doc.resolve(tr.mapping.map($head.pos)).parent !== $head.parent) {
      return "The person is composing text in that block. Call again in a moment.";
    }
    keepCaret(tr, state);
    tr.setMeta("stet", { agent, via });
    this.#run.beforeWrite(tr, state, event);

    this.#writing = tr;
    try {
      view.dispatch(tr);
    } catch (error) {
      report(error);
    } finally {
      this.#writing = null;
    }
    const decide = () => this.#decide(tr, state, event);
    const mayComeLater = "dom" in view && view.props.dispatchTransaction;
    if (view.state.doc !== state.doc || !mayComeLater) return decide();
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
    const taken = doc === tr.doc || (latest && plugins === before.plugins && !doc.eq(before.doc));
    this.#run.afterWrite(this.#view.state, taken ? event : null);
    if (taken) {
      this.#known = { ...this.#known, doc: tr.doc, status: "" };
      this.#afterAgent = writeOf(tr)?.agent === true;
      return "";
    }
    // A host that has only put it off must not apply what the agent is told was refused.
    Object.assign(tr, { steps: [], docs: [], doc: before.doc, mapping: new Mapping() }).setSelection(before.selection);
    return notTaken;
  }
}

/**
 * Runs hooks around each call of a method of view, until the result is called.
 * @param {any} view
 * @param {string} name
 * @param {{before?: (argument: any) => void, after?: () => void}} hooks
 */
function watch(view, name, { before, after }) {
  const method = view[name];
  /** @param {unknown[]} args */
  const watched = (...args) => {
    before?.(args[0]);
    const result = method.apply(view, args);
    after?.();
    return result;
  };
  view[name] = watched;
  return () => {
    if (view[name] === watched) view[name] = method; // unless the host has wrapped it in turn
  };
}
