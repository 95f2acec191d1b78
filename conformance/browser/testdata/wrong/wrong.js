// Three tools over plain strings, with a driver. They are wrong on purpose: a
// handle is an offset that follows no edit. The driver has no close, so the page
// is loaded again for each case.

const editors = new Map();
const register = (name, run) =>
  document.modelContext.registerTool({ name, description: name, execute: (input) => JSON.stringify({ ok: true, id: input.id, ...run(input) }) });

function splice(id, from, to, text) {
  const html = editors.get(id);
  editors.set(id, html.slice(0, from) + text + html.slice(to));
}

globalThis.stetConformance = {
  async start() {
    await register("openleaf_get_document", ({ id }) => ({ html: editors.get(id) }));
    await register("openleaf_find_text", ({ id, text }) => ({ matches: [{ handle: `${editors.get(id).indexOf(text)} ${text.length}` }] }));
    await register("openleaf_replace_at", ({ id, handle, html }) => {
      const [from, length] = handle.split(" ").map(Number);
      splice(id, from, from + length, html);
    });
  },
  mount: ({ id, html }) => editors.set(id, html),
  author({ author, id, from, to, text }) {
    if (author !== "edit") throw new DOMException(`this page has no ${author}`, "NotSupportedError");
    splice(id, from + 2, to + 2, text); // "<p>" is one position
  },
  snapshot: (_, id) => editors.get(id),
};
