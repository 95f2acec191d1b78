// Seeded edits, each with its right result as ProseMirror's own transforms give it.
//
// An edit is {op, want}, where op is an op of the edit tool, and want is one of:
//   - a document;
//   - an error's token, as a string;
//   - {within: {pos, node}}, if the edit may be refused, or change that one node in any way.

import { TableMap } from "@tiptap/pm/tables";
import { Transform } from "@tiptap/pm/transform";
import { NoChoice } from "./random.js";

/** Returns the nodes of doc that pass test, each with its place. */
function find(doc, test) {
  const found = [];
  doc.descendants((node, pos, parent) => {
    if (test(node, parent)) found.push({ node, pos, parent, end: pos + node.nodeSize });
  });
  return found;
}

const named = (doc, ...names) => find(doc, (node) => names.includes(node.type.name));
const wordIn = (node) => /w\d+x/.exec(node.textContent)?.[0];
const mentionsIn = (node) => named(node, "mention").map(({ node }) => node);
const withWord = (places) => places.filter(({ node }) => wordIn(node.isTextblock || node.isText ? node : node.firstChild));
const replaced = (doc, from, to, content) => new Transform(doc).replaceWith(from, to, content).doc;
const withAttr = (doc, pos, name, value) => new Transform(doc).setNodeAttribute(pos, name, value).doc;

/** Returns the outermost block around pos. */
function topBlock(doc, pos) {
  const at = doc.resolve(pos + 1);
  return { pos: at.before(1), node: at.node(1) };
}

function replaceWord(r, doc) {
  const { node, pos } = r.pick(withWord(named(doc, "text")));
  const [old, word] = [wordIn(node), r.word()];
  const from = pos + node.text.indexOf(old);
  return {
    op: { op: "replace", text: old, [r.pick(["html", "markdown"])]: word },
    want: replaced(doc, from, from + old.length, doc.type.schema.text(word, node.marks)),
  };
}

/** Rewords a paragraph or heading. Its id and alignment stay, whatever the form of the content. */
function rewordBlock(r, doc, { mentionsHaveRule }) {
  const { node, pos, end } = r.pick(withWord(named(doc, "paragraph", "heading")));
  const { schema } = doc.type;
  const [first, second] = [r.word(), r.word()];
  const level = node.attrs.level ?? 0;
  const tag = level ? `h${level}` : "p";
  const mention = mentionsIn(node).find(({ attrs }) => attrs.id === "u1");
  const span = '<span data-type="mention" data-id="u1" data-label="Alice Ng" data-mention-suggestion-char="@">@Alice Ng</span>';
  const between = mention ? ` ${r.pick([span, "@Alice Ng"])} ` : " ";
  const form = r.pick([
    { html: `<${tag}>${first}${between}<b>${second}</b></${tag}>` },
    { markdown: `${"#".repeat(level)} ${first}${between}**${second}**`.trim() },
  ]);
  const bold = schema.text(second, [schema.mark("bold")]);
  const content = mention ? [schema.text(`${first} `), mention.mark([]), schema.text(" "), bold] : [schema.text(`${first} `), bold];
  const op = { op: "replace", text: wordIn(node), scope: "block", ...form };
  if (mentionsIn(node).length > 0 && !mentionsHaveRule) return { op, want: "preserved-region" };
  return { op, want: replaced(doc, pos + 1, end - 1, content) };
}

/** Rewords an item of one paragraph. It keeps its id, and its tick unless the content has a box. */
function rewordItem(r, doc) {
  const simple = ({ node }) => node.childCount === 1 && mentionsIn(node).length === 0;
  const { node, pos, end } = r.pick(withWord(named(doc, "listItem", "taskItem")).filter(simple));
  const word = r.word();
  const forms = [{ html: `<li>${word}</li>` }, { html: `<p>${word}</p>` }, { markdown: `- ${word}` }];
  const boxed = [{ markdown: `- [x] ${word}` }, { markdown: `- [ ] ${word}` }];
  const form = r.pick(node.type.name === "taskItem" ? [...forms, ...boxed] : forms);
  let want = replaced(doc, pos + 2, end - 2, doc.type.schema.text(word));
  if (boxed.includes(form)) want = withAttr(want, pos, "checked", form === boxed[0]);
  return { op: { op: "replace", text: wordIn(node), scope: "item", ...form }, want };
}

function addTask(r, doc) {
  const { node, end } = r.pick(withWord(named(doc, "taskItem")));
  const { schema } = doc.type;
  const word = r.word();
  const [form, checked] = r.pick([
    [{ markdown: `- [x] ${word}` }, true],
    [{ markdown: `- [ ] ${word}` }, false],
    [{ markdown: `- ${word}` }, false],
    [{ html: word }, false],
    [{ html: `<li>${word}</li>` }, false],
    [{ html: `<li data-checked="true">${word}</li>` }, true],
    [{ html: `<li data-checked="true" data-type="taskItem"><label><input type="checkbox" checked="checked"><span></span></label><div><p>${word}</p></div></li>` }, true],
  ]);
  return {
    op: { op: "insert", text: wordIn(node), scope: "item", position: "after", ...form },
    want: replaced(doc, end, end, schema.node("taskItem", { checked }, schema.node("paragraph", null, schema.text(word)))),
  };
}

function addTaskList(r, doc) {
  const { node, end } = r.pick(withWord(find(doc, (node, parent) => node.isTextblock && parent === doc)));
  const { schema } = doc.type;
  const [task, plain] = [r.word(), r.word()];
  const item = (type, attrs, word) => schema.node(type, attrs, schema.node("paragraph", null, schema.text(word)));
  return {
    op: { op: "insert", text: wordIn(node), scope: "block", position: "after", markdown: `- [x] ${task}\n- ${plain}` },
    want: replaced(doc, end, end, [
      schema.node("taskList", null, item("taskItem", { checked: true }, task)),
      schema.node("bulletList", null, item("listItem", null, plain)),
    ]),
  };
}

