// stet in the browser. This file imports no package; index.js adds attach, which
// needs ProseMirror.

import { Headless } from "./editor.js";
import { register, supported } from "./model-context.js";
import { Session } from "./session.js";

/** @typedef {import("./model-context.js").Tool} Tool */

/**
 * What the permission predicate is asked about.
 * @typedef {object} Request
 * @property {string} tool
 * @property {string} editor The id that the call names, or "".
 * @property {boolean} readOnly The tool changes nothing.
 */

/**
 * A call that waits for the owner. All its strings are untrusted text.
 * @typedef {object} Ask
 * @property {string} tool
 * @property {string} editor
 * @property {import("./editor.js").Hunk[]} diff All that a write would change.
 * @property {string} action What a call that has no diff would do.
 */

/** @typedef {"once" | "always" | "deny"} Answer */

/**
 * @typedef {object} Options
 * @property {(request: Request) => boolean} [allow] Asked before every call. Only `true` allows. Without it, all is allowed.
 * @property {AbortSignal} [signal] Tears everything down.
 * @property {string[]} [exposedTo] Other origins that may see the tools.
 * @property {string} [prefix] Replaces `openleaf_` in the tools' names.
 * @property {number} [maxChars] Caps the content of a result, from 1,500 to 32,000.
 * @property {(ask: Ask, context: {signal: AbortSignal}) => Answer | Promise<Answer>} [approve] Makes each write wait for its answer. The signal aborts if the ask ends first.
 * @property {boolean} [comments] Adds the tools for comment threads.
 * @property {boolean} [proposals] Sends the agent's writes to a draft, which it submits to the owner.
 * @property {boolean} [runs] Logs the agent's runs, so that one can be reverted. The last two options do too.
 * @property {string} [author] The name on the agent's comments and proposals.
 * @property {(call: Call) => void} [onCall] Sees each call once it has its result.
 * @property {string | URL} [wasm] Where stet.wasm is, with wasm_exec.js beside it. By default, beside this module.
 */

/**
 * A call that has its result.
 * @typedef {object} Call
 * @property {string} tool
 * @property {unknown} input
 * @property {Envelope} result
 * @property {boolean} denied It was refused because `approve` answered no.
 * @property {boolean} cancelled It was refused because its caller gave it up.
 */

/**
 * @typedef {object} EditorOptions
 * @property {string} [id] What the agent calls it; `editor-N` if there is none or it is taken.
 * @property {string} [label] A title for people.
 * @property {string} [toolbar] The commands that the agent may use, separated by spaces.
 * @property {string} [toolbar2] More commands, besides `toolbar` or the default ones.
 */

/**
 * A file's name and text, or else a document in a schema: a JSON spec, or the
 * name of a built-in one, by default "page".
 * @typedef {{file: string, source: string, dialect?: string} | {schema?: string | object, html: string} | {schema: string | object, doc: object}} Content
 */

/** @typedef {{ok: true, [key: string]: any} | {ok: false, error: string, message: string, [key: string]: any}} Envelope */

/** A set of tools over some editors. */
export class Stet {
  /** @param {Session} session */
  constructor(session) {
    /** @internal */
    this.session = session;
  }

  /** @returns {Tool[]} The catalog as it is now. */
  get tools() {
    const { catalog, views } = this.session;
    return structuredClone(views.size ? catalog.visual : catalog.plain);
  }

  /**
   * Runs a tool as the agent would, through the permission predicate.
   * @param {string} tool
   * @param {unknown} [input]
   * @param {{signal?: AbortSignal}} [options]
   * @returns {Promise<Envelope>}
   */
  async call(tool, input, { signal } = {}) {
    return JSON.parse(await this.session.call(tool, input, signal));
  }

  /**
   * Adds an editor that has no view.
   * @param {EditorOptions & Content & {readOnly?: boolean}} options
   */
  async open(options) {
    return new Headless(this.session, await this.session.request("open", options));
  }

  /** @returns {Promise<string[]>} The tools to which the owner has answered "always". */
  grants() {
    return this.session.request("grants");
  }

  /**
   * Makes a tool ask again.
   * @param {string} tool
   */
  async revoke(tool) {
    await this.session.request("revoke", { tool });
  }

  /**
   * Sends the agent's later writes to its draft, or to the document. It needs the
   * option `proposals`, with which they start in the draft. Handles, threads, grants
   * and waiting proposals stay.
   * @param {boolean} on
   */
  async setProposing(on) {
    this.session.catalog = await this.session.request("setProposing", { on });
    await this.session.toolsChanged();
  }

  /** Tears everything down, as the signal does. */
  close() {
    this.session.close();
  }
}

/**
 * Starts the engine and tells the browser nothing, for a page that calls the
 * tools itself. It needs no WebMCP.
 * @param {Options} [options]
 * @returns {Promise<Stet>}
 */
export async function load(options = {}) {
  const session = new Session(options);
  await session.start(options);
  session.signal.throwIfAborted();
  return new Stet(session);
}

// A page may hold several copies of this module, and they share one installation.
const slot = Symbol.for("stet.installation");
const page = /** @type {{[slot]?: {signal: AbortSignal, ready: Promise<Stet | null>}}} */ (globalThis);

/**
 * Offers the tools to the browser's agent. While they are installed, another call
 * changes nothing and has the first one's result.
 * @param {Options} [options]
 * @returns {Promise<Stet | null>} Null without WebMCP, or if the signal has aborted.
 */
export async function install(options = {}) {
  if (!supported()) return null;
  if (!page[slot] || page[slot].signal.aborted) {
    const session = new Session(options);
    page[slot] = { signal: session.signal, ready: publish(session, options) };
  }
  return page[slot].ready;
}

/**
 * @returns {Promise<Stet | null>} The result of the page's call of install.
 */
export async function installed() {
  if (!supported()) return null;
  if (!page[slot]) throw new Error("stet: call install first");
  const { signal, ready } = page[slot];
  const stet = await ready;
  return signal.aborted ? null : stet;
}

/**
 * @param {Session} session
 * @param {Options} options
 */
async function publish(session, options) {
  const { signal } = session;
  const exposedTo = options.exposedTo && [...options.exposedTo];
  const execute = session.call.bind(session);
  const offerPlain = registrar(execute, { signal, exposedTo });
  const offerViewTools = registrar(execute, { signal, exposedTo });
  session.toolsChanged = async () => {
    const { plain, visual } = session.catalog;
    const viewTools = visual.filter((tool) => !plain.some(({ name }) => name === tool.name));
    await Promise.all([offerPlain(plain), offerViewTools(session.views.size > 0 ? viewTools : [])]);
  };
  try {
    if (!signal.aborted) await session.start(options);
    await session.toolsChanged();
  } catch (error) {
    if (signal.aborted) return null;
    session.close();
    throw error;
  }
  return signal.aborted ? null : new Stet(session);
}

/**
 * Returns a function that registers a list of tools in place of the last that it
 * was given, unless they are the same.
 * @param {Parameters<typeof register>[1]} execute
 * @param {Parameters<typeof register>[2]} options
 */
function registrar(execute, { signal, exposedTo }) {
  let last = { json: "[]", end: new AbortController(), done: Promise.resolve() };
  return (/** @type {Tool[]} */ tools) => {
    const json = JSON.stringify(tools);
    if (json !== last.json) {
      last.end.abort();
      const end = new AbortController();
      last = { json, end, done: register(tools, execute, { signal: AbortSignal.any([signal, end.signal]), exposedTo }) };
    }
    return last.done;
  };
}
