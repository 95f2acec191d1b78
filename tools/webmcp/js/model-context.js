// The one file that knows the browser's WebMCP API.

/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {string} title
 * @property {string} description
 * @property {Record<string, any>} inputSchema
 * @property {{readOnlyHint: boolean, untrustedContentHint: boolean, consequentialHint: boolean}} annotations
 */

/**
 * @typedef {object} ModelContext
 * @property {(tool: object, options: {signal: AbortSignal, exposedTo?: string[]}) => unknown} registerTool
 */

/** @returns {ModelContext | undefined} */
function modelContext() {
  const global = /** @type {any} */ (globalThis);
  return [global.document?.modelContext, global.navigator?.modelContext].find((c) => typeof c?.registerTool === "function");
}

/** Reports whether the browser has WebMCP. */
export function supported() {
  return modelContext() !== undefined;
}

/**
 * Registers tools until signal aborts. If the browser rejects one, none stays.
 * @param {Tool[]} tools
 * @param {(name: string, input: unknown, signal?: AbortSignal) => Promise<string>} execute
 * @param {{signal: AbortSignal, exposedTo?: string[] | undefined}} options
 */
export async function register(tools, execute, { signal, exposedTo }) {
  const failure = new AbortController();
  const options = { signal: AbortSignal.any([signal, failure.signal]), ...(exposedTo && { exposedTo }) };
  try {
    for (const tool of tools) {
      if (signal.aborted) return;
      /** @type {(input: unknown, call?: {signal?: AbortSignal}) => Promise<string>} */
      const run = (input, call) => execute(tool.name, input, call?.signal);
      await modelContext()?.registerTool({ ...tool, execute: run }, options);
    }
  } catch (error) {
    failure.abort();
    if (!signal.aborted) throw error;
  }
}
