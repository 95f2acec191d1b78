// The command that makes, changes or removes a link, and its dialog.

import { byId } from "./dom.js";
import { mark } from "./schema.js";

/** @import { Command, EditorState } from "prosemirror-state" */

const link = mark("link");
const dialog = byId("link", HTMLDialogElement);
const field = byId("address", HTMLInputElement);
byId("keep-link").onclick = () => dialog.close();
field.oninput = () => field.setCustomValidity(addressOf(field.value) === null ? "Give a web, mail or phone address." : "");

/**
 * Returns what was typed as an address, or null if it is not a safe one.
 * @param {string} typed
 */
function addressOf(typed) {
  const text = typed.trim();
  const startsWithHost = /^[\w-]+(\.[\w-]+)+([:/?#]|$)/.test(text);
  const address = startsWithHost ? `https://${text}` : text;
  const protocol = URL.parse(address, location.href)?.protocol ?? "";
  return ["http:", "https:", "mailto:", "tel:"].includes(protocol) ? address : null;
}

/**
 * Returns the selection, or else the whole link that the caret is in.
 * @param {EditorState} state
 */
function target({ selection: { from, to, empty, $from } }) {
  const around = empty && link.isInSet($from.marks());
  if (!around) return { from, to };
  const { parent } = $from;
  let [first, end] = [$from.index(), $from.index()];
  while (around.isInSet(parent.maybeChild(first - 1)?.marks ?? [])) first--;
  while (around.isInSet(parent.maybeChild(end)?.marks ?? [])) end++;
  return { from: $from.posAtIndex(first), to: $from.posAtIndex(end) };
}

/** @type {Command} */
export function editLink(state, dispatch, view) {
  const { from, to } = target(state);
  if (from === to || !state.selection.$from.parent.type.allowsMarkType(link)) return false;
  if (!dispatch || !view) return true;
  field.value = link.isInSet(state.doc.nodeAt(from)?.marks ?? [])?.attrs.href ?? "";
  field.setCustomValidity("");
  dialog.onsubmit = () => {
    const { from, to } = target(view.state); // the agent may have written meanwhile
    const href = addressOf(field.value);
    const { tr } = view.state;
    view.dispatch(href ? tr.addMark(from, to, link.create({ href })) : tr.removeMark(from, to, link));
  };
  dialog.onclose = () => view.focus();
  dialog.showModal();
  field.select();
  return true;
}
