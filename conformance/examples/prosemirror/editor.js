// A ProseMirror state with a history, and handles that follow its changes.

import { randomUUID } from "node:crypto";
import { getSchema } from "@tiptap/core";
import { StarterKit } from "@tiptap/starter-kit";
import { JSDOM } from "jsdom";
import { closeHistory, history, redo, undo } from "prosemirror-history";
import { DOMParser, DOMSerializer, Schema } from "prosemirror-model";
import { schema as basic } from "prosemirror-schema-basic";
import { addListNodes } from "prosemirror-schema-list";
import { EditorState } from "prosemirror-state";

const { document } = new JSDOM().window;

const schemas = {
  basic: new Schema({ nodes: addListNodes(basic.spec.nodes, "paragraph block*", "block"), marks: basic.spec.marks }),
  tiptap: getSchema([StarterKit]),
};

/** Makes a schema of a JSON spec. Each type has the HTML of its namesake in the basic schema. */
function schemaOf(spec) {
  const withHTML = (types, namesakes) => Object.fromEntries(types.map(([name, type]) => {
    const { parseDOM, toDOM } = namesakes.get(name);
    return [name, { ...type, parseDOM, toDOM }];
  }));
  const { nodes, marks } = schemas.basic.spec;
  return new Schema({ nodes: withHTML(spec.nodes, nodes), marks: withHTML(spec.marks, marks) });
}

export class Editor {
  /** @type {Map<string, {from: number, to: number, content: import("prosemirror-model").Slice}>} */
  handles = new Map();
  /** Names the agent's present run of writes, or is null after the person's edit. */
  #run = null;

  constructor({ id, label = null, readonly = false, schema, doc }) {
    Object.assign(this, { id, label, readOnly: readonly });
    this.schema = typeof schema === "string" ? schemas[schema] : schemaOf(schema);
    this.state = EditorState.create({ doc: this.schema.nodeFromJSON(doc), plugins: [history()] });
    this.state.doc.check();
  }

  html() {
    const holder = document.createElement("div");
    DOMSerializer.fromSchema(this.schema).serializeFragment(this.state.doc.content, { document }, holder);
    return holder.innerHTML;
  }

  /** Returns the blocks of some HTML, or its inline content if that is all it has. */
  parse(html) {
    const holder = Object.assign(document.createElement("div"), { innerHTML: html });
    holder.querySelectorAll("script, style").forEach((element) => element.remove());
    return DOMParser.fromSchema(this.schema).parseSlice(holder, { preserveWhitespace: true }).content;
  }

  issue(from, to) {
    const handle = randomUUID();
    this.handles.set(handle, { from, to, content: this.state.doc.slice(from, to) });
    return handle;
  }

  /** Reports whether a range has the content that the agent last saw there. */
  isCurrent({ from, to, content }) {
    return this.state.doc.slice(from, to).eq(content);
  }

  /** Applies the agent's transaction. The history joins those of one composition, however far apart. */
  write(tr) {
    if (this.#run === null) closeHistory(tr);
    this.#run ??= randomUUID();
    const current = [...this.handles].filter(([, range]) => this.isCurrent(range));
    this.#apply(tr.setMeta("composition", this.#run));
    for (const [handle, range] of current) {
      if (this.handles.has(handle)) range.content = this.state.doc.slice(range.from, range.to);
    }
  }

  edit(change) {
    this.#byPerson(closeHistory(change(this.state.tr)));
  }

  undo() {
    undo(this.state, (tr) => this.#byPerson(tr));
  }

  redo() {
    redo(this.state, (tr) => this.#byPerson(tr));
  }

  #byPerson(tr) {
    this.#run = null;
    this.#apply(tr);
  }

  #apply(tr) {
    this.state = this.state.apply(tr);
    for (const [handle, range] of this.handles) {
      const from = tr.mapping.mapResult(range.from, 1);
      const to = tr.mapping.mapResult(range.to, -1);
      if (from.deleted || to.deleted) this.handles.delete(handle);
      else Object.assign(range, { from: from.pos, to: to.pos });
    }
  }
}
