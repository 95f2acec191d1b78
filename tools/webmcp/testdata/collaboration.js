// The agent and the person work in one editor, and a collaborator in another. Each
// scenario runs once for each function of peers.js, which globalThis.library names.

import { TextSelection } from "prosemirror-state";
import { attach } from "stet-webmcp";
import { call, equal, find, installed, rename, replace, sleep } from "./harness.js";
import * as peers from "./peers.js";

/** Someone at a view. They name a place by the text that ends there, in a block with some index. */
function personAt(view) {
  const after = (block, text) => {
    const { doc } = view.state;
    return doc.resolve(0).posAtIndex(block) + 1 + doc.child(block).textContent.indexOf(text) + text.length;
  };
  const edit = (change) => view.dispatch(change(view.state.tr));
  return {
    type: (block, text, typed) => edit((tr) => tr.insertText(typed, after(block, text))),
    typeOver: (block, text, typed) => edit((tr) => tr.insertText(typed, after(block, text) - text.length, after(block, text))),
    enter: (block, text) => edit((tr) => tr.split(after(block, text))),
    removeBlock: (block) => edit((tr) => tr.delete(after(block, "") - 1, after(block + 1, "") - 1)),
  };
}

async function setUp(...paragraphs) {
  await installed();
  const { views, sync, undo } = peers[globalThis.library](paragraphs.map((text) => `<p>${text}</p>`).join(""));
  const editor = await attach(views[0], { id: "post" });
  const texts = (doc) => doc.children.map((block) => block.textContent);
  return {
    editor,
    views,
    view: views[0],
    person: personAt(views[0]),
    remote: personAt(views[1]),
    sync,
    undo,
    /** Checks that both editors, once in sync, and the engine have these paragraphs. */
    async shows(...want) {
      sync();
      const engine = views[0].state.schema.nodeFromJSON(await editor.doc());
      equal([views[0].state.doc, views[1].state.doc, engine].map(texts), [want, want, want]);
    },
  };
}

const handles = async (text) => (await call("find_text", { text })).matches.map(({ handle }) => handle);

export async function undoOutlivesAttachAndClose() {
  const { editor, person, undo, view, shows } = await setUp("red");
  person.type(0, "red", "!");
  undo();
  await shows("red");
  person.type(0, "red", "?");
  await editor.close();
  undo();
  equal(view.state.doc.textContent, "red");
}

export async function aRunIsOneUndo() {
  const { person, undo, shows } = await setUp("a b", "c");
  person.type(0, "a", "1");
  equal(await rename("a1", "A"), "ok");
  await shows("A b", "c");
  await sleep(600); // longer than either history waits
  equal(await rename("c", "C"), "ok");
  equal((await call("type_text", { handle: await find("b"), text: "xyz", delay_ms: 1 })).typed, 3);
  person.type(0, "bxyz", "2");
  equal(await rename("C", "D"), "ok");
  for (const want of [["A bxyz2", "C"], ["A bxyz", "C"], ["a1 b", "c"], ["a b", "c"]]) {
    undo();
    await shows(...want);
  }
}

export async function aRemoteEditEndsTheRunAndIsNotUndone() {
  const { remote, undo, shows } = await setUp("red", "green", "note");
  await rename("red", "blue");
  remote.type(2, "note", "s");
  await shows("blue", "green", "notes");
  await rename("green", "gold");
  undo();
  await shows("blue", "green", "notes");
  undo();
  await shows("red", "green", "notes");
}

export async function handlesOutliveRemoteKeystrokes() {
  const { remote, sync, shows } = await setUp("one two", "red green blue", "three");
  const [red, green, blue] = [await find("red"), await find("green"), await find("blue")];
  const three = (await call("get_structure")).outline[2].handle;
  for (const edit of [
    () => remote.type(0, "one", "s"),
    () => remote.typeOver(0, "two", "2"),
    () => remote.type(1, "green", "ish"),
    () => remote.enter(1, "ish "),
    () => remote.enter(2, "blue"),
    () => remote.typeOver(0, "s", ""),
  ]) {
    edit();
    sync();
  }
  equal([await replace(red, "R"), await replace(green, "G"), await replace(blue, "B"), await replace(three, "<p>3</p>")], ["ok", "ok", "ok", "ok"]);
  await shows("one 2", "R Gish ", "B", "", "3");
}

export async function handlesOutliveABatchOfRemoteEdits() {
  const { remote, sync, shows } = await setUp("first", "keep this word here", "middle", "last");
  const [word, middle] = [await find("word"), await find("middle")];
  remote.type(3, "last", " one");
  remote.typeOver(1, "keep", "hold");
  remote.type(1, "here", " too");
  remote.removeBlock(0);
  sync();
  equal([await replace(word, "W"), await replace(middle, "M")], ["ok", "ok"]);
  await shows("hold this W here too", "M", "last one");
}

