// The libraries that a browser cannot import as they are installed.

export { Editor as Tiptap } from "@tiptap/core";
export { Collaboration } from "@tiptap/extension-collaboration";
export { StarterKit } from "@tiptap/starter-kit";
export * as collab from "prosemirror-collab";
export * as yProsemirror from "y-prosemirror";
export * as Y from "yjs";
