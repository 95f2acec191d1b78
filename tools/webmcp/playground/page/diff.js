// Shows a change as a reader would see it, with the words that go and come marked.
//
// Both versions are flattened into tokens: a word with its formatting, or a note
// for what has no words, such as the start of a heading or a link's address. So
// "<p>a <b>b</b></p>" and "<h2>a b</h2>" differ in their first and last tokens.
// The markup is untrusted: it is parsed in a document that loads and runs nothing,
// and only its text is taken from there.

import { DOMSerializer } from "prosemirror-model";
import { compare } from "./compare.js";
import { h } from "./dom.js";
import { schema } from "./schema.js";

/** @import { Node as ModelNode } from "prosemirror-model" */

/**
 * @typedef {object} Token
 * @property {string} text
 * @property {string[]} marks The tags of the formatting around it.
 * @property {"word" | "note" | "block"} kind
 */

/** @type {Record<string, keyof HTMLElementTagNameMap>} How each kind of formatting is shown. */
const markTags = { strong: "b", em: "i", code: "code", u: "u", s: "s", a: "span" };

/** @type {Record<string, string>} */
const names = {
  p: "Paragraph", pre: "Code block", blockquote: "Quote", ul: "Bulleted list", ol: "Numbered list", li: "Item",
  hr: "Rule", br: "Line break", img: "Image", a: "Link",
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, `Heading ${level}`])),
};

/** How many unchanged tokens stay on each side of a change. */
const context = 12;

/**
 * @param {Node} parent
 * @param {string[]} marks
 * @returns {Token[]}
 */
function tokensOf(parent, marks = []) {
  return [...parent.childNodes].flatMap(/** @returns {Token[]} */ (child) => {
    if (!(child instanceof Element)) {
      const betweenBlocks = /^\s*\n\s*$/.test(child.textContent ?? "") && !child.parentElement?.closest("pre");
      const words = betweenBlocks ? [] : (child.textContent?.match(/[\p{L}\p{M}\p{N}]+|[^]/gu) ?? []);
      return words.map((text) => ({ text, marks, kind: "word" }));
    }
    const tag = child.localName;
    const attributes = [...child.attributes].map(({ name, value }) => (["href", "src"].includes(name) ? value : `${name}: ${value}`));
    const text = [names[tag] ?? tag, ...attributes].join(" ");
    if (!Object.hasOwn(markTags, tag)) {
      return [{ text, marks: [], kind: tag === "img" ? "note" : "block" }, ...tokensOf(child, marks)];
    }
    const inside = tokensOf(child, [...marks, tag]);
    return attributes.length > 0 ? [...inside, { text, marks: [], kind: "note" }] : inside;
  });
}

/** @param {Token} token */
function word({ text, marks }) {
  /** @type {Node | string} */
  let shown = text;
  for (const tag of marks) shown = h(markTags[tag] ?? "span", { className: tag === "a" ? "address" : "" }, shown);
  return shown;
}

/** @param {Token} token */
const changed = (token) => (token.kind === "word" ? word(token) : h("small", {}, `[${token.text}]`));

/**
 * Shows unchanged tokens, less those that are far from a change.
 * @param {Token[]} tokens
 * @param {boolean} first No change comes before them.
 * @param {boolean} last None comes after them.
 */
function unchanged(tokens, first, last) {
  const [head, tail] = [first ? 0 : context, last ? 0 : context];
  /** @type {Token} */
  const gap = { text: "…", marks: [], kind: "word" };
  const start = tokens.slice(0, head);
  if (start.at(-1)?.text === " ") start.pop();
  const kept = tokens.length > head + tail + 4 ? [...start, gap, ...tokens.slice(tokens.length - tail)] : tokens;
  return kept.flatMap((token, i) => {
    if (token.kind === "word") return [word(token)];
    const breaksLine = token.kind === "block" && kept[i - 1]?.kind === "word";
    return breaksLine ? ["\n"] : [];
  });
}

/**
 * @param {Node} before
 * @param {Node} after
 */
function wordDiff(before, after) {
  const runs = compare(tokensOf(before), tokensOf(after), (a, b) => a.text === b.text && a.kind === b.kind && a.marks.join() === b.marks.join());
  return h("p", { className: "words" }, ...runs.flatMap(/** @returns {(Node | string | false)[]} */ (run, i) => {
    if (run.shared) return unchanged(run.new, i === 0, i === runs.length - 1);
    return [run.old.length > 0 && h("del", {}, ...run.old.map(changed)), run.new.length > 0 && h("ins", {}, ...run.new.map(changed))];
  }));
}

/**
 * Shows a place that an ask or a proposal would change, and on request its exact markup.
 * @param {import("stet-webmcp").Hunk} hunk
 */
export function showHunk(hunk) {
  const parse = (/** @type {string} */ html) => new DOMParser().parseFromString(html, "text/html").body;
  const markup = hunk.pieces.map((piece) => (piece.old === piece.new ? piece.old : h("span", {}, h("del", {}, piece.old), h("ins", {}, piece.new))));
  return h("div", { className: "hunk" },
    h("div", { className: "hint" }, hunk.where),
    wordDiff(parse(hunk.old), parse(hunk.new)),
    h("details", { className: "hint" }, h("summary", {}, "Exact markup"), h("pre", {}, ...markup)));
}

/**
 * Shows each place in which two documents differ.
 * @param {ModelNode} before
 * @param {ModelNode} after
 */
export function showChanges(before, after) {
  const inert = document.implementation.createHTMLDocument();
  /** @param {ModelNode[]} blocks */
  const render = (blocks) => {
    const holder = inert.createElement("div");
    holder.append(...blocks.map((block) => DOMSerializer.fromSchema(schema).serializeNode(block, { document: inert })));
    return holder;
  };
  const runs = compare(before.children, after.children, (a, b) => a.eq(b)).filter(({ shared }) => !shared);
  return runs.map((run) => h("div", { className: "hunk" }, wordDiff(render(run.old), render(run.new))));
}
