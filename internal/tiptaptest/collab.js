// Four prosemirror-collab clients with Tiptap's schema type words into the heading of
// the example service's first document, two through each replica:
//
//   node collab.js TOKEN URL URL
//
// A client whose replica fails goes on with the last one. The script prints one line of
// JSON once each client has had a word confirmed. When its input ends, it finishes, and
// prints another with all the words and each client's document.

import { getSchema } from "@tiptap/core";
import { EditorState } from "@tiptap/pm/state";
import { Step } from "@tiptap/pm/transform";
import { collab, getVersion, receiveTransaction, sendableSteps } from "prosemirror-collab";
import { extensions } from "./extensions.js";
import { Random } from "./random.js";

const [token, ...urls] = process.argv.slice(2);
const schema = getSchema(extensions);
const random = new Random(1);
const report = { words: [], conflicts: 0, moved: 0 };

async function request(url, path, body) {
  const response = await fetch(`${url}/docs/welcome${path}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${token}` },
    body: body && JSON.stringify(body),
  });
  const text = await response.text();
  if (response.status === 409) report.conflicts++;
  else if (response.ok) return JSON.parse(text);
  else throw new Error(`${response.status} ${text}`);
}

class Client {
  constructor(url, clientID, { version, doc }) {
    this.url = url;
    this.state = EditorState.create({ doc: schema.nodeFromJSON(doc), plugins: [collab({ version, clientID })] });
  }

  /** Types a word at either end of the heading. */
  type() {
    const word = random.word();
    const [text, pos] = random.pick([[`${word} `, 1], [` ${word}`, this.state.doc.firstChild.nodeSize - 1]]);
    const color = schema.mark("textStyle", { color: "var(--red)" });
    this.state = this.state.apply(this.state.tr.insert(pos, schema.text(text, random.below(4) ? [] : [color])));
    report.words.push(word);
  }

  async pull() {
    const { steps, clientIDs } = await request(this.url, `/steps?since=${getVersion(this.state)}`);
    this.state = this.state.apply(receiveTransaction(this.state, steps.map((step) => Step.fromJSON(schema, step)), clientIDs));
  }

  /** Sends steps until all are confirmed. Those whose answer is lost come back with the rest. */
  async flush() {
    for (let sendable; (sendable = sendableSteps(this.state)); ) {
      const { version, steps, clientID } = sendable;
      try {
        await request(this.url, "/steps", { version, steps, clientID });
        await this.pull();
      } catch (error) {
        if (!(error instanceof TypeError) || this.url === urls.at(-1)) throw error; // fetch fails with a TypeError
        this.url = urls.at(-1);
        report.moved++;
      }
    }
  }

  async round() {
    this.type();
    await this.flush();
  }
}

const clients = await Promise.all([...urls, ...urls].map(async (url, i) => new Client(url, i, await request(url, ""))));
await Promise.all(clients.map((client) => client.round()));
console.log(JSON.stringify("typing"));

let ended = false;
process.stdin.on("end", () => (ended = true)).resume();
await Promise.all(clients.map(async (client) => {
  for (let words = 0; !ended || words < 15; words++) await client.round();
  await client.round(); // after the kill, whenever that was
}));

const { version } = await request(urls.at(-1), "");
for (const client of clients) {
  while (getVersion(client.state) < version) await client.pull();
}
console.log(JSON.stringify({ ...report, docs: clients.map((client) => client.state.doc) }));
