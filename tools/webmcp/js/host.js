// What differs between a browser and Node.

const global = /** @type {any} */ (globalThis);

/**
 * Asks for one of Node's modules in a way that bundlers leave alone.
 * @param {string} name
 */
const builtin = (name) => global.process.getBuiltinModule(name);

/**
 * Resolves a URL against the page, or in Node against the current folder.
 * @param {string | URL} url
 */
export function resolveURL(url) {
  return new URL(url, global.location?.href ?? builtin("node:url").pathToFileURL("./"));
}

/**
 * @param {URL} url
 * @returns {Promise<BufferSource>}
 */
export async function read(url) {
  if (url.protocol === "file:" && global.process?.getBuiltinModule) return builtin("node:fs/promises").readFile(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`stet: ${url} answered ${response.status}`);
  return response.arrayBuffer();
}

/**
 * Tells of an exception in the host's own code, which must not fail the call.
 * @param {unknown} error
 */
export function report(error) {
  if (global.reportError) global.reportError(error);
  else global.process.emitWarning(error instanceof Error ? error : String(error));
}
