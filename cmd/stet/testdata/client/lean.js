// Uses a server with --tools lean --prefix docs_ as models and their clients do.
import assert from 'node:assert/strict'
import { connect } from './connect.js'

const client = await connect()
const call = async (tool, args) => (await client.callTool({ name: `docs_${tool}`, arguments: args })).structuredContent
try {
  const { tools } = await client.listTools()
  const listed = JSON.stringify({ tools })
  const size = Buffer.byteLength(listed)
  console.log(`the list has ${size} bytes`)
  assert.ok(size <= 11000)
  assert.doesNotMatch(listed, /"type":\[|[[,]null[\],]/)

  // No text names a tool that is not there.
  const refusal = await call('edit', { id: 'a.md', ops: [{ op: 'command', text: 'Free', command: 'none' }] })
  const said = listed + client.getInstructions() + refusal.message + (await call('get_view', { id: 'none' })).message
  for (const name of said.match(/\b(openleaf|docs)_\w+/g)) {
    assert.ok(tools.some((tool) => tool.name === name), name)
  }

  const { files } = await call('search_files', { text: '30 days', under: '', cursor: null })
  assert.deepEqual(files[0].lines, [4])
  const ops = JSON.stringify([{ op: 'replace', text: '30', html: '60', handle: null, markdown: '' }])
  const edited = await call('edit', { id: './a.md', ops, dry_run: 'false', base_revision: null })
  assert.equal(edited.diff, '- __30 days__.\n+ __60 days__.\n', edited.message)
} finally {
  await client.close()
}
