// Edits docs/guide.md in the served folder. The Go test checks the bytes.
import assert from 'node:assert/strict'
import { call, connect } from './connect.js'

const client = await connect()
try {
  assert.match(client.getInstructions(), /openleaf_edit/)
  const { tools } = await client.listTools()
  const edit = tools.find((tool) => tool.name === 'openleaf_edit')
  assert.equal(edit.annotations.readOnlyHint, false)
  assert.equal(edit._meta.consequentialHint, true)

  const { files } = await call(client, 'search_files', { text: '30 days' })
  const id = files[0].id
  assert.equal(id, 'docs/guide.md')

  // An agent's own change inside its handle does not make that stale.
  const { matches } = await call(client, 'find_text', { id, text: '30 days' })
  const handle = matches[0].handle
  const inner = await call(client, 'edit', { id, ops: [{ op: 'replace', text: '0 d', html: '5 d' }] })
  assert.equal(inner.ok, true, inner.message)
  const replaced = await call(client, 'replace_at', { id, handle, html: '60 days<script>x()</script>' })
  assert.deepEqual(replaced.removed, ['script'], replaced.message)

  assert.equal((await call(client, 'replace_at', { id, handle, html: 'again' })).error, 'stale-handle')
  assert.equal((await call(client, 'get_document', { id: '../secret.md' })).error, 'unknown-editor')

  const ops = [{ op: 'insert', text: 'eggs', scope: 'item', position: 'after', html: '<li>milk</li>' }]
  assert.equal((await call(client, 'edit', { id, ops })).ok, true)
} finally {
  await client.close()
}
