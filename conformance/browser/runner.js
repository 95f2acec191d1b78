// The runner's side of a page under test. It is evaluated there as a script.

/**
 * The part of WebMCP through which an agent calls tools.
 * @typedef {object} ToolCaller
 * @property {() => Promise<{name: string}[]>} getTools
 * @property {(tool: object, args: unknown) => Promise<string>} executeTool
 */

/** @type {any} */ (globalThis).stetRunner = (() => {
  const global = /** @type {any} */ (globalThis);
  /** @type {ToolCaller} */
  const context = global.document.modelContext ?? global.navigator.modelContext;
  const driver = () => global.stetConformance;
  const unsupported = (/** @type {string} */ reason) => new DOMException(reason, "NotSupportedError");
  const native = (/** @type {unknown} */ f) => typeof f === "function" && /\[native code\]/.test(Function.prototype.toString.call(f));

  /** @satisfies {Record<string, (...args: any[]) => Promise<string | void>>} */
  const operations = {
    async connect() {
      if (!isSecureContext) throw new Error("WebMCP needs a secure context: use https or localhost");
      if (!context) throw new Error("this browser has no WebMCP");
      if (!native(context.getTools) || !native(context.executeTool)) throw new Error("the page has replaced the browser's WebMCP");
      for (const end = Date.now() + 10_000; !driver(); await new Promise((wake) => setTimeout(wake, 20))) {
        if (Date.now() > end) throw new Error("the page has no driver: it must set globalThis.stetConformance");
      }
      return driver().close ? "reusable" : "";
    },

    start: async (setup) => void (await driver().start(setup)),
    mount: async (editor) => void (await driver().mount(editor)),
    author: async (action) => void (await driver().author(action)),
    close: async () => void (await driver().close()),

    async snapshot(view, id) {
      const value = await driver().snapshot(view, id);
      if (view === "doc") return JSON.stringify(value);
      if (typeof value !== "string") throw new Error(`the driver's snapshot is ${typeof value}, not a string`);
      return value;
    },

    async call(name, args) {
      const tool = (await context.getTools()).find((tool) => tool.name === name);
      if (!tool) return JSON.stringify({ ok: false, error: "unknown-tool", message: `The browser lists no tool called ${name}.` });
      try {
        return await context.executeTool(tool, args);
      } catch (error) {
        if (typeof args === "object" && args !== null && !Array.isArray(args)) throw new Error(`executeTool failed: ${error}`, { cause: error });
        throw unsupported("the browser passes a tool no arguments but an object");
      }
    },
  };

  /** @type {(operation: keyof typeof operations, ...args: unknown[]) => Promise<object>} */
  return async (operation, ...args) => {
    try {
      return { value: await Reflect.apply(operations[operation], operations, args) };
    } catch (/** @type {any} */ error) {
      return error?.name === "NotSupportedError" ? { unsupported: error.message || "the driver gave no reason" } : { error: String(error) || "the driver threw" };
    }
  };
})();
