// Times ProseMirror's reading and writing of HTML, in a browser.
import { DOMParser, DOMSerializer } from "prosemirror-model";
import { schema, timing } from "./common.js";

/** @param {string} html */
export function measure(html) {
  const { document } = globalThis;
  const load = () => {
    const template = document.createElement("template");
    template.innerHTML = html;
    return DOMParser.fromSchema(schema).parse(template.content);
  };
  const doc = load();
  const inert = document.implementation.createHTMLDocument();
  return {
    load: timing(load),
    write: timing(() => {
      const holder = inert.createElement("div");
      DOMSerializer.fromSchema(schema).serializeFragment(doc.content, { document: inert }, holder);
      return holder.innerHTML;
    }),
  };
}
