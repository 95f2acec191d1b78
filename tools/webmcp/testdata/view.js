import { Schema } from "prosemirror-model";
import { Plugin, TextSelection } from "prosemirror-state";
import { ReplaceStep } from "prosemirror-transform";
import { writeOf } from "stet-webmcp";
import { call, equal, find, outcome, rename, replace, schema, setUp, sleep, stateOf, until } from "./harness.js";

const select = (view, anchor, head = anchor) => view.dispatch(view.state.tr.setSelection(TextSelection.create(view.state.doc, anchor, head)));

/** A dispatchTransaction that applies the agent's writes after ms. */
const delayed = (ms) =>
  function (tr) {
    const apply = () => this.updateState(this.state.apply(tr));
    if (writeOf(tr)) setTimeout(apply, ms);
    else apply();
  };

/** A plugin that keeps the number of changes in the last paragraph. */
const counter = () =>
  new Plugin({
    appendTransaction(trs, _, { doc, tr }) {
      const end = doc.content.size - 1;
      return trs.some((tr) => tr.docChanged) ? tr.insertText(String(Number(doc.lastChild.textContent) + 1), end - doc.lastChild.content.size, end) : null;
    },
  });

export async function stepsFlowIn() {
  const { type, shows } = await setUp("<p>ab ab</p><p>green</p>");
  const [first, green] = [await find("ab"), await find("green")];
  type("ab ", 1); // only the step tells which of the three is new
  type("-", 13);
  equal([await replace(first, "X"), await replace(green, "Y")], ["ok", "stale-handle"]);
  await shows("<p>ab X ab</p><p>gr-een</p>");
}

export async function oneMarkedTransaction() {
  const seen = [];
  const { shows } = await setUp("<p>a b a</p>", {
    dispatchTransaction(tr) {
      seen.push([writeOf(tr).agent, writeOf(tr).via, tr.scrolledIntoView]);
      this.updateState(this.state.apply(tr));
    },
  });
  await call("edit", { ops: [{ op: "replace", text: "a", all: true, html: "<b>c</b>" }, { op: "command", text: "b", command: "bulletList" }] });
  equal(seen, [[true, "openleaf_edit", false]]);
  await shows("<ul><li><p><strong>c</strong> b <strong>c</strong></p></li></ul>");
}

export async function caretIsLeftAlone() {
  const { view, type, shows } = await setUp("<p>red green</p>");
  select(view, 10);
  view.dispatch(view.state.tr.addStoredMark(schema.marks.em.create()));
  await rename("red", "yellow");
  await call("insert_html", { handle: await find("green"), position: "after", html: " blue" });
  equal(view.hasFocus(), false);
  type("ish");
  await shows("<p>yellow green<em>ish</em> blue</p>");
  select(view, 7, 1);
  await call("insert_html", { handle: await find("yellow"), position: "after", html: "!" });
  equal((await call("get_view")).selection.text, "yellow");
  equal([view.state.selection.anchor, view.state.selection.head], [7, 1]);
}

export async function selectionThatTheViewHasNotHeardOf() {
  const { stet, view } = await setUp("<p>red green</p><p>blue</p>");
  view.focus();
  getSelection().modify("extend", "forward", "word");
  equal(view.state.selection.empty, true);
  await stet.call("openleaf_edit", { id: "post", ops: [{ op: "replace", text: "blue", html: "gold" }] });
  equal([String(getSelection()), view.state.selection.to], ["red", 4]);
}

export async function pluginViewsAreLeftAlone() {
  let made = 0;
  const { editor } = await setUp("<p>red</p>", { plugins: [new Plugin({ view: () => (made++, {}) })] });
  await editor.close();
  equal(made, 1);
}

export async function caretsBlockIsDeleted() {
  const { view, shows } = await setUp("<p>red</p><p>green</p>");
  select(view, 2);
  const [{ handle }] = (await call("get_structure")).outline;
  equal(outcome(await call("edit", { ops: [{ op: "delete", handle }] })), "ok");
  await shows("<p>green</p>");
  equal(view.state.selection.head, 1);
}

export async function aRunIsOneUndo() {
  const { view, type, undo, shows } = await setUp("<p>a b</p><p>c</p>");
  type("1", 2);
  await rename("a1", "A");
  await sleep(600); // longer than the history waits
  select(view, 1);
  await rename("c", "C");
  await rename("A", "AA");
  type("2", 3);
  await rename("b", "B");
  for (const html of ["<p>AA2 b</p><p>C</p>", "<p>AA b</p><p>C</p>", "<p>a1 b</p><p>c</p>", "<p>a b</p><p>c</p>"]) {
    undo();
    await shows(html);
  }
}

