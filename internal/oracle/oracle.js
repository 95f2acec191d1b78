// Plays trials on ProseMirror: one JSON object a line in, its observations a line
// out. play in trial_test.go makes the same observations of stet.

import {readFileSync} from "node:fs"
import {createInterface} from "node:readline"
import * as commands from "prosemirror-commands"
import {closeHistory, history, redo, undo} from "prosemirror-history"
import {Schema, Slice} from "prosemirror-model"
import * as lists from "prosemirror-schema-list"
import {EditorState, TextSelection} from "prosemirror-state"
import * as T from "prosemirror-transform"

const schemas = new Map()

function schemaNamed(name) {
  if (!schemas.has(name)) {
    const spec = JSON.parse(readFileSync(`testdata/${name}.json`, "utf8"))
    schemas.set(name, new Schema({nodes: Object.fromEntries(spec.nodes), marks: Object.fromEntries(spec.marks)}))
  }
  return schemas.get(name)
}

// Makes one call on doc. It returns a transform, or the answer to a question.
function call(doc, {op, args}) {
  const schema = doc.type.schema, tr = EditorState.create({doc}).tr, [a, b, c, d, e] = args
  const slice = json => Slice.fromJSON(schema, json)
  const marks = m => typeof m == "string" ? schema.marks[m] : m && schema.markFromJSON(m)
  const typed = list => list?.map(t => t && {type: schema.nodes[t.type], attrs: t.attrs})
  const command = run => {
    let result
    const state = EditorState.create({doc, selection: new TextSelection(doc.resolve(a), doc.resolve(b))})
    if (!run(state, tr => { result = tr }) || !result || op == "command.toggleMark" && a == b) throw new RangeError("not applicable")
    return result
  }
  const works = edit => {
    try {
      edit().doc.check()
      return true
    } catch {
      return false
    }
  }
  switch (op) {
    // These two sometimes promise an edit that then fails, which counts as a no.
    case "canSplit": return !!T.canSplit(doc, a, b, typed(c)) && works(() => tr.split(a, b, typed(c)))
    case "canJoin": return !!T.canJoin(doc, a) && works(() => tr.join(a))
    case "insertPoint": return T.insertPoint(doc, a, schema.nodes[b]) ?? false
    case "replace": case "replaceRange": return tr[op](a, b, slice(c))
    case "replaceWith": return tr.replaceWith(a, b, c.map(schema.nodeFromJSON))
    case "insert": return tr.insert(a, b.map(schema.nodeFromJSON))
    case "replaceRangeWith": return tr.replaceRangeWith(a, b, schema.nodeFromJSON(c))
    case "insertText": return tr.insertText(c, a, b)
    case "delete": case "deleteRange": case "join": case "setDocAttribute": return tr[op](a, b)
    case "addMark": case "removeMark": return tr[op](a, b, marks(c))
    case "addNodeMark": case "removeNodeMark": return tr[op](a, marks(b))
    case "split": return tr.split(a, b, typed(c))
    case "setBlockType": return tr.setBlockType(a, b, schema.nodes[c], d)
    case "setNodeMarkup": return tr.setNodeMarkup(a, schema.nodes[b], c, d?.map(marks))
    case "setNodeAttribute": return tr.setNodeAttribute(a, b, c)
    case "replaceStep": return tr.step(new T.ReplaceStep(a, b, slice(c), d))
    case "addMarkStep": return tr.step(new T.AddMarkStep(a, b, marks(c)))
    case "removeMarkStep": return tr.step(new T.RemoveMarkStep(a, b, marks(c)))
    case "command.toggleMark": return command(commands.toggleMark(schema.marks[c], d, e ?? undefined))
    case "command.setBlockType": return command(commands.setBlockType(schema.nodes[c], d))
    case "command.wrapIn": return command(commands.wrapIn(schema.nodes[c], d))
    case "command.wrapInList": return command(lists.wrapInList(schema.nodes[c], d))
    case "command.liftListItem": return command(lists.liftListItem(schema.nodes[c]))
    case "command.sinkListItem": return command(lists.sinkListItem(schema.nodes[c]))
    case "command.lift": return command(commands.lift)
  }
  console.error(`no such op: ${op}`)
  process.exit(2)
}

