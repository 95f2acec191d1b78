// A Tiptap page for Vite to build.

import { Editor } from "@tiptap/core";
import { StarterKit } from "@tiptap/starter-kit";
import { attach, load } from "stet-webmcp";

async function edit() {
  const editor = new Editor({ element: document.body, extensions: [StarterKit], content: "<p>red green</p>" });
  const stet = await load();
  await attach(editor.view, { stet, id: "post" });
  await stet.call("openleaf_edit", { id: "post", ops: [{ op: "replace", text: "red", html: "<b>blue</b>" }] });
  return editor.getHTML();
}

globalThis.edited = edit();
