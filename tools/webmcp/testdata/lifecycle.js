import { attach, install, load } from "stet-webmcp";
import { connect } from "./stet/engine.js";
import { afterwards, call, equal, find, installed, names, outcome, rejects, rename, setUp, shadow, until, viewOf } from "./harness.js";

const post = { id: "post", html: "<p>red</p>" };

export async function registersTheCatalog() {
  const stet = await installed();
  const tools = await document.modelContext.getTools();
  equal(await names(), stet.tools.map(({ name }) => name).sort());
  const facts = (name) => {
    const { title, annotations: a } = tools.find((tool) => tool.name === name);
    return [title !== "", a.readOnlyHint, a.untrustedContentHint, a.consequentialHint];
  };
  equal(facts("openleaf_find_text"), [true, true, true, false]);
  equal(facts("openleaf_replace_at"), [true, false, false, true]);
}

export async function signalTearsDown() {
  const end = new AbortController();
  const { stet, view } = await setUp("<p>red</p>", { options: { signal: end.signal } });
  end.abort();
  equal(await names(), []);
  equal(outcome(await stet.call("openleaf_list_editors")), "refused");
  equal(view.updateState === Object.getPrototypeOf(view).updateState, true);
  equal(await attach(view), null);

  await installed({ prefix: "doc_" });
  equal((await attach(view, { id: "again" })).id, "again");
  equal((await names()).includes("doc_reveal"), true);
}

export async function abortedBeforeReady() {
  equal(await install({ signal: AbortSignal.abort() }), null);
  const end = new AbortController();
  const pending = install({ signal: end.signal });
  end.abort();
  equal(await pending, null);
  equal(await names(), []);
}

export async function partialFailureLeavesNothing() {
  const other = new AbortController();
  afterwards(() => other.abort());
  await document.modelContext.registerTool({ name: "openleaf_find_text", description: "Another's.", execute: () => "" }, { signal: other.signal });
  await rejects(install(), /Error/);
  equal(await names(), ["openleaf_find_text"]);
  other.abort();
  equal((await installed()).tools.length, (await names()).length);
}

export async function missingEngineRejects() {
  await rejects(install({ wasm: "stet/absent.wasm" }), /404/);
  equal(await names(), []);
}

export async function secondInstallIsIgnored() {
  const options = { allow: ({ readOnly }) => readOnly };
  const copy = await import("./stet/stet.js?copy");
  const [first, second, third] = await Promise.all([installed(options), install({ allow: () => true }), copy.install({ prefix: "x_" })]);
  equal([first === second, first === third], [true, true]);
  options.allow = () => true;
  await first.open(post);
  equal(outcome(await call("get_document")), "ok");
  equal(await rename("red", "blue"), "refused");
}

export async function onlyTrueAllows() {
  let answer, asked;
  const stet = await installed({ allow: (request) => ((asked = request), answer()) });
  await stet.open(post);
  for (answer of [() => 1, () => "true", () => ({}), async () => true, () => undefined, () => false, () => JSON.parse("{")]) {
    equal(outcome(await call("get_document")), "refused");
  }
  answer = () => true;
  equal(outcome(await call("get_document")), "ok");
  equal([asked.tool, asked.editor, asked.readOnly], ["openleaf_get_document", "post", true]);
}

export async function olderAPIAndExposedTo() {
  const registered = [];
  shadow(document, "modelContext", undefined);
  shadow(navigator, "modelContext", { registerTool: (tool, options) => void registered.push({ tool, options }) });
  const { stet } = await setUp("<p>red</p>", { options: { exposedTo: ["https://agent.example"] } });
  equal(registered.map(({ tool }) => tool.name), stet.tools.map(({ name }) => name));
  for (const { options } of registered) equal(options.exposedTo, ["https://agent.example"]);
  equal(JSON.parse(await registered.find(({ tool }) => tool.name === "openleaf_get_document").tool.execute({ id: "post" })).html, "<p>red</p>");
  stet.close();
  equal(registered.every(({ options }) => options.signal.aborted), true);
}

