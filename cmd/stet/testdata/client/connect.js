// Connects one of the official clients as the command line says:
//
//   node SCRIPT old|new stdio COMMAND ARG...
//   node SCRIPT old|new http URL TOKEN
import assert from 'node:assert/strict'

const [era, kind, ...rest] = process.argv.slice(2)

async function load() {
  if (era === 'new') {
    return {
      ...(await import('@modelcontextprotocol/client')),
      ...(await import('@modelcontextprotocol/client/stdio')),
    }
  }
  return {
    ...(await import('@modelcontextprotocol/sdk/client/index.js')),
    ...(await import('@modelcontextprotocol/sdk/client/stdio.js')),
    ...(await import('@modelcontextprotocol/sdk/client/streamableHttp.js')),
  }
}

// connect returns a connected client. prepare can set its request handlers.
export async function connect(capabilities = {}, prepare = () => {}) {
  const { Client, StdioClientTransport, StreamableHTTPClientTransport } = await load()
  const transport =
    kind === 'stdio'
      ? new StdioClientTransport({ command: rest[0], args: rest.slice(1), env: process.env })
      : new StreamableHTTPClientTransport(new URL(rest[0]), {
          requestInit: { headers: { Authorization: `Bearer ${rest[1]}` } },
        })
  const negotiation = era === 'new' ? { versionNegotiation: { mode: 'auto' } } : {}
  const client = new Client({ name: `${era}-client`, version: '1' }, { capabilities, ...negotiation })
  prepare(client)
  await client.connect(transport)
  if (era === 'new') assert.equal(client.getNegotiatedProtocolVersion(), '2026-07-28')
  return client
}

const { ElicitRequestSchema } = await import('@modelcontextprotocol/sdk/types.js')

// onQuestion makes respond answer each form that the server sends.
export function onQuestion(client, respond) {
  client.setRequestHandler(era === 'new' ? 'elicitation/create' : ElicitRequestSchema, (request) => respond(request.params))
}

// call returns a tool's envelope, after checking that the result's forms agree.
export async function call(client, tool, args) {
  const result = await client.callTool({ name: `openleaf_${tool}`, arguments: args })
  assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent)
  assert.equal(Boolean(result.isError), !result.structuredContent.ok)
  return result.structuredContent
}
