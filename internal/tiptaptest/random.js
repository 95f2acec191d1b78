// Seeded choices, and documents that Tiptap makes from them.

import { generateJSON } from "@tiptap/html/server";
import { extensions } from "./extensions.js";

/** Thrown by a pick from an empty list. */
export class NoChoice extends Error {}

export class Random {
  constructor(seed) {
    this.state = seed * 2654435761 + 1;
    this.count = 0;
  }

  /** Returns a whole number from 0 up to n. */
  below(n) {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * n);
  }

  pick(list) {
    if (list.length === 0) throw new NoChoice();
    return list[this.below(list.length)];
  }

  /** Joins from least to most results of make. */
  some(least, most, make, separator = "") {
    return Array.from({ length: least + this.below(most - least + 1) }, make).join(separator);
  }

  /** Returns a word that is neither another word nor part of one. */
  word() {
    return `w${++this.count}x`;
  }

  id() {
    return `data-id="id${++this.count}"`;
  }
}

const formats = [
  (w) => w,
  (w) => w,
  (w) => w,
  (w) => `<b>${w}</b>`,
  (w) => `<i><u>${w}</u></i>`,
  (w) => `<s>${w}</s>`,
  (w) => `<code>${w}</code>`,
  (w) => `<sub>${w}</sub>`,
  (w) => `<sup>${w}</sup>`,
  (w) => `<a href="https://example.com/?a=1&amp;b=2">${w}</a>`,
  (w) => `<mark>${w}</mark>`,
  (w) => `<mark data-color="#ffc078">${w}</mark>`,
  (w) => `<span style="color: var(--red)">${w}</span>`,
  (w) => `<span style="color: #958df1; font-size: 18px; font-family: Inter, &quot;Comic Sans MS&quot;"><b>${w}</b></span>`,
  (w) => `<span style="background-color: #fff; line-height: 1.5">${w}</span>`,
  (w) => `${w} 😀 &lt;é&gt; &amp; *`,
  (w) => `${w} <span data-type="mention" data-id="u1" data-label="Alice Ng" data-mention-suggestion-char="@"></span>`,
  (w) => `${w} <span data-type="mention" data-id="u2" data-label="b_o|b*" data-mention-suggestion-char="@"></span>`,
];

const line = (r) => r.some(1, 4, () => r.pick(formats)(r.word()), r.below(8) ? " " : "<br>");
const aligned = (r) => r.pick(["", "", ' style="text-align: center"', ' style="text-align: right"']);
const paragraph = (r) => `<p ${r.id()}${aligned(r)}>${line(r)}</p>`;

function heading(r) {
  const level = 1 + r.below(3);
  return `<h${level} ${r.id()}${aligned(r)}>${line(r)}</h${level}>`;
}

function list(r, depth) {
  const [start, end] = r.pick([["ul", "ul"], ["ol", "ol"], ['ol start="4"', "ol"]]);
  return `<${start} ${r.id()}>${r.some(1, 3, () => `<li ${r.id()}>${itemContent(r, depth)}</li>`)}</${end}>`;
}

function tasks(r, depth) {
  const item = () => `<li ${r.id()} data-type="taskItem" data-checked="${r.pick([true, false])}">${itemContent(r, depth)}</li>`;
  return `<ul ${r.id()} data-type="taskList">${r.some(1, 3, item)}</ul>`;
}

const itemContent = (r, depth) => paragraph(r) + (depth < 2 && r.below(5) === 0 ? r.pick([list, tasks])(r, depth + 1) : "");

/** Returns a sound table of three columns, which may have widths and spans. */
function table(r) {
  const widths = r.pick([null, [120, 80, 200], [120, 0, 0]]);
  const cell = (tag, column, colspan = 1, rowspan = 1) => {
    const own = widths?.slice(column, column + colspan);
    const width = own?.some(Boolean) ? ` colwidth="${own}"` : "";
    return `<${tag} ${r.id()} colspan="${colspan}" rowspan="${rowspan}"${width}${aligned(r)}>${paragraph(r)}</${tag}>`;
  };
  const row = (...cells) => `<tr ${r.id()}>${cells.join("")}</tr>`;
  const plain = () => row(cell("td", 0), cell("td", 1), cell("td", 2));
  const wide = () => row(cell("td", 0, 2), cell("td", 2));
  const tall = () => row(cell("td", 0), cell("td", 1, 1, 2), cell("td", 2)) + row(cell("td", 0), cell("td", 2));
  const head = row(cell("th", 0), cell("th", 1), cell("th", 2));
  return `<table ${r.id()}>${head}${r.some(1, 3, () => r.pick([plain, plain, wide, tall])())}</table>`;
}

const kinds = [
  paragraph,
  heading,
  list,
  tasks,
  table,
  (r) => `<blockquote ${r.id()}>${r.some(1, 2, () => paragraph(r))}</blockquote>`,
  (r) => `<pre ${r.id()}><code class="language-go">${r.word()}\n  ${r.word()}</code></pre>`,
  (r) => `<hr ${r.id()}>`,
  (r) => `<img ${r.id()} src="/a.png" alt="A &quot;cat&quot;" ${r.pick(["", 'width="300" height="200"', 'width="50%"'])}>`,
  (r) => `<details ${r.id()} ${r.pick(["", "open"])}><summary ${r.id()}>${r.word()}</summary>` +
    `<div ${r.id()} data-type="detailsContent">${r.some(1, 2, () => paragraph(r))}</div></details>`,
];

/** Returns the JSON of a document that has a block of each kind, and a few more. */
export function makeDocument(r) {
  const blocks = [...kinds, r.pick(kinds), r.pick(kinds)].map((make) => [r.below(1000), make(r, 0)]);
  return generateJSON(blocks.sort(([a], [b]) => a - b).map(([, html]) => html).join(""), extensions);
}
