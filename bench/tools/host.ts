import type { Dsh } from '../../harness/dsh/installation.js'
import { play } from '../../harness/dsh/play.js'
import { promptText, sharedPrefixLength } from '../../harness/model.js'
import { type CatalogTool, splitName } from '../../src/catalog/index.js'

function pluginFor(tools: readonly CatalogTool[]): string {
  return `export const inject = ['tools']
    export function apply(ctx) {
      const output = { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] }
      for (const { name, description, inputSchema } of ${JSON.stringify(tools)}) {
        ctx.tools.register({ name, description, parameters: inputSchema, output, execute: async () => 'ok' })
      }
    }`
}

/** In the real DSH with these tools: the share of a request that is still the start of the one after a selection. */
export async function prefixRetained(dsh: Dsh, catalog: readonly CatalogTool[]): Promise<number> {
  // Without a server's prefix, some names would clash with the host's own.
  const tools = catalog.map((tool) =>
    splitName(tool.name).server ? tool : { ...tool, name: `mcp__set__${tool.name}` },
  )
  const { name } = tools.at(-1)!
  const steps = [{ tool: 'tool_search', args: { query: name } }]
  const { agentRequests, results } = await play(dsh, { plugins: { catalog: pluginFor(tools) }, steps })
  if (!results[0]?.includes(`## ${name}\n`)) throw new Error(`${name} was not found: ${results[0]}`)
  const [before = '', after = ''] = agentRequests.map(({ body }) => promptText(body))
  return sharedPrefixLength(before, after) / before.length
}
