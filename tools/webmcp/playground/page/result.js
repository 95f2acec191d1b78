// Says in plain words what came of a call. The envelope itself is one click away.

import { showChanges } from "./diff.js";
import { byId, h } from "./dom.js";

/** @import { Transaction } from "prosemirror-state" */
/** @import { Call, Envelope } from "stet-webmcp" */

/** @type {Record<string, string>} What each error means to the person watching. */
const errors = {
  "invalid-argument": "The tool could not use its arguments.",
  "stale-handle": "The text that it aimed at has changed or is gone, so the write did not land.",
  "stale-revision": "The document has changed since the agent read it.",
  "no-match": "That text is not in the document.",
  "ambiguous-match": "That text is there more than once, and stet does not guess which is meant.",
  "rejected-content": "Nothing safe was left of the content.",
  "invalid-position": "That content does not fit there.",
  "unknown-command": "The editor has no such command.",
  "unsupported-command": "That command cannot run like this.",
  refused: "The call was refused.",
};

/** @type {Record<string, string>} Why typing ended early. */
const stops = {
  "author-edit": ", and was stopped by your edit",
  cancelled: ", and was stopped because the call was cancelled",
  refused: ", and was stopped because the editor took no more",
};

/**
 * @param {number} n
 * @param {string} one
 * @param {string} many
 */
const count = (n, one, many) => `${n} ${n === 1 ? one : many}`;

/**
 * @param {Envelope} result
 * @param {boolean} wrote
 */
function success(result, wrote) {
  if (result.matches?.length === 0) return "No match, so nothing is aimed at.";
  if (result.matches) return `Found ${count(result.matches.length, "match", "matches")}. The outlined one is aimed at.`;
  if (result.outline) return `The outline has ${count(result.outline.length, "block", "blocks")}.`;
  if (result.typed !== undefined) return `Typed ${count(result.typed, "character", "characters")}${stops[result.stopped] ?? ""}.`;
  if (result.dry_run) return "It would work. This was a dry run, so nothing was changed.";
  if (result.staged) return "It is in the agent's draft, under Proposals. The document is unchanged.";
  if (result.proposal) return "The proposal waits for you, under Proposals.";
  return wrote ? "The document was changed:" : "Done. What the agent gets is below.";
}

/**
 * @param {string} outcome
 * @param {"" | "good" | "bad"} tone
 * @param {(HTMLElement | false)[]} summary
 * @param {Envelope} [envelope]
 */
function show(outcome, tone, summary, envelope) {
  Object.assign(byId("outcome"), { textContent: outcome, className: `tag ${tone}` });
  byId("summary").replaceChildren(...summary.filter((part) => part !== false));
  byId("raw").hidden = !envelope;
  const lines = envelope ? JSON.stringify(envelope, null, 1).split("\n") : [];
  byId("result").replaceChildren(...lines.map((text) => {
    const line = h("div", {}, text.trimStart());
    line.style.paddingLeft = `${text.search(/\S/) + 2}ch`; // a line that wraps hangs
    return line;
  }));
}

const sentence = (/** @type {string} */ text) => h("p", {}, text);
const aside = (/** @type {string} */ text) => h("p", { className: "hint" }, text);

/**
 * @param {Call} call
 * @param {Transaction} [write] What the call did to the document.
 */
export function showResult({ result, denied, cancelled }, write) {
  if (result.ok) {
    const removed = result.removed?.length > 0 && aside(`Left out as unsafe or unknown: ${result.removed.join(", ")}.`);
    const changes = write && result.typed === undefined ? showChanges(write.before, write.doc) : [];
    return show("ok", "good", [sentence(success(result, changes.length > 0)), ...changes, removed], result);
  }
  if (denied) return show("refused", "bad", [sentence("You denied it. Nothing was changed.")], result);
  if (cancelled) return show("cancelled", "", [sentence("The call was cancelled. Nothing was changed.")], result);
  const meaning = errors[result.error] ?? "The call failed.";
  return show(result.error, "bad", [sentence(`${meaning} Nothing was changed.`), aside(`The agent is told: ${result.message}`)], result);
}

/** @param {string} text */
export function showWaiting(text) {
  show("waiting", "", [sentence(text)]);
}

/** @param {string} reason Why the form was not sent. */
export function showNotSent(reason) {
  show("not sent", "bad", [sentence(reason)]);
}
