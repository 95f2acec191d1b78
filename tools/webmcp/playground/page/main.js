// Starts the tools, and keeps the panels up to date.

import { attach, install, load, writeOf } from "stet-webmcp";
import { showTools } from "./agent.js";
import { byId, ignoreSecondClicks } from "./dom.js";
import { createEditor } from "./editor.js";
import { chosen, handles, handlesPanel, noteHandles } from "./handles.js";
import { endChanges, highlight, scrollTo } from "./highlights.js";
import { approve, grantsPanel, owner, proposalsPanel, threadsPanel } from "./owner.js";
import { showResult, showWaiting } from "./result.js";
import { showTries } from "./tries.js";

/** @import { Transaction } from "prosemirror-state" */
/** @import { Options } from "stet-webmcp" */

const modes = byId("mode", HTMLFieldSetElement);
let mode = "direct";
let started = false;
/** @type {Map<string, Transaction>} Each tool's latest write, until its call has ended. */
const writes = new Map();

const view = createEditor((tr) => {
  const via = writeOf(tr)?.via;
  if (via) writes.set(via, tr);
  refreshSoon();
});

/**
 * Brings what a call has led to into sight, unless the person is writing.
 * @param {Element | null} element
 */
function reveal(element) {
  if (!document.activeElement?.matches(".ProseMirror, #owner input")) element?.scrollIntoView({ block: "nearest" });
}

/** @type {Options} */
const options = {
  comments: true,
  proposals: true,
  author: "Agent",
  approve(ask, { signal }) {
    if (mode === "direct") return "once";
    const answer = approve(ask, signal);
    if (!byId("cancel").hidden) showWaiting("It waits for your answer, under Approvals.");
    reveal(byId("asks").lastElementChild);
    return answer;
  },
  async onCall(call) {
    const { tool, result } = call;
    const written = result.ok && !result.staged ? writes.get(tool) : undefined;
    writes.delete(tool);
    showResult(call, written);
    noteHandles(tool, result);
    if (written) endChanges();
    await refresh();
    if (!view.hasFocus() && (written || result.matches)) scrollTo(view, written ? ".changed, .removed" : ".chosen");
    reveal(result.staged ? byId("proposals").lastElementChild : byId("answer"));
  },
};

let refreshing = false;

/** Refreshes within a moment, however fast changes keep coming. */
function refreshSoon() {
  if (refreshing || !started) return;
  refreshing = true;
  setTimeout(() => {
    refreshing = false;
    refresh();
  }, 50);
}

async function refresh() {
  if (!started) return;
  try {
    const [{ doc }, listed] = [view.state, handles];
    const [threads, proposals, grants, ranges] = await Promise.all([
      editor.threads(), editor.proposals(), stet.grants(), Promise.all(listed.map(({ handle }) => editor.range(handle))),
    ]);
    showThreads(threads);
    showProposals(proposals);
    showGrants(grants);
    // The ranges are of the document as it was.
    if (view.state.doc !== doc || handles !== listed || view.composing) return refreshSoon();
    const held = listed.map((entry, i) => ({ ...entry, range: ranges[i] }));
    showHandles(held.map(({ handle, range }) => ({ handle, text: range ? doc.textBetween(range.from, range.to, " ") : null })));
    highlight(view, [
      ...held.flatMap(({ range, found }) => (range && found ? [{ ...range, kind: "handle" }] : [])),
      ...held.flatMap(({ range, found, handle }) => (range && found && handle === chosen ? [{ ...range, kind: "chosen" }] : [])),
      ...threads.flatMap(({ range, resolved }) => (range && !resolved ? [{ ...range, kind: "thread" }] : [])),
    ]);
  } catch (error) {
    showProblem(error);
  }
}

/** @param {unknown} error */
function showProblem(error) {
  const problem = byId("problem");
  Object.assign(problem, { hidden: !error, textContent: String(error instanceof Error ? error.message : error).replace(/^stet: /, "") });
  if (error) problem.scrollIntoView({ block: "nearest" });
}

let acting = false;

/**
 * Takes one decision at a time: until the panels show it, another would be made on
 * what is no longer there.
 * @type {import("./owner.js").Act}
 */
async function act(action) {
  if (acting) return;
  acting = true;
  const { doc } = view.state;
  await action().then(() => showProblem(""), showProblem);
  await refresh();
  acting = false;
  if (view.state.doc === doc) return;
  endChanges();
  scrollTo(view, ".changed, .removed");
}

/** @param {string} next */
async function setMode(next) {
  modes.ariaBusy = "true";
  mode = next;
  await stet.setProposing(mode === "propose");
  showTools(stet, editor.id);
  Object.assign(byId("status"), installed
    ? { className: "on", textContent: "Your browser's agent can edit too" }
    : { className: "", textContent: "No WebMCP here; the panel still works" });
  modes.ariaBusy = "false";
}

// One set of tools serves every mode, so threads, handles and grants outlast a switch.
const installed = await install(options);
const stet = installed ?? (await load(options));
const editor = /** @type {import("stet-webmcp").Editor} */ (await attach(view, { stet, id: "article", label: "Returns and refunds" }));

const showThreads = threadsPanel(editor, act);
const showProposals = proposalsPanel(editor, act);
const showGrants = grantsPanel(stet, act);
const showHandles = handlesPanel(() => refresh().then(() => scrollTo(view, ".chosen")));

modes.onchange = ({ target }) => setMode(/** @type {HTMLInputElement} */ (target).value).catch(showProblem);
byId("comment").onsubmit = (event) => {
  event.preventDefault();
  const body = byId("body", HTMLInputElement);
  act(async () => {
    if (view.state.selection.empty) throw new Error("Select some text in the document first.");
    await editor.comment(view.state.selection, owner, body.value);
    body.value = "";
  });
};
["owner", "agent", "tries"].forEach((id) => ignoreSecondClicks(byId(id)));

await setMode(mode);
// The person may have typed over that text while the engine was loading.
await editor.comment("five working days", owner, "Is this still true? Please check, and fix it if not.").catch(() => {});
started = true;
await refresh();
showTries();
modes.disabled = false;
