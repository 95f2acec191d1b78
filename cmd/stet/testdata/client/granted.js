// Follows ask.js, with a new server and a client that cannot be asked.
import assert from 'node:assert/strict'
import { call, connect } from './connect.js'

const client = await connect()
assert.equal((await call(client, 'edit', { id: 'a.md', ops: [{ op: 'replace', text: 'one', html: '1' }] })).ok, true)
const { matches } = await call(client, 'find_text', { id: 'a.md', text: 'four' })
const other = await call(client, 'replace_at', { id: 'a.md', handle: matches[0].handle, html: '4' })
assert.equal(other.error, 'refused')
assert.match(other.message, /elicitation/)
await client.close()
