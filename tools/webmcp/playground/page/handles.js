// The handles that the agent holds, and the one that the form aims at.

import { button, byId, list, setText } from "./dom.js";

/** @import { Envelope } from "stet-webmcp" */

/** @type {{handle: string, found: boolean}[]} Those that a search has found, and those that writes have returned since. */
export let handles = [];
/** The one that forms are filled with, or "". */
export let chosen = "";

/**
 * @param {string} handle
 * @param {string} selector The inputs that get it, beside any that holds the last one.
 */
function choose(handle, selector) {
  for (const input of byId("fields").querySelectorAll("input")) {
    const heldLast = input.name === "handle" && chosen !== "" && input.value === chosen;
    if (heldLast || input.matches(selector)) input.value = handle;
  }
  chosen = handle;
}

/**
 * Notes the handles in a result. A search starts afresh, so after one that fails or
 * finds nothing, nothing is aimed at.
 * @param {string} tool
 * @param {Envelope} result
 */
export function noteHandles(tool, result) {
  if (tool === "openleaf_find_text" || tool === "openleaf_get_structure") {
    /** @type {{handle: string}[]} */
    const found = result.matches ?? result.outline ?? [];
    handles = found.map(({ handle }) => ({ handle, found: true }));
    choose(found[0]?.handle ?? "", "[name=handle][aria-required=true]");
  } else if (result.ok && typeof result.handle === "string") {
    if (!handles.some(({ handle }) => handle === result.handle)) handles = [...handles, { handle: result.handle, found: false }];
    choose(result.handle, "[name=handle][aria-required=true]");
  }
}

/**
 * Returns a function that shows each handle with its text, which is null if it is
 * not in the document.
 * @param {() => void} onChoose
 * @returns {(items: {handle: string, text: string | null}[]) => void}
 */
export function handlesPanel(onChoose) {
  return list(byId("handles"), ({ handle }) => handle, ({ handle }) => {
    const element = button("", () => {
      choose(handle, "[name=handle]");
      onChoose();
    });
    return {
      element,
      update({ text }) {
        setText(element, text === null ? "not in the document" : text || "(no text)");
        Object.assign(element, { className: text === null ? "chip stale" : "chip", title: handle, ariaPressed: String(handle === chosen) });
      },
    };
  });
}
