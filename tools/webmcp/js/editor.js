// The page's side of an editor.

/** @import { Session } from "./session.js" */

/**
 * One changed place. Its pieces are the same when their words are unchanged, and
 * add up to its old and new markup. All its strings are untrusted text.
 * @typedef {{where: string, old: string, new: string, pieces: {old: string, new: string}[]}} Hunk
 */

/**
 * @typedef {object} Thread
 * @property {number} id
 * @property {boolean} resolved
 * @property {{author: string, body: string, time: string}[]} comments
 * @property {string} text What it is on, or last was.
 * @property {{from: number, to: number} | null} range Null if its text is gone.
 */

/**
 * @typedef {object} Proposal
 * @property {number} id
 * @property {string} author
 * @property {string} summary
 * @property {boolean} draft Its author has not submitted it.
 * @property {{number: number, diff: Hunk[], conflict: string}[]} changes One with a conflict cannot be accepted.
 */

/** A document that the agent can reach. Threads, proposals and runs need those options. */
export class Editor {
  #session;
  #closed = false;

  /**
   * @param {Session} session
   * @param {string} id
   */
  constructor(session, id) {
    this.#session = session;
    /**
     * What the agent calls it.
     * @readonly
     */
    this.id = id;
  }

  /**
   * @protected
   * @param {string} method
   * @param {object} [params]
   */
  async request(method, params) {
    if (this.#closed) throw new Error(`stet: the editor ${this.id} is closed`);
    return this.#session.request(method, { ...params, id: this.id });
  }

  /** @returns {Promise<string>} The document as HTML. */
  html() {
    return this.request("html");
  }

  /** @returns {Promise<object>} The document as ProseMirror JSON. */
  doc() {
    return this.request("doc");
  }

  /**
   * @param {string} handle
   * @returns {Promise<{from: number, to: number} | null>} Where it is now, or null if it is stale.
   */
  range(handle) {
    return this.request("range", { handle });
  }

  /** @returns {Promise<Thread[]>} The open ones first. */
  threads() {
    return this.request("threads");
  }

  /**
   * Starts a thread on a range, or on text that occurs once.
   * @param {{from: number, to: number} | string} target
   * @param {string} author
   * @param {string} body
   * @returns {Promise<Thread>}
   */
  comment(target, author, body) {
    const place = typeof target === "string" ? { text: target } : { from: target.from, to: target.to };
    return this.request("comment", { ...place, author, body });
  }

  /**
   * @param {number} thread
   * @param {string} author
   * @param {string} body
   * @returns {Promise<Thread>}
   */
  reply(thread, author, body) {
    return this.request("reply", { thread, author, body });
  }

  /**
   * @param {number} thread
   * @returns {Promise<Thread>}
   */
  resolve(thread) {
    return this.request("resolve", { thread });
  }

  /**
   * @param {number} thread
   * @returns {Promise<Thread>}
   */
  reopen(thread) {
    return this.request("reopen", { thread });
  }

  /** @returns {Promise<Proposal[]>} What waits for the owner, the oldest first. */
  proposals() {
    return this.request("proposals");
  }

  /**
   * Applies changes of a proposal, all or none, as they were last listed.
   * @param {number} proposal
   * @param {number[]} [changes] Their numbers; by default, all.
   * @returns {Promise<void>}
   */
  accept(proposal, changes) {
    return this.request("accept", { proposal, changes });
  }

  /**
   * @param {number} proposal
   * @param {number[]} [changes] Their numbers; by default, all.
   * @returns {Promise<void>}
   */
  reject(proposal, changes) {
    return this.request("reject", { proposal, changes });
  }

  /** @returns {Promise<{id: number, via: string[], time: string, writes: number, reverted: boolean}[]>} The agent's runs, the latest first. */
  runs() {
    return this.request("runs");
  }

  /**
   * Takes back a run and keeps later edits, or rejects if they are to the same text.
   * @param {number} run
   * @returns {Promise<void>}
   */
  revert(run) {
    return this.request("revert", { run });
  }

  /** Takes the editor from the agent. */
  async close() {
    if (this.#closed) return;
    this.#closed = true;
    if (!this.#session.signal.aborted) await this.#session.request("remove", { id: this.id });
  }
}

/**
 * An editor with no view. The page says what the person does; a method rejects
 * if the editor declines.
 */
export class Headless extends Editor {
  /** @returns {Promise<string>} A file's text with the edits in it, or else the HTML. */
  source() {
    return this.request("source");
  }

  /**
   * Types text over a range.
   * @param {number} from
   * @param {number} to
   * @param {string} text
   * @returns {Promise<void>}
   */
  edit(from, to, text) {
    return this.request("edit", { from, to, text });
  }

  /**
   * Applies step JSON, which is trusted: it bypasses the sanitizer.
   * @param {object[]} steps
   * @returns {Promise<void>}
   */
  apply(steps) {
    return this.request("apply", { steps });
  }

  /** @returns {Promise<void>} */
  undo() {
    return this.request("undo");
  }

  /** @returns {Promise<void>} */
  redo() {
    return this.request("redo");
  }

  /**
   * @param {number} anchor
   * @param {number} head
   * @returns {Promise<void>}
   */
  select(anchor, head) {
    return this.request("select", { from: anchor, to: head });
  }

  /**
   * Takes in a file's new text as the person's edit.
   * @param {string} text
   * @returns {Promise<void>}
   */
  merge(text) {
    return this.request("merge", { text });
  }

  /**
   * @param {boolean} on
   * @returns {Promise<void>}
   */
  setReadOnly(on) {
    return this.request("setReadOnly", { on });
  }

  /**
   * Opens source view, in which the agent can only read the source.
   * @returns {Promise<void>}
   */
  openSource() {
    return this.request("openSource");
  }

  /**
   * @param {string} text
   * @returns {Promise<void>}
   */
  setSource(text) {
    return this.request("setSource", { text });
  }

  /** @returns {Promise<void>} */
  closeSource() {
    return this.request("closeSource");
  }
}
