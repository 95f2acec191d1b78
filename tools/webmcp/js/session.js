// A session of the engine, and the order in which things reach it.

import { connect } from "./engine.js";
import { report } from "./host.js";

/** @import { Channel } from "./engine.js" */
/** @import { Tool } from "./model-context.js" */
/** @import { Options } from "./stet.js" */

/**
 * What a session needs of an attached view.
 * @typedef {object} Mirror
 * @property {() => void} flush Sends the engine what it has missed.
 * @property {Promise<unknown> | null} busy Set while the view decides on a write.
 * @property {(method: string, params: any) => unknown} answer
 * @property {() => Promise<void>} close
 */

export class Session {
  /** @type {Channel} */
  send = () => Promise.reject(new Error("stet: the engine has not started"));
  /** @type {{plain: Tool[], visual: Tool[]}} */
  catalog = { plain: [], visual: [] };
  /** @type {Map<string, Mirror>} */
  views = new Map();
  /** Called when a view has come or gone, or the catalog has changed. */
  toolsChanged = async () => {};
  /** Aborts when the session ends. */
  signal;

  #end = new AbortController();
  #allow;
  #approve;
  #onCall;
  /** @type {Map<number, AbortController>} */
  #asks = new Map();
  #calls = 0;
  /** @type {Set<number>} The running calls that the owner has denied. */
  #denied = new Set();

  /** @param {Options} options */
  constructor({ allow, approve, onCall, signal }) {
    this.#allow = allow;
    this.#approve = approve;
    this.#onCall = onCall;
    this.signal = AbortSignal.any(signal ? [signal, this.#end.signal] : [this.#end.signal]);
  }

  /** @param {Options} options */
  async start({ wasm, prefix, maxChars, comments, proposals, runs, author }) {
    this.send = await connect(wasm, (method, params) => this.#answer(method, params));
    const stop = () => {
      for (const view of this.views.values()) view.close();
      this.send("close").catch(() => {});
    };
    if (this.signal.aborted) return stop();
    this.signal.addEventListener("abort", stop);
    this.catalog = await this.send("start", { prefix, maxChars, comments, proposals, runs, author, approvals: this.#approve !== undefined });
  }

  close() {
    this.#end.abort();
  }

  /**
   * Runs f at a moment when the engine has the document of every view.
   * @template T
   * @param {() => T} f
   * @returns {Promise<Awaited<T>>}
   */
  async inStep(f) {
    for (let busy; (busy = [...this.views.values()].find((view) => view.busy)?.busy); ) await busy;
    for (const view of this.views.values()) view.flush();
    return await f();
  }

  /**
   * @param {string} method
   * @param {object} [params]
   */
  request(method, params) {
    return this.inStep(() => this.send(method, params));
  }

  /**
   * Runs a tool, and returns its envelope as JSON. It never throws, since a
   * browser would hide the reason from the agent.
   * @param {string} tool
   * @param {unknown} input
   * @param {AbortSignal} [signal]
   * @returns {Promise<string>}
   */
  async call(tool, input, signal) {
    const call = ++this.#calls;
    const text = await this.#run(call, tool, input, signal);
    const denied = this.#denied.delete(call);
    try {
      const result = JSON.parse(text);
      const refused = result.error === "refused";
      const cancelled = refused && signal?.aborted === true;
      this.#onCall?.call(undefined, { tool, input, result, cancelled, denied: refused && denied && !cancelled });
    } catch (error) {
      report(error);
    }
    return text;
  }

  /**
   * @param {number} call
   * @param {string} tool
   * @param {unknown} input
   * @param {AbortSignal} [signal]
   * @returns {Promise<string>}
   */
  async #run(call, tool, input, signal) {
    const cancel = () => this.send("cancel", { call }).catch(() => {});
    signal?.addEventListener("abort", cancel);
    try {
      const args = JSON.stringify(input);
      return await this.inStep(() => {
        signal?.throwIfAborted();
        return this.send("call", { call, tool, args });
      });
    } catch (error) {
      const message = signal?.aborted
        ? "The call did not run: it was canceled. Nothing was changed, and the same call may work later."
        : `The call did not run: ${error}. Do not repeat it as it is.`;
      return JSON.stringify({ ok: false, error: "refused", message });
    } finally {
      signal?.removeEventListener("abort", cancel);
    }
  }

  /**
   * @param {string} method
   * @param {any} params
   */
  #answer(method, params) {
    switch (method) {
      case "allow":
        return this.#allows(params);
      case "approve":
        return this.#ask(params);
      case "askEnded":
        return this.#asks.get(params.id)?.abort();
      case "pause":
        return new Promise((resolve) => setTimeout(resolve, params.ms)).then(() => this.inStep(() => null));
      case "offer":
        return this.views.get(params.id)?.answer(method, params) ?? "The editor was closed. List the editors again.";
      default:
        return this.views.get(params.id)?.answer(method, params) ?? null;
    }
  }

  /** @param {import("./stet.js").Ask & {id: number, call: number}} ask */
  async #ask({ id, call, ...ask }) {
    const end = new AbortController();
    const ended = new Promise((resolve) => end.signal.addEventListener("abort", resolve));
    this.#asks.set(id, end);
    try {
      const answer = await Promise.race([this.#approve?.call(undefined, ask, { signal: end.signal }), ended]);
      if (answer !== "once" && answer !== "always" && !end.signal.aborted) this.#denied.add(call);
      return await this.inStep(() => (typeof answer === "string" ? answer : "deny"));
    } catch {
      return "deny";
    } finally {
      this.#asks.delete(id);
    }
  }

  /** @param {import("./stet.js").Request} request */
  #allows(request) {
    const allow = this.#allow;
    try {
      return allow === undefined || allow(request) === true;
    } catch {
      return false;
    }
  }
}
