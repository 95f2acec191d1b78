// The panel in which the document's owner answers asks, proposals and threads.

import { showHunk } from "./diff.js";
import { button, byId, h, list, remove, setText } from "./dom.js";

/** @import { Answer, Ask, Editor, Proposal, Stet, Thread } from "stet-webmcp" */
/** @import { Part } from "./dom.js" */

/** @typedef {(action: () => Promise<unknown>) => Promise<void>} Act Runs an action, and shows what came of it. */

export const owner = "You";

/** @param {Parameters<typeof h>[2][]} children */
const row = (...children) => h("div", { className: "row" }, ...children);

/**
 * Puts what a call without a diff would do, given as "Title: {arguments}", into words.
 * @param {string} action
 */
function describe(action) {
  try {
    const start = action.indexOf(": {");
    const { id, handle, delay_ms, ...args } = JSON.parse(action.slice(start + 2));
    return [action.slice(0, start), ...Object.entries(args).map(([name, value]) => `${name}: “${value}”`)].join("\n");
  } catch {
    return action;
  }
}

/**
 * Shows an ask until it is answered or ends.
 * @param {Ask} ask
 * @param {AbortSignal} signal
 * @returns {Promise<Answer>}
 */
export function approve({ tool, diff, action }, signal) {
  return new Promise((resolve) => {
    /** @param {Answer} answer */
    const give = (answer) => () => {
      remove(card);
      resolve(answer);
    };
    const always = Object.assign(button("Always", give("always")), { title: `Allow every call of ${tool}` });
    const card = h("article", { className: "card waiting" },
      h("h3", {}, diff.length > 0 ? "The agent asks to change this" : "The agent asks to do this"),
      action !== "" && h("p", {}, describe(action)),
      ...diff.map(showHunk),
      row(button("Allow once", give("once"), "primary"), always, button("Deny", give("deny"))));
    signal.addEventListener("abort", give("deny"));
    byId("asks").append(card);
  });
}

/**
 * @param {Stet} stet
 * @param {Act} act
 * @returns {(grants: string[]) => void}
 */
export function grantsPanel(stet, act) {
  return list(byId("grants"), (tool) => tool, (tool) => ({
    element: row(h("span", { className: "hint" }, h("code", {}, tool), " is always allowed"), button("Revoke", () => act(() => stet.revoke(tool)), "link end")),
    update() {},
  }));
}

/** @typedef {Proposal["changes"][number]} Change */

/**
 * @param {(numbers: number[]) => void} accept
 * @param {(numbers: number[]) => void} reject
 * @param {Change} change
 * @returns {Part<Change>}
 */
function changePart(accept, reject, change) {
  const conflict = h("span", { className: "tag bad" }, "the text has changed since");
  const yes = button("Accept", () => accept([change.number]), "link");
  const no = button("Reject", () => reject([change.number]), "link");
  return {
    element: h("div", { className: "change" }, ...change.diff.map(showHunk), row(change.conflict ? conflict : yes, no)),
    update(latest) {
      change = latest;
      conflict.title = change.conflict;
    },
  };
}

/**
 * @param {Editor} editor
 * @param {Act} act
 * @param {Proposal} proposal
 * @returns {Part<Proposal>}
 */
function proposalCard(editor, act, proposal) {
  const accept = (/** @type {number[]} */ numbers) => act(() => editor.accept(proposal.id, numbers));
  const reject = (/** @type {number[]} */ numbers) => act(() => editor.reject(proposal.id, numbers));
  const open = () => proposal.changes.filter(({ conflict }) => !conflict).map(({ number }) => number);

  const [state, summary, changes] = [h("span", { className: "tag" }), h("p", {}), h("div", {})];
  const acceptAll = button("", () => accept(open()), "primary");
  const all = row(acceptAll, button("Reject all", () => reject(proposal.changes.map(({ number }) => number))));
  // A change that reads differently is another one, and a click meant for the old must not take it.
  const showChanges = list(changes, (/** @type {Change} */ change) => JSON.stringify([change.diff, change.conflict !== ""]), (change) => changePart(accept, reject, change));
  const element = h("article", { className: "card", tabIndex: -1 }, h("h3", {}, `From ${proposal.author}`, state), summary, changes, all);
  return {
    element,
    update(latest) {
      proposal = latest;
      setText(state, proposal.draft ? "draft" : "submitted");
      setText(summary, proposal.summary);
      showChanges(proposal.changes);
      setText(acceptAll, open().length < proposal.changes.length ? "Accept the rest" : "Accept all");
      acceptAll.hidden = open().length === 0;
      all.hidden = proposal.changes.length < 2;
    },
  };
}

/**
 * @param {Editor} editor
 * @param {Act} act
 * @returns {(proposals: Proposal[]) => void}
 */
export function proposalsPanel(editor, act) {
  return list(byId("proposals"), ({ id }) => id, (proposal) => proposalCard(editor, act, proposal));
}

/**
 * @param {Editor} editor
 * @param {Act} act
 * @param {Thread} thread
 * @returns {Part<Thread>}
 */
function threadCard(editor, act, thread) {
  const [quote, gone, comments] = [h("q", {}), h("span", { className: "tag bad" }, "text gone"), h("div", {})];
  const reply = h("input", { placeholder: "Reply", ariaLabel: "Reply", required: true });
  const toggle = button("", () => act(() => (thread.resolved ? editor.reopen(thread.id) : editor.resolve(thread.id))), "link end");
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    act(async () => {
      await editor.reply(thread.id, owner, reply.value);
      reply.value = "";
    });
  };
  const element = h("article", { className: "card" },
    h("h3", {}, h("span", { className: "hint" }, `#${thread.id}`), quote, gone),
    comments,
    h("form", { className: "row", onsubmit }, reply, toggle));
  return {
    element,
    update(latest) {
      thread = latest;
      element.classList.toggle("resolved", thread.resolved);
      setText(quote, thread.text);
      gone.hidden = thread.range !== null;
      comments.append(...thread.comments.slice(comments.children.length).map(({ author, body }) => h("p", {}, h("b", {}, author), " ", body)));
      reply.hidden = thread.resolved;
      setText(toggle, thread.resolved ? "Reopen" : "Resolve");
    },
  };
}

/**
 * @param {Editor} editor
 * @param {Act} act
 * @returns {(threads: Thread[]) => void}
 */
export function threadsPanel(editor, act) {
  const show = list(byId("threads"), (/** @type {Thread} */ { id }) => id, (thread) => threadCard(editor, act, thread));
  return (threads) => show(threads.toSorted((a, b) => a.id - b.id)); // resolving one does not move it
}