export async function filteredOut() {
  for (const props of [{}, { dispatchTransaction: delayed(0) }]) {
    let open = false;
    const { stet, shows } = await setUp("<p>red</p>", { ...props, plugins: [new Plugin({ filterTransaction: () => open })] });
    const [handle, { revision }] = [await find("red"), await call("get_document")];
    equal([await replace(handle, "blue"), (await call("get_document")).revision], ["refused", revision]);
    await shows("<p>red</p>");
    open = true;
    equal(await replace(handle, "blue"), "ok");
    await shows("<p>blue</p>");
    stet.close();
  }
}

export async function appendedTransactions() {
  const { type, undo, shows } = await setUp("<p>red</p><p>green</p><p>0</p>", { plugins: [counter()] });
  const green = await find("green");
  type("!", 4);
  equal(await Promise.all([rename("red", "blue"), replace(green, "gold")]), ["ok", "ok"]);
  await shows("<p>blue!</p><p>gold</p><p>3</p>");
  type("0", 15); // beside the plugin's change, and at once
  undo();
  await shows("<p>blue!</p><p>gold</p><p>4</p>");
  undo();
  equal((await call("get_document")).html.startsWith("<p>red!</p><p>green</p>"), true);
}

export async function pluginTakesTheWriteBack() {
  const appendTransaction = (trs, before, { tr }) => (trs.some(writeOf) ? tr.replaceWith(0, tr.doc.content.size, before.doc.content) : null);
  const { shows } = await setUp("<p>red</p>", { plugins: [new Plugin({ appendTransaction })] });
  equal(await rename("red", "blue"), "refused");
  await shows("<p>red</p>");
}

export async function hostDispatchesInAnswer() {
  const saved = [];
  const { editor, undo, shows } = await setUp("<p>red green</p>", {
    dispatchTransaction(tr) {
      this.updateState(this.state.apply(tr));
      if (!writeOf(tr)) return;
      this.dispatch(this.state.tr.insertText("*", 1));
      saved.push(editor.html());
    },
  });
  await rename("red", "blue");
  await rename("green", "gold");
  equal(await Promise.all(saved), ["<p>*blue green</p>", "<p>**blue gold</p>"]);
  undo();
  await shows("<p>red green</p>");
}

export async function asyncDispatch() {
  const { undo, shows } = await setUp("<p>red green</p><p>0</p>", { dispatchTransaction: delayed(30), plugins: [counter()] });
  equal(await Promise.all([rename("red", "blue"), rename("green", "gold")]), ["ok", "ok"]);
  await shows("<p>blue gold</p><p>2</p>");
  undo();
  await shows("<p>red green</p><p>1</p>");
}

export async function tooLateChangesNothing() {
  let held;
  const { view, shows } = await setUp("<p>red</p>", { dispatchTransaction: (tr) => (held = tr) });
  equal(await rename("red", "blue"), "refused");
  view.updateState(view.state.apply(held));
  await shows("<p>red</p>");
}

export async function personOvertakesAWrite() {
  let held;
  const { type, shows } = await setUp("<p>red</p>", {
    dispatchTransaction(tr) {
      if (writeOf(tr)) held = tr;
      else this.updateState(this.state.apply(tr));
    },
  });
  const write = rename("red", "blue");
  await until(() => held);
  type("a ", 1);
  equal(await write, "refused");
  await shows("<p>a red</p>");
}

export async function hostOwnsTheState() {
  const { view, shows } = await setUp("<p>red</p><p>green</p>");
  const handle = await find("green");
  view.updateState(view.state.apply(view.state.tr.insertText("dark ", 1)));
  view.updateState(view.state.reconfigure({ plugins: [] }));
  view.setProps({ plugins: [] });
  view.updateState(view.state.apply(view.state.tr.split(5)));
  equal(await replace(handle, "gold"), "ok");
  await shows("<p>dark</p><p> red</p><p>gold</p>");
}

export async function anotherDocument() {
  const { view, shows } = await setUp("<p>red</p><p>green</p>");
  const handle = await find("green");
  view.updateState(stateOf("<p>red</p><p>green</p>"));
  equal(outcome(await call("reveal", { handle })), "ok");
  view.updateState(stateOf("<h1>Other</h1><p>green</p>"));
  equal([await replace(handle, "gold"), await rename("green", "blue")], ["stale-handle", "ok"]);
  await shows("<h1>Other</h1><p>blue</p>");
}