export async function withoutTheAPI() {
  shadow(document, "modelContext", undefined);
  const used = [];
  shadow(globalThis, "fetch", (url) => used.push(url));
  for (const method of ["log", "info", "debug", "warn", "error"]) shadow(console, method, (text) => used.push(text));
  const view = viewOf("<p>red</p>");
  const { dispatch } = view;
  equal([await install({ wasm: "elsewhere.wasm" }), await attach(view), view.dispatch === dispatch, used], [null, null, true, []]);
}

export async function loadRegistersNothing() {
  const stet = await load();
  afterwards(() => stet.close());
  const file = await stet.open({ file: "a.md", source: "*red*  green\r\n" });
  await stet.call("openleaf_edit", { id: "a.md", ops: [{ op: "replace", text: "green", html: "blue" }] });
  equal([await file.source(), await names()], ["*red*  blue\r\n", []]);
  await rejects(stet.open({ schema: "none", html: "" }), /no schema is called "none"/);
}

export async function survivesAPanic() {
  const stet = await installed();
  await stet.open(post);
  const handle = await find("red");
  // In Go, an exception from the page is a panic. This session shares the engine.
  const send = await connect(undefined, () => JSON.parse("{"));
  await send("start");
  const id = await send("open", { view: true, html: "<p>a</p>" });
  await rejects(send("follow", { id, size: 0 }), /follow panicked/);
  equal(await send("html", { id }), "<p>a</p>");
  equal(outcome(await call("replace_at", { handle, html: "blue" })), "ok");
}

export async function viewToolsComeAndGo() {
  const stet = await installed();
  const plain = await names();
  const [a, b] = [viewOf("<p>a</p>"), viewOf("<p>b</p>")];
  const [first, , same] = await Promise.all([attach(a), attach(b), attach(a)]);
  equal(first === same, true);
  equal((await names()).filter((name) => !plain.includes(name)), ["openleaf_reveal", "openleaf_type_text"]);
  await first.close();
  equal((await names()).length, plain.length + 2);
  b.destroy();
  await until(async () => (await names()).length === plain.length);
  equal((await stet.call("openleaf_list_editors")).editors, []);
}

export async function approvals() {
  const asks = [];
  const approve = (ask, { signal }) => new Promise((answer) => asks.push({ ask, signal, answer }));
  const { stet, type, shows } = await setUp("<p>red</p><p>green</p>", { options: { approve } });
  const asked = async (n) => (await until(() => asks.length > n), asks[n]);

  const allowed = rename("green", "blue");
  const { ask, answer } = await asked(0);
  equal([ask.tool, ask.editor, ask.diff[0].old, ask.diff[0].new], ["openleaf_edit", "post", "<p>green</p>", "<p>blue</p>"]);
  type("dark ", 1);
  answer("once");
  equal(await allowed, "ok");

  const end = new AbortController();
  const cancelled = stet.call("openleaf_edit", { id: "post", ops: [{ op: "delete", text: "blue" }] }, end);
  const late = await asked(1);
  end.abort();
  equal(outcome(await cancelled), "refused");
  await until(() => late.signal.aborted);
  late.answer("always");
  equal(await stet.grants(), []);
  await shows("<p>dark red</p><p>blue</p>");
}

export async function deniedOrCancelled() {
  const asks = [];
  const seen = [];
  const approve = () => new Promise((answer) => asks.push(answer));
  const onCall = ({ input, denied, cancelled }) => seen.push([input.ops[0].text, denied, cancelled]);
  const { stet } = await setUp("<p>red green blue</p>", { options: { approve, onCall } });
  const remove = (text, options) => stet.call("openleaf_edit", { id: "post", ops: [{ op: "delete", text }] }, options);

  // Two calls wait at once, and end in the other order.
  const end = new AbortController();
  const cancelled = remove("red", end);
  await until(() => asks.length === 1);
  const denied = remove("green");
  await until(() => asks.length === 2);
  asks[1]("deny");
  await denied;
  end.abort();
  for (const { message } of [await cancelled, await remove("blue", end)]) {
    equal(message.split(": ").at(-1), "it was canceled. Nothing was changed, and the same call may work later.");
  }
  await remove("absent");
  equal(seen, [["green", true, false], ["red", false, true], ["blue", false, true], ["absent", false, false]]);
}
