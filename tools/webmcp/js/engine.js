// Starts the WebAssembly engine and carries JSON messages to and from it.

import { read, resolveURL } from "./host.js";

/**
 * @typedef {(error: string | null, result?: string) => void} Reply
 * @typedef {(method: string, params: string, reply: Reply) => void} Send
 * @typedef {(host: (method: string, params: string) => string | Promise<string>) => Send} Connect
 * @typedef {{connect: Connect, ended: Set<() => void>}} Instance
 */

/**
 * Answers the engine. It holds the editor that it is changing until the answer comes.
 * @typedef {(method: string, params: any) => unknown} Host
 */

/**
 * Sends a message. The engine starts on it before this returns.
 * @typedef {(method: string, params?: object) => Promise<any>} Channel
 */

/** @type {Map<string, Promise<Instance>>} */
const instances = new Map();

/**
 * Opens a channel to a new session of the engine. Sessions share one instance of
 * the engine, and nothing else.
 * @param {string | URL | undefined} wasm Where it is, if not beside this file.
 * @param {Host} host
 * @returns {Promise<Channel>}
 */
export async function connect(wasm, host) {
  // Bundlers know this form, and take both files along.
  const url = wasm ? resolveURL(wasm) : new URL("./stet.wasm", import.meta.url);
  const glue = wasm ? new URL("wasm_exec.js", url) : new URL("./wasm_exec.js", import.meta.url);
  const forget = () => void instances.delete(url.href);
  let instance = instances.get(url.href);
  if (!instance) {
    instances.set(url.href, (instance = start(url, glue.href)));
    instance.then(({ ended }) => ended.add(forget), forget);
  }
  const { connect, ended } = await instance;
  const send = connect((method, params) => {
    const answer = host(method, JSON.parse(params));
    return answer instanceof Promise ? answer.then(encode) : encode(answer);
  });
  let closed = false;
  return (method, params = {}) =>
    new Promise((resolve, reject) => {
      if (closed) throw new Error("stet: the tools were torn down");
      closed = method === "close";
      const text = encode(params);
      const lost = () => reject(new Error("stet: the engine has stopped"));
      ended.add(lost);
      send(method, text, (error, result = "null") => {
        ended.delete(lost);
        if (error === null) resolve(JSON.parse(result));
        else reject(new Error(`stet: ${error}`));
      });
    });
}

/**
 * Go has no strings with half a surrogate pair. U+FFFD takes its place, and is as long.
 * @param {unknown} value
 */
function encode(value) {
  return JSON.stringify(value ?? null, (_, v) => (typeof v === "string" ? v.toWellFormed() : v));
}

/**
 * @param {URL} url
 * @param {string} glue The script with which Go's toolchain runs it.
 * @returns {Promise<Instance>}
 */
async function start(url, glue) {
  const global = /** @type {any} */ (globalThis);
  const [code] = await Promise.all([read(url), import(/* @vite-ignore */ /* webpackIgnore: true */ glue)]);
  const go = new global.Go();
  const { instance } = await WebAssembly.instantiate(code, go.importObject);

  const name = `stet${Math.random()}`;
  go.argv = ["stet", name];
  /** @type {Instance["ended"]} */
  const ended = new Set();
  return new Promise((resolve, reject) => {
    global[name] = (/** @type {Connect} */ connect) => resolve({ connect, ended });
    const stop = () => {
      reject(new Error("stet: the engine did not start"));
      ended.forEach((f) => f());
    };
    go.run(instance).then(stop, stop);
    delete global[name];
  });
}