function tick(r, doc) {
  const { node, pos } = r.pick(withWord(named(doc, "taskItem")));
  const checked = !node.attrs.checked;
  return { op: { op: "set", text: wordIn(node), attrs: { checked } }, want: withAttr(doc, pos, "checked", checked) };
}

/** Aligns a paragraph or heading, or the cell that it is in. */
function align(r, doc) {
  const { node, pos } = r.pick(withWord(named(doc, "paragraph", "heading")));
  const value = r.pick(["left", "center", "right", null]);
  const op = { op: "set", text: wordIn(node), attrs: { align: value } };
  const cell = named(doc, "tableCell", "tableHeader").find((cell) => cell.pos < pos && pos < cell.end);
  return { op, want: cell ? withAttr(doc, cell.pos, "align", value) : withAttr(doc, pos, "textAlign", value) };
}

function resizeImage(r, doc) {
  const [{ pos }, ...others] = named(doc, "image");
  const width = 1 + r.below(500);
  const op = { op: "set", text: "/a.png", attrs: { width } };
  return { op, want: others.length > 0 ? "ambiguous-match" : withAttr(doc, pos, "width", width) };
}

/** Adds a row. One that is short is filled, and each cell gets its column's width. */
function addRow(r, doc) {
  const { node, end, parent: table } = r.pick(withWord(named(doc, "tableRow")));
  const { schema } = doc.type;
  const map = TableMap.get(table);
  const words = Array.from({ length: map.width + r.pick([0, 0, -1, 1]) || 1 }, () => r.word());
  const form = r.pick([
    { html: `<tr>${words.map((word) => `<td>${word}</td>`).join("")}</tr>` },
    { markdown: `|${words.join("|")}|\n|${words.map(() => "-").join("|")}|` },
  ]);
  const op = { op: "insert", text: wordIn(node), scope: "row", position: "after", ...form };
  const below = table.children.indexOf(node) + 1;
  const slots = (row) => map.map.slice(row * map.width, (row + 1) * map.width);
  if (words.length > map.width || slots(below).some((cell) => slots(below - 1).includes(cell))) return { op, want: "invalid-position" };
  const cells = slots(0).map((cell, column) => {
    const width = table.nodeAt(cell).attrs.colwidth?.[column - map.colCount(cell)];
    const text = words[column] ? schema.text(words[column]) : null;
    return schema.node("tableCell", { colwidth: width ? [width] : null }, schema.node("paragraph", null, text));
  });
  return { op, want: replaced(doc, end, end, schema.node("tableRow", null, cells)) };
}

/** Writes a row anew, with as many cells. They keep their ids, spans and widths. */
function rewordRow(r, doc) {
  const simple = ({ node }) => mentionsIn(node).length === 0 && node.children.every((cell) => cell.attrs.rowspan === 1 && cell.childCount === 1 && cell.firstChild.type.name === "paragraph");
  const { node, pos, parent: table } = r.pick(withWord(named(doc, "tableRow")).filter(simple));
  const tr = new Transform(doc);
  let [html, width] = ["", 0];
  node.forEach((cell, offset) => {
    const [word, tag, from] = [r.word(), cell.type.name === "tableHeader" ? "th" : "td", pos + offset + 3];
    tr.replaceWith(tr.mapping.map(from), tr.mapping.map(from + cell.firstChild.content.size), doc.type.schema.text(word));
    html += `<${tag} colspan="${cell.attrs.colspan}">${word}</${tag}>`;
    width += cell.attrs.colspan;
  });
  const op = { op: "replace", text: wordIn(node), scope: "row", html: `<tr>${html}</tr>` };
  return { op, want: width === TableMap.get(table).width ? tr.doc : "invalid-position" };
}

function deleteBlock(r, doc) {
  const { node, pos, end } = r.pick(withWord(find(doc, (node, parent) => node.isTextblock && parent === doc)));
  return { op: { op: "delete", text: wordIn(node), scope: "block" }, want: new Transform(doc).delete(pos, end).doc };
}

function changeTable(r, doc) {
  const { node, pos } = r.pick(withWord(named(doc, "tableCell", "tableHeader")));
  const command = r.pick(["addRowBefore", "addRowAfter", "deleteRow", "addColumnBefore", "addColumnAfter", "deleteColumn"]);
  const op = r.below(5) ? { op: "command", command } : { op: "delete", scope: "row" };
  return { op: { ...op, text: wordIn(node) }, want: { within: topBlock(doc, pos) } };
}

function runCommand(r, doc) {
  const { node, pos } = r.pick(withWord(find(doc, (node) => node.isTextblock)));
  const command = r.pick(["bold", "code", "bulletList", "orderedList", "blockquote", "indent", "outdent", "alignCenter", "codeBlock", "horizontalRule"]);
  return { op: { op: "command", text: wordIn(node), command }, want: { within: topBlock(doc, pos) } };
}

const kinds = [replaceWord, rewordBlock, rewordBlock, rewordItem, addTask, addTaskList, tick, align, resizeImage, addRow, rewordRow, deleteBlock, changeTable, runCommand];

/** Returns an edit of doc, with the name of its kind. */
export function makeEdit(r, doc, options) {
  for (;;) {
    const kind = r.pick(kinds);
    try {
      return { kind: kind.name, ...kind(r, doc, options) };
    } catch (error) {
      if (!(error instanceof NoChoice)) throw error;
    }
  }
}
