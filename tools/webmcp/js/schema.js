// Describes a ProseMirror schema to the engine.

/** @import { AttributeSpec, MarkType, NodeType, Schema } from "prosemirror-model" */

const keys = [
  "content", "group", "marks", "inline", "atom", "code", "whitespace", "defining", "definingAsContext",
  "definingForContent", "isolating", "linebreakReplacement", "inclusive", "excludes",
];

/**
 * Returns the JSON spec of schema. The key `stet` of a node's or mark's spec adds
 * to it: `role`, `html`, `keep` and `carried`.
 * @param {Schema} schema
 */
export function specOf(schema) {
  return { nodes: Object.values(schema.nodes).map(entry), marks: Object.values(schema.marks).map(entry), topNode: schema.topNodeType.name };
}

/**
 * Returns, by the name of each type, the element that it is parsed from whatever its
 * attributes are. That spells a type whose name means nothing to the engine.
 * @param {Schema} schema
 */
export function elementsOf({ nodes, marks }) {
  return Object.fromEntries([...Object.values(nodes), ...Object.values(marks)].map(({ name, spec }) => {
    const rule = spec.parseDOM?.find(({ tag = "", getAttrs }) => /^(?!(div|span|p)$)[a-z]+$/.test(tag) && !getAttrs);
    return [name, rule?.tag];
  }));
}

/** @param {NodeType | MarkType} type */
function entry({ name, spec }) {
  const attrs = Object.entries(spec.attrs ?? {}).map(([name, attr]) => [name, attribute(attr)]);
  const known = keys.filter((key) => typeof spec[key] === "string" || typeof spec[key] === "boolean").map((key) => [key, spec[key]]);
  return [name, { ...Object.fromEntries(known), attrs: Object.fromEntries(attrs), ...spec.stet }];
}

/** @param {AttributeSpec} spec */
function attribute(spec) {
  return {
    ...(Object.hasOwn(spec, "default") && { default: spec.default ?? null }),
    // JSON has no undefined, and a function is left to the view.
    ...(typeof spec.validate === "string" && { validate: spec.validate.replace("undefined", "null") }),
  };
}
