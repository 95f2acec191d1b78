// The package's entry: stet.js, and attach.

export * from "./stet.js";
export { attach, writeOf } from "./view.js";
export { Editor, Headless } from "./editor.js";