export async function unknownKindOfStep() {
  class Own extends ReplaceStep {
    toJSON = () => ({ stepType: "own" });
  }
  const { view, shows } = await setUp("<p>red</p><p>green</p>");
  const handle = await find("green");
  view.dispatch(view.state.tr.step(new Own(1, 1, view.state.doc.slice(6, 8))));
  equal(await replace(handle, "gold"), "ok");
  await shows("<p>grred</p><p>gold</p>");
}

export async function invalidDocument() {
  const { view, undo, shows } = await setUp("<p>red</p>");
  view.dispatch(view.state.tr.insert(0, schema.nodes.bullet_list.create())); // with no item
  const { error, message } = await call("get_document");
  equal([error, /breaks its schema/.test(message)], ["refused", true]);
  undo();
  equal(await rename("red", "blue"), "ok");
  await shows("<p>blue</p>");
}

export async function halfACharacter() {
  const { view, type } = await setUp("<p>🌿 red</p>");
  const handle = await find("red");
  type("x", 2);
  equal([await replace(handle, "blue"), view.state.doc.textContent], ["ok", "\ud83cx\udf3f blue"]);
}

export async function theViewsOwnSchema() {
  const own = new Schema({
    nodes: schema.spec.nodes.remove("blockquote").addToEnd("notice", {
      group: "block",
      content: "inline*",
      attrs: { contenteditable: { default: "false" }, note: { default: undefined } },
      parseDOM: [{ tag: "aside" }],
      toDOM: () => ["aside", 0],
      stet: { html: [{ tag: "section" }] },
    }),
    marks: { bold: schema.spec.marks.get("strong"), marker: { parseDOM: [{ tag: "mark" }], toDOM: () => ["mark", 0] } },
  });
  const { view, type, editor } = await setUp("<p><mark>red</mark></p><aside>locked</aside>", { schema: own });
  const { nodes, marks } = await call("get_capabilities");
  equal([nodes.includes("notice"), nodes.includes("blockquote"), marks], [true, false, ["bold", "marker"]]);
  type("still ", 6); // the view is the authority
  equal([await rename("locked", "open"), await rename("red", "<b>blue</b>")], ["refused", "ok"]);
  equal(view.state.doc.toString(), 'doc(paragraph(bold(marker("blue"))), notice("still locked"))');
  equal(await editor.html(), "<p><strong><mark>blue</mark></strong></p><section>still locked</section>");
}

export async function notEditable() {
  let editable = false;
  const { view, shows } = await setUp("<p>red</p>", { editable: () => editable });
  equal([(await call("get_view")).read_only, await rename("red", "blue")], [true, "refused"]);
  editable = true;
  view.setProps({});
  equal(await rename("red", "blue"), "ok");
  await shows("<p>blue</p>");
}

export async function acceptedProposal() {
  const { editor, type, undo, shows } = await setUp("<p>red</p><p>green</p>", { options: { proposals: true } });
  await rename("red", "blue");
  await rename("green", "gold");
  await call("submit_proposal");
  type("a ", 1);
  const [{ id, changes }] = await editor.proposals();
  await editor.accept(id, [changes[1].number]);
  await shows("<p>a red</p><p>gold</p>");
  undo();
  await shows("<p>a red</p><p>green</p>");
}

export async function reveal() {
  const { view } = await setUp(`${"<p>filler</p>".repeat(200)}<p>needle</p>`, { attributes: { style: "height: 200px; overflow: auto; margin-top: 2000px" } });
  const handle = await find("needle");
  equal((await call("reveal", { handle })).selected, false);
  const [line, box] = [view.dom.lastChild, view.dom].map((element) => element.getBoundingClientRect());
  equal([line.top >= Math.max(box.top, 0), line.bottom <= Math.min(box.bottom, innerHeight), view.state.selection.to], [true, true, 1]);
  equal((await call("reveal", { handle, select: true })).selected, true);
  equal((await call("get_view")).selection.text, "needle");
}

export async function handlesOfADraft() {
  const { editor, view, shows } = await setUp("<p>red green</p>", { options: { proposals: true, approve: () => "once" } });
  await rename("red", "pink and violet");
  const [kept, staged] = [await find("green"), await find("pink and violet")];
  equal([await editor.range(kept), await editor.range(staged)], [{ from: 5, to: 10 }, null]);
  for (const [handle, range] of [[kept, [5, 10]], [staged, [1, 4]]]) {
    equal(outcome(await call("reveal", { handle, select: true })), "ok");
    equal([view.state.selection.from, view.state.selection.to], range);
  }
  equal(outcome(await call("type_text", { handle: kept, text: "x" })), "refused");
  await shows("<p>red green</p>");
}

