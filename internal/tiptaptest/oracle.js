// Answers requests from the Go tests, as one line of JSON each.

import { createInterface } from "node:readline";
import { getSchema } from "@tiptap/core";
import { generateHTML, generateJSON } from "@tiptap/html/server";
import { EditorState } from "@tiptap/pm/state";
import { fixTables } from "@tiptap/pm/tables";
import { StarterKit } from "@tiptap/starter-kit";
import { makeEdit } from "./edits.js";
import { extensions } from "./extensions.js";
import { Random, makeDocument } from "./random.js";

const schema = getSchema(extensions);

let random, doc, edit;

/** Returns what is wrong with a document by itself, or "". */
function fault(doc) {
  doc.check();
  if (fixTables(EditorState.create({ doc }))?.docChanged) return "a table is not sound";
  const ids = [];
  doc.descendants(({ type, attrs }) => {
    if (attrs.id && type.name !== "mention") ids.push(attrs.id);
  });
  return new Set(ids).size < ids.length ? "an id is repeated" : "";
}

/** Returns how the outcome of the edit differs from the right one, or "". */
function mismatch({ want }, after, error) {
  if (error && !after.eq(doc)) return "it failed, and changed the document";
  if (typeof want === "string") return error === want ? "" : `want the error ${want}`;
  if (want.within) {
    const { pos, node } = want.within;
    const tail = doc.content.size - pos - node.nodeSize;
    const sameEnds = after.cut(0, pos).eq(doc.cut(0, pos)) && after.cut(after.content.size - tail).eq(doc.cut(pos + node.nodeSize));
    return sameEnds ? "" : "another block changed";
  }
  if (error) return "it failed";
  const at = after.content.findDiffStart(want.content);
  const around = (d) => JSON.stringify(d.childAfter(at).node);
  return at === null ? "" : `at ${at}\n got ${around(after)}\nwant ${around(want)}`;
}

const requests = {
  spec: () => schema.spec,

  /** Makes a document, which the next edits are for. */
  make({ seed }) {
    random = new Random(seed);
    const json = makeDocument(random);
    doc = schema.nodeFromJSON(json);
    return { doc: json, html: generateHTML(json, extensions) };
  },

  /** Returns the same document as an editor with only StarterKit has it. */
  starter: () => generateJSON(generateHTML(doc.toJSON(), extensions), [StarterKit]),

  edit(options) {
    edit = makeEdit(random, doc, options);
    return { kind: edit.kind, op: edit.op };
  },

  /** Judges the outcome of the last edit, and goes on from it. */
  judge({ doc: json, error }) {
    const after = schema.nodeFromJSON(json);
    const verdict = fault(after) || mismatch(edit, after, error);
    doc = after;
    return verdict;
  },

  /** Reports whether a document is the one that was made. Tiptap reads a missing style as "". */
  same({ doc: json }) {
    const plain = (d) => JSON.stringify(d.toJSON(), (_, value) => (value === "" ? null : value));
    return plain(schema.nodeFromJSON(json)) === plain(doc);
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { request, ...args } = JSON.parse(line);
  console.log(JSON.stringify(requests[request](args)));
}
