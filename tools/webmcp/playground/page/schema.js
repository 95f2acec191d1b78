// The document's schema: ProseMirror's basic one, with lists, underline and strikethrough.

import { Schema } from "prosemirror-model";
import { schema as basic } from "prosemirror-schema-basic";
import { addListNodes } from "prosemirror-schema-list";

/** @import { MarkSpec, MarkType, NodeType } from "prosemirror-model" */

/**
 * @param {string} tag
 * @param {string} line The value of text-decoration that means the same.
 * @returns {MarkSpec}
 */
const decoration = (tag, line) => ({
  parseDOM: [{ tag }, { style: "text-decoration-line", consuming: false, getAttrs: (value) => value.includes(line) && null }],
  toDOM: () => [tag, 0],
});

/** @type {Schema} */
export const schema = new Schema({
  nodes: addListNodes(basic.spec.nodes, "paragraph block*", "block"),
  marks: basic.spec.marks.append({ underline: decoration("u", "underline"), strike: decoration("s", "line-through") }),
});

export const node = (/** @type {string} */ name) => /** @type {NodeType} */ (schema.nodes[name]);
export const mark = (/** @type {string} */ name) => /** @type {MarkType} */ (schema.marks[name]);
