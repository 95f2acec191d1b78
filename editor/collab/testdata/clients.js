// Two prosemirror-collab clients make seeded random edits against the authority
// at the URL given, catch up, and print their documents.
import process from "node:process";
import { collab, getVersion, receiveTransaction, sendableSteps } from "prosemirror-collab";
import { Schema } from "prosemirror-model";
import { schema as basic } from "prosemirror-schema-basic";
import { addListNodes } from "prosemirror-schema-list";
import { EditorState, TextSelection } from "prosemirror-state";
import { Step, canSplit } from "prosemirror-transform";

const { fetch } = globalThis;
const url = process.argv[2];
const schema = new Schema({
  nodes: addListNodes(basic.spec.nodes, "paragraph block*", "block"),
  marks: basic.spec.marks,
});

let seed = 1;
/** @param {number} n */
function random(n) {
  seed = (seed * 48271) % 2147483647;
  return seed % n;
}

/** @param {string} path */
async function get(path) {
  return (await fetch(url + path)).json();
}

let conflicts = 0;

class Client {
  /** @param {EditorState} state */
  constructor(state) {
    this.state = state;
  }

  /** A position in text, and not inside a surrogate pair. */
  position() {
    const { doc } = this.state;
    const { from } = TextSelection.near(doc.resolve(random(doc.content.size)));
    return /[\uDC00-\uDFFF]/.test(doc.textBetween(from, from + 1)) ? from + 1 : from;
  }

  edit() {
    const { tr } = this.state;
    const [from, to] = [this.position(), this.position()].sort((a, b) => a - b);
    const kind = random(5);
    if (kind === 0 && canSplit(tr.doc, from)) tr.split(from);
    else if (kind === 1) tr.addMark(from, to, schema.mark("em"));
    else if (kind === 2 && to - from < 20) tr.delete(from, to);
    else tr.insertText(" here", from);
    this.state = this.state.apply(tr);
  }

  async push() {
    const sendable = sendableSteps(this.state);
    if (!sendable) return;
    const { version, steps, clientID } = sendable;
    const response = await fetch(`${url}/steps`, { method: "POST", body: JSON.stringify({ version, steps, clientID }) });
    const text = await response.text();
    if (response.status === 409) conflicts++;
    else if (!response.ok) throw new Error(text);
  }

  async pull() {
    const version = getVersion(this.state);
    if ((await get("/doc")).version === version) return;
    const { steps, clientIDs } = await get(`/steps?since=${version}`);
    const parsed = steps.map((/** @type {unknown} */ step) => Step.fromJSON(schema, step));
    this.state = this.state.apply(receiveTransaction(this.state, parsed, clientIDs));
  }
}

const { version, doc } = await get("/doc");
const clients = ["ann", 2].map(
  (clientID) => new Client(EditorState.create({ doc: schema.nodeFromJSON(doc), plugins: [collab({ version, clientID })] })),
);
for (let round = 0; round < 100; round++) {
  for (const client of clients) client.edit();
  await Promise.all(clients.map((client) => client.push()));
  await clients[random(2)].pull();
}
for (const client of [...clients, ...clients]) {
  await client.pull();
  await client.push();
  await client.pull();
}
process.stdout.write(JSON.stringify({ docs: clients.map((client) => client.state.doc), conflicts }));
