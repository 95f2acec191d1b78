// What the runs in Node and in Chromium share.
import { Schema } from "prosemirror-model";
import { schema as basic } from "prosemirror-schema-basic";
import { addListNodes } from "prosemirror-schema-list";

export const schema = new Schema({
  nodes: addListNodes(basic.spec.nodes, "paragraph block*", "block"),
  marks: basic.spec.marks,
});

/**
 * Returns the seconds that work takes, by the rule of timing in measure.go.
 * @param {() => unknown} work
 */
export function timing(work) {
  const { performance } = globalThis;
  work();
  let best = Infinity;
  for (let round = 0; round < 7; round++) {
    const start = performance.now();
    let calls = 0;
    do {
      work();
      calls++;
    } while (performance.now() - start < 100);
    best = Math.min(best, (performance.now() - start) / calls);
  }
  return best / 1000;
}
