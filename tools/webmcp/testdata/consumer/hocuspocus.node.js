// Runs agent.js, the manual's recipe, against a real server while someone types.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { Server } from "@hocuspocus/server";
import { XmlElement, XmlText } from "yjs";

const server = new Server({ address: "127.0.0.1", port: 0, quiet: true, stopOnSignals: false });
await server.listen();
const connection = await server.hocuspocus.openDirectConnection("policy");
const fragment = connection.document.getXmlFragment("default");
const [terms, notes] = ["Returns take 30 days.", "Notes: "].map((text) => {
  const [paragraph, content] = [new XmlElement("paragraph"), new XmlText(text)];
  paragraph.push([content]);
  fragment.push([paragraph]);
  return content;
});

let typed = "";
const typing = setInterval(() => {
  notes.insert(notes.length, "x");
  typed += "x";
}, 20);
const { stdout } = await promisify(execFile)(process.execPath, ["agent.js", `ws://127.0.0.1:${server.address.port}`, "policy"]);
clearInterval(typing);

assert.equal(JSON.parse(stdout).ok, true, stdout);
assert.equal(terms.toString(), "Returns take <bold>60 days</bold>.");
assert.equal(fragment.toString(), `<paragraph>${terms}</paragraph><paragraph>Notes: ${typed}</paragraph>`);
await connection.disconnect();
await server.destroy();
