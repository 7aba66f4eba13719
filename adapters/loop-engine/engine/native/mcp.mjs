// Lists and calls the tools of MCP servers, each time on a new connection.

/** @import { Client } from '@modelcontextprotocol/client' */
/** @import { Activation, Arguments } from './types.js' */

/**
 * @param {Activation} activation
 * @param {string} server
 */
export async function listMcpTools(activation, server) {
  const { signal } = activation
  return (await withClient(activation, server, (client) => client.listTools(undefined, { signal }))).tools
}

/**
 * @param {Activation} activation
 * @param {{ server: string, tool: string }} source
 * @param {Arguments} args
 */
export async function callMcpTool(activation, { server, tool }, args) {
  const { content, structuredContent, isError } = await withClient(activation, server, (client) =>
    client.callTool({ name: tool, arguments: args }, { signal: activation.signal }),
  )
  const texts = content.map((block) => (block.type === 'text' ? block.text : JSON.stringify(block)))
  if (structuredContent !== undefined) texts.push(JSON.stringify(structuredContent))
  if (isError) throw new Error(texts.join('\n'))
  return texts.join('\n')
}

/**
 * @template T
 * @param {Activation} activation
 * @param {string} server
 * @param {(client: Client) => Promise<T>} use
 */
async function withClient({ engine, signal }, server, use) {
  // The SDK is slow to import, and many agents have no server.
  const { Client, StreamableHTTPClientTransport } = await import('@modelcontextprotocol/client')
  const { url, token } = engine.host.mcpServers[server]
  const transport = new StreamableHTTPClientTransport(new URL(url), { authProvider: { token: async () => token } })
  const client = new Client({ name: 'loop-engine', version: '0.1.0' })
  try {
    await client.connect(transport, { signal })
    return await use(client)
  } finally {
    await client.close()
  }
}