// Fitting does not end on some slices, so a call may ask for a slice's size only so often.
let budget = Infinity
const size = Object.getOwnPropertyDescriptor(Slice.prototype, "size").get
Object.defineProperty(Slice.prototype, "size", {
  get() {
    if (--budget < 0) throw new RangeError("endless")
    return size.call(this)
  },
})

function bounded(work) {
  budget = 2000
  try {
    return work()
  } finally {
    budget = Infinity
  }
}

// Returns the document after step, or null if it fails or is invalid.
function applied(step, doc) {
  try {
    const after = step.apply(doc).doc
    after?.check()
    return after
  } catch {
    return null
  }
}

// Returns the positions 0 to size, mapped both ways, each with its four flags.
function mapped(mapping, size) {
  const out = []
  for (let pos = 0; pos <= size; pos++) {
    for (const assoc of [-1, 1]) {
      const r = mapping.mapResult(pos, assoc)
      out.push(16 * r.pos + 8 * r.deleted + 4 * r.deletedBefore + 2 * r.deletedAfter + r.deletedAcross)
    }
  }
  return out
}

function play(trial) {
  const schema = schemaNamed(trial.schema), start = schema.nodeFromJSON(trial.doc), seen = []
  const see = (what, value, flaw) => { seen.push({what, value: value ?? null, flaw}) }

  // Returns the transform of a call that changes something.
  const observe = (name, doc, op) => {
    let tr
    try {
      tr = bounded(() => call(doc, op))
      if (!(tr instanceof T.Transform)) return see(name, tr)
      tr.doc.check()
    } catch (err) {
      return see(name, "failed", `${err.name}: ${err.message}`)
    }
    see(name, {steps: tr.steps, doc: tr.doc})
    const inverses = tr.steps.map((step, i) => step.invert(tr.docs[i]))
    const restores = inverses.every((step, i) => applied(step, tr.docs[i + 1] ?? tr.doc)?.eq(tr.docs[i]))
    see(`${name} inverses`, inverses, restores ? undefined : "inexact")
    return tr.steps.length ? tr : null
  }

  const all = new T.Transform(start)
  let state = EditorState.create({doc: start, plugins: [history()]})
  const versions = [start]
  for (const [i, op] of trial.ops.entries()) {
    const tr = observe(`op ${i}`, all.doc, op)
    if (!tr) continue
    const event = closeHistory(state.tr)
    for (const step of tr.steps) {
      all.step(step)
      event.step(step)
    }
    state = state.apply(event)
    versions.push(state.doc)
  }

  see("positions", mapped(all.mapping, start.content.size))
  see("positions back", mapped(all.mapping.invert(), all.doc.content.size))
  const mirrored = new T.Mapping(all.mapping.maps.slice())
  for (let i = all.steps.length - 1; i >= 0; i--) mirrored.appendMap(all.mapping.maps[i].invert(), i)
  see("positions mirrored", mapped(mirrored, start.content.size))
  see("merged", all.steps.slice(1).map((step, i) => all.steps[i].merge(step)))
  see("inverses mapped", all.steps.map((step, i) => step.invert(all.docs[i]).map(all.mapping.slice(i + 1))))

  for (const step of observe("rival", start, trial.rival)?.steps.slice(0, 1) ?? []) {
    const rebased = step.map(all.mapping)
    see("rival mapped", rebased)
    see("rival applied", rebased && applied(rebased, all.doc))
  }

  for (const [name, move] of [["undo", undo], ["redo", redo], ["undo again", undo]]) {
    const docs = []
    while (move(state, tr => { state = state.apply(tr) })) docs.push(state.doc)
    versions.reverse()
    see(name, docs, docs.every((doc, i) => doc.eq(versions[i + 1])) ? undefined : "inexact")
  }
  return seen
}

console.warn = () => {} // a text selection outside text draws a warning
for await (const line of createInterface({input: process.stdin})) {
  let seen
  try {
    seen = play(JSON.parse(line))
  } catch (err) {
    seen = [{what: "exception", value: err.stack}]
  }
  process.stdout.write(JSON.stringify(seen) + "\n")
}