export async function typingKeepsWhiteSpace() {
  const { undo, shows } = await setUp("<p>a</p>");
  const [{ handle }] = (await call("get_structure")).outline;
  await call("type_text", { handle, text: "  b c", delay_ms: 0 });
  const result = await call("type_text", { handle: await find("a"), text: "\t  d e", delay_ms: 0 });
  await shows("<p>a\t  d e</p><p>  b c</p>");
  await replace(result.handle, "!");
  await shows("<p>a!</p><p>  b c</p>");
  undo();
  await shows("<p>a</p>");
}

export async function typing() {
  const texts = [];
  const watch = new Plugin({ view: () => ({ update: ({ state }) => texts.push(state.doc.textContent) }) });
  const { undo, shows } = await setUp("<p><em>ad</em></p>", { plugins: [watch] });
  const handle = await find("a");
  const [start, text] = [performance.now(), " <b>  👩‍👩‍👧&"];
  const result = await call("type_text", { handle, text, delay_ms: 100 });
  equal([result.typed, result.stopped, performance.now() - start > 1000, new Set(texts).size > 3], [12, undefined, true, true]);
  equal(texts.filter((text) => text.includes("👩") && !text.includes("👩‍👩‍👧")), []);
  await shows("<p><em>a &lt;b&gt;  👩‍👩‍👧&amp;d</em></p>");
  equal(await replace(result.handle, "bc"), "ok");
  await shows("<p><em>abcd</em></p>");
  undo();
  await shows("<p><em>ad</em></p>");
}

export async function typingBesideBlocksAndInCode() {
  const { shows } = await setUp("<pre><code>x</code></pre><p>0</p>", { plugins: [counter()] });
  const [{ handle }] = (await call("get_structure")).outline;
  await call("type_text", { handle, position: "before", text: "new", delay_ms: 0 });
  await call("type_text", { handle: await find("x"), text: "\n  y", delay_ms: 0 });
  await shows("<p>new</p><pre><code>x\n  y</code></pre><p>3</p>");
}

export async function typingStops() {
  const text = "x".repeat(300);
  for (const [reason, interrupt] of Object.entries({
    cancelled: (_, end) => end.abort(),
    "author-edit": ({ type }) => type("!", 1),
    refused: ({ view }) => view.setProps({ editable: () => false }),
  })) {
    const page = await setUp("<p>a</p>");
    const [end, count] = [new AbortController(), () => page.view.state.doc.textContent.split("x").length - 1];
    const result = page.stet.call("openleaf_type_text", { id: "post", handle: await find("a"), text, delay_ms: 100 }, end);
    await until(() => count() >= 2);
    const typed = count();
    interrupt(page, end);
    equal([(await result).stopped, (await result).typed, count()], [reason, typed, typed]);
    page.stet.close();
  }
}

export async function browserCancelsTyping() {
  let result;
  const { view } = await setUp("<p>a</p>", { options: { onCall: (call) => (result = call.result) } });
  const end = new AbortController();
  call("type_text", { handle: await find("a"), text: "x".repeat(300), delay_ms: 200 }, { signal: end.signal }).catch(() => {});
  await until(() => view.state.doc.textContent.length > 2);
  end.abort();
  await until(() => result.typed);
  equal(result.stopped, "cancelled");
}

export async function typingLimits() {
  const { stet, shows } = await setUp("<p>a</p>");
  const handle = await find("a");
  for (const [text, delay_ms] of [["x", 201], ["x", -1], ["x".repeat(4097), 0], ["x".repeat(601), 200], ["x\ny", 0], ["x\0", 0], ["", 0]]) {
    equal(outcome(await call("type_text", { handle, text, delay_ms })), "invalid-argument");
  }
  equal(outcome(await call("type_text", { handle: "none", text: "x" })), "stale-handle");
  await stet.open({ id: "plain", html: "<p>a</p>" });
  equal(outcome(await call("type_text", { id: "plain", handle, text: "x" })), "refused");
  await shows("<p>a</p>");
  equal((await call("type_text", { handle, text: "🌿".repeat(4096), delay_ms: 0 })).typed, 4096);
}

export async function closedDuringAWrite() {
  let held;
  const { stet, editor, view } = await setUp("<p>red</p>", { dispatchTransaction: (tr) => (held = tr) });
  const write = rename("red", "blue");
  await until(() => held);
  const listing = stet.call("openleaf_list_editors");
  await editor.close();
  equal([await write, (await listing).ok, view.state.doc.textContent], ["refused", true, "red"]);
}
