// Starts the tools in the chosen mode, and keeps the panels up to date.

import { attach, install, load } from "stet-webmcp";
import { chosen, handles, showHandles, showResult, showTools } from "./agent.js";
import { byId } from "./dom.js";
import { createEditor, highlight } from "./editor.js";
import { approve, owner, showGrants, showProposals, showThreads } from "./owner.js";

/** @import { Editor, Stet } from "stet-webmcp" */

/** @type {{stet: Stet, editor: Editor, mode: string} | null} */
let current = null;
let timer = 0;
const modes = byId("mode", HTMLFieldSetElement);
const view = createEditor(refreshSoon);

function refreshSoon() {
  clearTimeout(timer);
  timer = setTimeout(() => refresh().catch(showProblem), 50);
}

async function refresh() {
  if (!current) return;
  const { stet, editor, mode } = current;
  const [{ doc }, listed] = [view.state, handles];
  const [threads, proposals, grants, ranges] = await Promise.all([
    editor.threads(), editor.proposals(), mode === "ask" ? stet.grants() : [], Promise.all(listed.map((handle) => editor.range(handle))),
  ]);
  if (view.state.doc !== doc || handles !== listed || view.composing) return refreshSoon();
  showThreads(editor, threads, act);
  showProposals(editor, proposals, act);
  showGrants(stet, grants, act);
  showHandles(ranges.map((range) => range && doc.textBetween(range.from, range.to, " ")), refreshSoon);
  highlight(view, [
    ...ranges.flatMap((range, i) => (range ? [{ ...range, kind: listed[i] === chosen ? "handle chosen" : "handle" }] : [])),
    ...threads.flatMap(({ range, resolved }) => (range && !resolved ? [{ ...range, kind: "thread" }] : [])),
  ]);
  // Another mode starts the tools anew, which would drop what waits.
  modes.disabled = proposals.length > 0;
  modes.title = modes.disabled ? "Decide on the proposals first" : "";
}

/** @param {unknown} error */
function showProblem(error) {
  Object.assign(byId("problem"), { hidden: !error, textContent: String(error instanceof Error ? error.message : error).replace(/^stet: /, "") });
}

/** @type {import("./owner.js").Act} */
async function act(action) {
  await action().then(() => showProblem(""), showProblem);
  refreshSoon();
}

/** @param {string} mode */
async function start(mode) {
  const previous = current;
  current = null;
  modes.disabled = true;
  const threads = await previous?.editor.threads();
  previous?.stet.close();

  /** @type {import("stet-webmcp").Options} */
  const options = {
    comments: true,
    proposals: mode === "propose",
    approve: mode === "ask" ? approve : undefined,
    author: "Agent",
    onCall: (call) => (showResult(call), refreshSoon()),
  };
  const installed = await install(options);
  const stet = installed ?? (await load(options));
  const editor = await attach(view, { stet, id: "article", label: "Returns and refunds" });
  if (!editor) throw new Error("the editor could not be attached");

  if (!threads) await editor.comment("five working days", owner, "Is this still true? Please check, and fix it if not.");
  for (const { range, resolved, comments: [first, ...replies] } of threads?.toSorted((a, b) => a.id - b.id) ?? []) {
    if (!range || !first) continue;
    const { id } = await editor.comment(range, first.author, first.body);
    for (const { author, body } of replies) await editor.reply(id, author, body);
    if (resolved) await editor.resolve(id);
  }
  current = { stet, editor, mode };
  showTools(stet, editor.id);
  Object.assign(byId("status"), installed
    ? { className: "on", textContent: `${stet.tools.length} tools on WebMCP` }
    : { className: "", textContent: "No WebMCP in this browser; the panel still works" });
}

modes.onchange = ({ target }) => act(() => start(/** @type {HTMLInputElement} */ (target).value));
byId("comment").onsubmit = (event) => {
  event.preventDefault();
  const body = byId("body", HTMLInputElement);
  act(async () => {
    if (view.state.selection.empty) throw new Error("Select some text in the document first.");
    await current?.editor.comment(view.state.selection, owner, body.value);
    body.value = "";
  });
};
await act(() => start("direct"));
