// The package's entry: stet.js, and attach.

export * from "./stet.js";
export { attach, writeOf } from "./view.js";
export { Editor, Headless } from "./editor.js";
export { HeadlessView } from "./headless-view.js";

/** @typedef {import("./editor.js").Hunk} Hunk */
/** @typedef {import("./editor.js").Proposal} Proposal */
/** @typedef {import("./editor.js").Thread} Thread */
