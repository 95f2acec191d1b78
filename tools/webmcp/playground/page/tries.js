// The things that a newcomer can try with one click. Each fills in the agent's form
// and runs it, so that what it did can be read there and changed.

import { play } from "./agent.js";
import { button, byId } from "./dom.js";

/** @param {object} op */
const edit = (op) => play("openleaf_edit", { ops: JSON.stringify([op], null, 1).replace(/\[\s+\{\s+/, "[{").replace(/\s+\}\s+\]$/, "}]") });

/**
 * Returns the text that the document has, then the other, so that a try can be repeated.
 * @param {string} first
 * @param {string} second
 */
const swap = (first, second) => (byId("paper").textContent.includes(first) ? [first, second] : [second, first]);

/** @type {Record<string, () => Promise<unknown>>} */
const tries = {
  "Edit two places"() {
    const [text, html] = swap("30 days", "60 days");
    return edit({ op: "replace", text, all: true, html });
  },
  async "Type beside you"() {
    const found = await play("openleaf_find_text", { text: "pay the postage" });
    if (found?.ok && found.matches.length > 0) await play("openleaf_type_text", { text: ", wherever you live and whatever the parcel weighs", delay_ms: "150" });
  },
  "Slip in a script"() {
    const [text, other] = swap("store credit", "vouchers");
    return edit({ op: "replace", text, html: `<b onclick='steal()'>${other}</b><script>steal()</script>` });
  },
  "Aim vaguely": () => edit({ op: "replace", text: "Acme", html: "Apex" }),
};

export function showTries() {
  byId("tries").append(...Object.entries(tries).map(([label, run]) => button(label, run)));
}
