// The form from which a person plays the agent. Its fields come from the catalog.

import { byId, h } from "./dom.js";
import { chosen } from "./handles.js";
import { showNotSent, showWaiting } from "./result.js";

/** @import { Envelope, Stet } from "stet-webmcp" */

const choice = byId("tool", HTMLSelectElement);
const fields = byId("fields");

/** @type {Record<string, Record<string, string>>} What a form starts with. */
const examples = {
  find_text: { text: "30 days" },
  replace_at: { html: "<b>60 days</b>" },
  insert_html: { html: " or so", position: "after" },
  apply_command: { command: "italic" },
  edit: { ops: JSON.stringify([{ op: "replace", text: "Acme", all: true, html: "Acme Cloud" }], null, 1).replace(/\n {2}/g, " ") },
  type_text: { text: " (counted from the day of delivery)", delay_ms: "60" },
  submit_proposal: { summary: "Use the new name." },
};

/** @type {Stet} */
let stet;
let editorId = "";

/**
 * Lists the catalog. A form that is still in it keeps what has been typed.
 * @param {Stet} tools
 * @param {string} id
 */
export function showTools(tools, id) {
  [stet, editorId] = [tools, id];
  const previous = choice.value;
  const wanted = stet.tools.some(({ name }) => name === previous) ? previous : "openleaf_find_text";
  choice.replaceChildren(...stet.tools.map(({ name, title }) => h("option", { value: name, selected: name === wanted }, title)));
  if (wanted !== previous) showForm();
}

/** @param {Record<string, string>} [given] Values in place of the examples. */
function showForm(given) {
  const tool = stet.tools.find(({ name }) => name === choice.value);
  if (!tool) return;
  const { properties = {}, required = [] } = tool.inputSchema;
  /** @type {Record<string, string>} */
  const values = { ...examples[tool.name.replace("openleaf_", "")], ...given, id: editorId, ...(required.includes("handle") && { handle: chosen }) };
  const [main, more] = [h("div", {}), h("details", {}, h("summary", {}, "More arguments"))];
  for (const [name, schema] of Object.entries(properties)) {
    const value = values[name];
    const input = Object.assign(control(schema), { name, value: value ?? "", title: schema.description ?? "", ariaRequired: String(required.includes(name)) });
    const shown = name !== "id" && (value !== undefined || required.includes(name) || ["handle", "text"].includes(name));
    (shown ? main : more).append(h("label", {}, h("span", {}, name), input));
  }
  fields.replaceChildren(main, ...(more.children.length > 1 ? [more] : []));
  byId("name").textContent = tool.name;
  byId("description").textContent = tool.description;
  byId("hints").textContent = tool.annotations.readOnlyHint ? "read-only" : "";
  byId("run", HTMLButtonElement).disabled = false;
}

/**
 * Returns an input for a property. One whose text is JSON is marked so.
 * @param {{type?: string, enum?: string[]}} schema
 */
function control({ type, enum: values }) {
  const options = type === "boolean" ? ["true", "false"] : values;
  const input = options ? h("select", {}, ...["", ...options].map((value) => h("option", { value }, value)))
    : type === "string" || type === "integer" ? h("input", { autocomplete: "off", spellcheck: false })
    : h("textarea", { rows: 5, spellcheck: false });
  input.toggleAttribute("data-json", type !== "string");
  return input;
}

/**
 * Returns the form's arguments, or else why it cannot be sent.
 * @returns {Record<string, unknown> | string}
 */
function readForm() {
  /** @type {Record<string, unknown>} */
  const args = {};
  for (const input of /** @type {NodeListOf<HTMLInputElement>} */ (fields.querySelectorAll("[name]"))) {
    const { name, value } = input;
    if (value === "" && name === "handle" && input.ariaRequired === "true") return "Nothing is aimed at. Find some text first.";
    if (value === "") continue;
    try {
      args[name] = input.hasAttribute("data-json") ? JSON.parse(value) : value;
    } catch {
      return `“${name}” is not ${input instanceof HTMLTextAreaElement ? "valid JSON. Check its quotes, commas and brackets" : "a number"}.`;
    }
  }
  return args;
}

/** @type {Set<AbortController>} */
const running = new Set();

/** @returns {Promise<Envelope | void>} */
async function run() {
  const args = readForm();
  if (typeof args === "string") return showNotSent(args);
  const call = new AbortController();
  const cancel = byId("cancel");
  running.add(call);
  cancel.hidden = false;
  showWaiting(choice.value === "openleaf_type_text" ? "The agent is typing. It stops as soon as you edit the document." : "Running…");
  const result = await stet.call(choice.value, args, { signal: call.signal });
  running.delete(call);
  if (running.size === 0 && document.activeElement === cancel) byId("run").focus();
  cancel.hidden = running.size === 0;
  return result;
}

/**
 * Fills in the form for a tool, and runs it.
 * @param {string} tool
 * @param {Record<string, string>} values
 */
export function play(tool, values) {
  choice.value = tool;
  showForm(values);
  return run();
}

choice.onchange = () => showForm();
byId("cancel").onclick = () => running.forEach((call) => call.abort());
byId("call").onsubmit = (event) => {
  event.preventDefault();
  run();
};
