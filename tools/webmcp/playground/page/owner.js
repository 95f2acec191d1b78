// The panel in which the document's owner answers asks, proposals and threads.

import { button, byId, h } from "./dom.js";

/** @import { Answer, Ask, Editor, Hunk, Proposal, Stet, Thread } from "stet-webmcp" */

/** @typedef {(action: () => Promise<unknown>) => Promise<void>} Act Runs an action, and shows what came of it. */

export const owner = "You";

/** @param {Hunk} hunk */
function diff({ where, pieces }) {
  const words = pieces.map((piece) =>
    piece.old === piece.new ? piece.old : h("span", {}, piece.old !== "" && h("del", {}, piece.old), piece.new !== "" && h("ins", {}, piece.new)));
  return h("div", { className: "hunk" }, h("div", { className: "hint" }, where), h("p", {}, ...words));
}

/** @param {Parameters<typeof h>[2][]} children */
const row = (...children) => h("div", { className: "row" }, ...children);

/**
 * @param {Ask} ask
 * @param {{signal: AbortSignal}} context
 * @returns {Promise<Answer>}
 */
export function approve({ tool, diff: hunks, action }, { signal }) {
  return new Promise((resolve) => {
    /** @param {Answer} answer */
    const give = (answer) => () => {
      card.remove();
      resolve(answer);
    };
    const card = h("article", { className: "card waiting" },
      h("h3", {}, h("code", {}, tool), " asks"),
      action !== "" && h("p", { className: "hunk" }, action),
      ...hunks.map(diff),
      row(button("Allow once", give("once"), "primary"), button("Always", give("always")), button("Deny", give("deny"))));
    signal.addEventListener("abort", give("deny"));
    byId("asks").append(card);
  });
}

/**
 * @param {Stet} stet
 * @param {string[]} grants
 * @param {Act} act
 */
export function showGrants(stet, grants, act) {
  byId("grants").replaceChildren(...grants.map((tool) =>
    row(h("span", { className: "hint" }, h("code", {}, tool), " is always allowed"), button("Revoke", () => act(() => stet.revoke(tool)), "link end"))));
}

/**
 * @param {Editor} editor
 * @param {Proposal[]} proposals
 * @param {Act} act
 */
export function showProposals(editor, proposals, act) {
  byId("proposals").replaceChildren(...proposals.map(({ id, author, summary, draft, changes }) => {
    const open = changes.filter(({ conflict }) => !conflict).map(({ number }) => number);
    return h("article", { className: "card" },
      h("h3", {}, `From ${author}`, h("span", { className: "tag" }, draft ? "draft" : "submitted")),
      summary !== "" && h("p", {}, summary),
      ...changes.map(({ number, diff: hunks, conflict }) =>
        h("div", { className: "change" }, ...hunks.map(diff), row(
          conflict ? h("span", { className: "tag bad", title: conflict }, "conflict") : button("Accept", () => act(() => editor.accept(id, [number])), "link"),
          button("Reject", () => act(() => editor.reject(id, [number])), "link")))),
      changes.length > 1 && row(
        open.length > 0 && button(open.length < changes.length ? "Accept the rest" : "Accept all", () => act(() => editor.accept(id, open)), "primary"),
        button("Reject all", () => act(() => editor.reject(id)))));
  }));
}

/** @type {Map<number, HTMLInputElement>} Each thread's reply, which outlives its card. */
const replies = new Map();

/**
 * @param {Editor} editor
 * @param {Thread[]} threads
 * @param {Act} act
 */
export function showThreads(editor, threads, act) {
  const focused = document.activeElement;
  byId("threads").replaceChildren(...threads.map(({ id, resolved, text, range, comments }) => {
    const reply = replies.get(id) ?? h("input", { placeholder: "Reply", ariaLabel: "Reply", required: true });
    replies.set(id, reply);
    /** @param {Event} event */
    const onsubmit = (event) => {
      event.preventDefault();
      act(() => editor.reply(id, owner, reply.value).then(() => (reply.value = "")));
    };
    return h("article", { className: resolved ? "card resolved" : "card" },
      h("h3", {}, h("q", {}, text), !range && h("span", { className: "tag bad" }, "text gone")),
      ...comments.map(({ author, body }) => h("p", {}, h("b", {}, author), " ", body)),
      h("form", { className: "row", onsubmit }, !resolved && reply,
        button(resolved ? "Reopen" : "Resolve", () => act(() => (resolved ? editor.reopen(id) : editor.resolve(id))), "link")));
  }));
  if (focused instanceof HTMLInputElement) focused.focus();
}
