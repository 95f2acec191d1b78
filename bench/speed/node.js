// Times ProseMirror on the job given on standard input.
import process from "node:process";
import { text } from "node:stream/consumers";
import { history } from "prosemirror-history";
import { EditorState, Plugin } from "prosemirror-state";
import { schema, timing } from "./common.js";

/** @typedef {{From: number, To: number}} Range */
/** @type {{json: string, handles: Range[], places: number[]}} */
const { json, handles, places } = JSON.parse(await text(process.stdin));

function read() {
  const doc = schema.nodeFromJSON(JSON.parse(json));
  doc.check();
  return doc;
}

const doc = read();
const follow = new Plugin({
  state: {
    init: () => handles,
    apply: (tr, ranges) => ranges.map((r) => ({ From: tr.mapping.mapResult(r.From, 1).pos, To: tr.mapping.mapResult(r.To, -1).pos })),
  },
});
let state = EditorState.create({ doc, plugins: [history(), follow] });
let turn = 0;

process.stdout.write(
  JSON.stringify({
    jsonIn: timing(read),
    jsonOut: timing(() => JSON.stringify(doc.toJSON())),
    edit: timing(() => {
      const pos = places[turn++ % places.length];
      state = state.apply(state.tr.insertText("x", pos, pos + 1));
    }),
  }),
);
