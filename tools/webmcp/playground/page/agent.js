// The panel from which a person plays the agent. Its forms come from the catalog.

import { button, byId, h } from "./dom.js";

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
/** @type {string[]} The latest handles that any caller was given. */
export let handles = [];
/** The one that forms are filled with. */
export let chosen = "";

/**
 * @param {Stet} tools
 * @param {string} id
 */
export function showTools(tools, id) {
  [stet, editorId, handles, chosen] = [tools, id, [], ""];
  const previous = choice.value || "openleaf_find_text";
  choice.replaceChildren(...stet.tools.map(({ name }) => h("option", { value: name, selected: name === previous }, name)));
  showForm();
}

function showForm() {
  const tool = stet.tools.find(({ name }) => name === choice.value);
  if (!tool) return;
  const { properties = {}, required = [] } = tool.inputSchema;
  const values = { ...examples[tool.name.replace("openleaf_", "")], id: editorId, ...(required.includes("handle") && { handle: chosen }) };
  const [main, more] = [h("div", {}), h("details", {}, h("summary", {}, "More arguments"))];
  for (const [name, schema] of Object.entries(properties)) {
    const value = /** @type {Record<string, string>} */ (values)[name];
    const input = Object.assign(control(schema), { name, value: value ?? "", title: schema.description ?? "", ariaRequired: String(required.includes(name)) });
    const shown = name !== "id" && (value !== undefined || required.includes(name) || ["handle", "text"].includes(name));
    (shown ? main : more).append(h("label", {}, h("span", {}, name), input));
  }
  fields.replaceChildren(main, ...(more.children.length > 1 ? [more] : []));
  byId("about").textContent = tool.description;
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

function readForm() {
  const inputs = /** @type {NodeListOf<HTMLInputElement>} */ (fields.querySelectorAll("[name]"));
  return Object.fromEntries([...inputs].filter(({ value }) => value !== "").map((input) => {
    try {
      return [input.name, input.hasAttribute("data-json") ? JSON.parse(input.value) : input.value];
    } catch {
      return [input.name, input.value]; // the tool says what is wrong with it
    }
  }));
}

/**
 * Shows a result, from this panel or from the browser's agent, and notes its handles.
 * @param {{tool: string, result: Envelope}} call
 */
export function showResult({ tool, result }) {
  /** @type {string[]} */
  const found = [];
  const json = JSON.stringify(result, (key, value) => {
    if (key === "handle" && typeof value === "string") found.push(value);
    return value;
  }, 1);
  byId("result").replaceChildren(...json.split("\n").map((text) => {
    const line = h("div", {}, text.trimStart());
    line.style.paddingLeft = `${text.search(/\S/) + 2}ch`; // a line that wraps hangs
    return line;
  }));
  Object.assign(byId("outcome"), { textContent: result.ok ? "ok" : result.error, className: result.ok ? "tag good" : "tag bad", title: tool });
  if (found.length === 0) return;
  const wasRead = stet.tools.find(({ name }) => name === tool)?.annotations.readOnlyHint;
  handles = [...new Set(wasRead ? found : [...handles, ...found])];
  choose(found[0] ?? "", "[name=handle][aria-required=true]");
}

/**
 * @param {string} handle
 * @param {string} field Selects the input that gets it.
 */
function choose(handle, field) {
  chosen = handle;
  fields.querySelectorAll(field).forEach((input) => Object.assign(input, { value: handle }));
}

/**
 * @param {(string | null)[]} texts What each of the handles names, or null if it is not in the document.
 * @param {() => void} onChoose
 */
export function showHandles(texts, onChoose) {
  byId("handles").replaceChildren(...handles.map((handle, i) => {
    const text = texts[i] ?? null;
    const chip = button(text === null ? "not in the document" : text || "(no text)", () => {
      choose(handle, "[name=handle]");
      onChoose();
    }, text === null ? "chip stale" : "chip");
    return Object.assign(chip, { title: handle, ariaPressed: String(handle === chosen) });
  }));
}

/** @type {Set<AbortController>} */
const running = new Set();

choice.onchange = showForm;
byId("cancel").onclick = () => running.forEach((call) => call.abort());
byId("call").onsubmit = async (event) => {
  event.preventDefault();
  const call = new AbortController();
  running.add(call);
  byId("cancel").hidden = false;
  Object.assign(byId("outcome"), { textContent: "waiting", className: "tag" });
  await stet.call(choice.value, readForm(), { signal: call.signal });
  running.delete(call);
  byId("cancel").hidden = running.size === 0;
};
