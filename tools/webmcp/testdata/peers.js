// Two editors that share a document, through each library. Nothing travels between
// them until sync is called, so a scenario decides which edits are concurrent.

import { undo } from "prosemirror-history";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";
import { afterwards, schema, stateOf, viewOf } from "./harness.js";
import { collab, Collaboration, StarterKit, Tiptap, Y, yProsemirror as y } from "./libraries.js";

function yDocs() {
  const docs = [new Y.Doc(), new Y.Doc()];
  const send = (from, to) => Y.applyUpdate(to, Y.encodeStateAsUpdate(from, Y.encodeStateVector(to)), "network");
  const sync = () => {
    send(docs[0], docs[1]);
    send(docs[1], docs[0]);
  };
  return { docs, sync };
}

export function yProsemirror(html) {
  const { docs, sync } = yDocs();
  y.prosemirrorToYXmlFragment(stateOf(html).doc, docs[0].getXmlFragment("default"));
  sync();
  const views = docs.map((doc) => {
    const plugins = [y.ySyncPlugin(doc.getXmlFragment("default")), y.yUndoPlugin()];
    const view = new EditorView(document.body, { state: EditorState.create({ schema, plugins }) });
    afterwards(() => view.destroy());
    return view;
  });
  return { views, sync, undo: () => y.undo(views[0].state) };
}

export function tiptap(html) {
  const { docs, sync } = yDocs();
  const editors = docs.map((doc) => {
    const element = document.body.appendChild(document.createElement("div"));
    const editor = new Tiptap({ element, extensions: [StarterKit.configure({ undoRedo: false }), Collaboration.configure({ document: doc })] });
    afterwards(() => editor.destroy());
    return editor;
  });
  editors[1].commands.setContent(html);
  sync();
  return { views: editors.map(({ view }) => view), sync, undo: () => editors[0].commands.undo() };
}

export function prosemirrorCollab(html) {
  const views = [1, 2].map((clientID) => viewOf(html, { plugins: [collab.collab({ clientID })] }));
  const log = []; // the authority's
  const receive = (view) => {
    const news = log.slice(collab.getVersion(view.state));
    view.dispatch(collab.receiveTransaction(view.state, news.map(({ step }) => step), news.map(({ clientID }) => clientID)));
  };
  const sync = () => {
    // The second editor is first to reach the authority, so the first has to rebase.
    for (const view of views.toReversed()) {
      receive(view);
      const { steps = [], clientID } = collab.sendableSteps(view.state) ?? {};
      log.push(...steps.map((step) => ({ step, clientID })));
    }
    views.forEach(receive);
  };
  return { views, sync, undo: () => undo(views[0].state, views[0].dispatch) };
}
