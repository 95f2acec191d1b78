// The runner's side of a page under test. It is evaluated there as a script.

globalThis.stetRunner = (() => {
  const context = document.modelContext ?? navigator.modelContext;
  const driver = () => globalThis.stetConformance;
  const unsupported = (reason) => new DOMException(reason, "NotSupportedError");
  const native = (f) => typeof f === "function" && /\[native code\]/.test(Function.prototype.toString.call(f));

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

  return async (operation, ...args) => {
    try {
      return { value: await operations[operation](...args) };
    } catch (error) {
      return error?.name === "NotSupportedError" ? { unsupported: error.message || "the driver gave no reason" } : { error: String(error) || "the driver threw" };
    }
  };
})();