export async function handlesInUnconfirmedText() {
  const { person, remote, sync, shows } = await setUp("one", "red", "two", "three");
  person.type(2, "two", " typed");
  const written = (await call("replace_at", { handle: await find("red"), html: "dark blue" })).handle;
  const [typed, paragraph] = [await find("typed"), (await call("get_structure")).outline[2].handle];
  remote.type(0, "one", " more");
  remote.type(0, "one mo", "-");
  remote.type(3, "three", "!");
  sync();
  equal([await replace(written, "gold"), await replace(typed, "said")], ["ok", "ok"]);
  await shows("one mo-re", "gold", "two said", "three!");
  equal(await replace(paragraph, "<p>2</p>"), "ok");
  await shows("one mo-re", "gold", "2", "three!");
}

export async function aRemoteEditInsideAHandleMakesItStale() {
  const { person, remote, sync, shows } = await setUp("red green", "blue", "end");
  const [green, blue] = [await find("green"), await find("blue")];
  person.type(2, "end", ".");
  remote.type(0, "gre", "-");
  sync();
  remote.removeBlock(1);
  sync();
  equal([await replace(green, "X"), await replace(blue, "Y")], ["stale-handle", "stale-handle"]);
  await shows("red gre-en", "end.");
}

export async function equalParagraphsAreToldApart() {
  const { remote, sync, shows } = await setUp("same", "same", "same");
  const [first, , third] = await handles("same");
  remote.type(1, "sa", "-");
  sync();
  remote.typeOver(1, "sa-me", "same");
  sync();
  remote.typeOver(1, "same", "other");
  sync();
  equal([await replace(first, "1"), await replace(third, "3")], ["ok", "ok"]);
  await shows("1", "other", "3");
}

export async function anEmojiIsTypedOver() {
  const { remote, sync, shows } = await setUp("same", "😀 same", "same");
  const [first, second, third] = await handles("same");
  remote.typeOver(1, "😀", "😁"); // they start with the same code unit
  sync();
  equal([await replace(first, "1"), await replace(second, "2"), await replace(third, "3")], ["ok", "ok", "ok"]);
  await shows("1", "😁 2", "3");
}

export async function aDeletedTwinIsNotMistakenForTheOther() {
  const { remote, sync, shows } = await setUp("same", "same", "end");
  const [first] = await handles("same");
  remote.removeBlock(0);
  sync();
  equal(await replace(first, "X"), "stale-handle");
  await shows("same", "end");
}

export async function bothEditOnePlace() {
  const { person, remote, sync, shows } = await setUp("gone", "stays");
  const stays = await find("stays");
  await rename("gone", "going");
  person.type(1, "stays", " a");
  remote.removeBlock(0);
  remote.type(0, "stays", " a");
  sync();
  equal(await replace(stays, "is"), "ok");
  await shows("is a a");
}

// Both type, delete and press Enter at random in every other paragraph. The handles
// in the paragraphs between must stay on their words.
export async function randomEditsElsewhere() {
  const words = ["alpha", "bravo", "charlie"];
  const { editor, views, view, sync } = await setUp(...words.flatMap((word) => ["0 0 0", `the ${word} here`]), "0 0 0");
  const held = await Promise.all(words.map(find));
  let seed = 1;
  const below = (n) => (seed = (seed * 48271) % 2147483647) % n;
  for (let round = 0; round < 60; round++) {
    for (let edits = 1 + below(4); edits > 0; edits--) {
      const { state, dispatch } = views[below(2)];
      const scratch = [];
      state.doc.forEach((block, pos) => block.textContent.includes("here") || scratch.push([pos + 1, block.content.size]));
      const [start, size] = scratch[below(scratch.length)];
      const pos = start + below(size + 1);
      const kind = below(8);
      if (kind === 0) dispatch(state.tr.split(pos));
      else if (kind < 3 && pos > start) dispatch(state.tr.delete(pos - 1, pos));
      else dispatch(state.tr.insertText("0 1"[below(3)], pos));
    }
    sync();
    const ranges = await Promise.all(held.map((handle) => editor.range(handle)));
    equal([round, ranges.map((range) => range && view.state.doc.textBetween(range.from, range.to))], [round, words]);
    equal(view.state.schema.nodeFromJSON(await editor.doc()).toJSON(), views[1].state.doc.toJSON());
  }
}

// Tiptap does this when a menu mounts, and Yjs then draws the whole document anew.
export async function handlesOutliveNewPlugins() {
  const { view, remote, sync, shows } = await setUp("red", "green");
  const green = await find("green");
  view.updateState(view.state.reconfigure({ plugins: view.state.plugins }));
  remote.type(0, "red", "!");
  sync();
  equal(await replace(green, "gold"), "ok");
  await shows("red!", "gold");
}

export async function theCaretStays() {
  const { view, shows } = await setUp("red green");
  view.dispatch(view.state.tr.setSelection(TextSelection.create(view.state.doc, 5, 10)));
  await rename("red", "yellow");
  await shows("yellow green");
  equal((await call("get_view")).selection.text, "green");
}
