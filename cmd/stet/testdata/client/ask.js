// Answers the questions of "stet serve --ask" on a folder whose a.md has the words
// one to five. The last answer is "always".
import assert from 'node:assert/strict'
import { setTimeout } from 'node:timers/promises'
import { call, connect, onQuestion } from './connect.js'

let respond
const questions = []
const client = await connect({ elicitation: { form: {} } }, (client) =>
  onQuestion(client, (params) => (questions.push(params), respond())),
)
const answering = (answer) => () => ({ action: 'accept', content: { answer } })
const args = (text) => ({ id: 'a.md', ops: [{ op: 'replace', text, html: text.toUpperCase() }] })
const text = async () => (await call(client, 'get_document', { id: 'a.md', format: 'text' })).text

respond = answering('deny')
assert.equal((await call(client, 'edit', args('one'))).error, 'refused')
assert.match(questions[0].message, /openleaf_edit on "a.md"[^]*\n- one two three four five\n\+ ONE two/)
assert.deepEqual(Object.values(questions[0].requestedSchema.properties).map((p) => p.enum), [['once', 'always', 'deny']])
respond = () => ({ action: 'cancel' })
assert.equal((await call(client, 'edit', args('one'))).error, 'refused')

respond = answering('once')
assert.equal((await call(client, 'edit', args('two'))).ok, true)
assert.equal(await text(), 'one TWO three four five')

// The call is canceled while the owner thinks, and the answer comes late.
const abort = new AbortController()
let late
respond = () => {
  abort.abort()
  return (late = setTimeout(1000, answering('always')())) // so that it does not overtake the cancellation
}
const request = { name: 'openleaf_edit', arguments: args('three') }
const options = { signal: abort.signal }
await assert.rejects(process.argv[2] === 'new' ? client.callTool(request, options) : client.callTool(request, undefined, options))
await late

// An answer that the server did not ask for.
for (const state of [{}, { requestState: 'made-up' }]) {
  const inputResponses = { answer: answering('always')() }
  const result = await client.callTool({ name: 'openleaf_edit', arguments: args('four'), inputResponses, ...state })
  assert.equal(result.structuredContent.error, 'refused')
}
assert.equal(questions.length, 4)

respond = answering('always')
assert.equal((await call(client, 'edit', args('five'))).ok, true)
assert.equal(questions.length, 5)
assert.equal(await text(), 'one TWO three four FIVE')
await client.close()
