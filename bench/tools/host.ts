import { type CatalogTool, splitName } from '../../src/catalog/index.js'
import { type Dsh, installDsh } from '../../test/harness/dsh/installation.js'
import { play } from '../../test/harness/dsh/play.js'
import { type ChatBody, promptText, sharedPrefixLength } from '../../test/harness/model.js'
import { percent, printTable, whole } from './table.js'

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

const bytes = (value: unknown): number => Buffer.byteLength(JSON.stringify(value))

function comparison(name: string, stock: ChatBody, ours: ChatBody): Record<string, string> {
  const change = (part: (body: ChatBody) => unknown): string => {
    const [before, after] = [bytes(part(stock)), bytes(part(ours))]
    return `${whole(before)} to ${whole(after)} (${percent(after / before)})`
  }
  const pair = ours.tools?.filter((tool) => tool.function.name.startsWith('tool_')) ?? []
  return {
    Conversation: name,
    'Tool list': change(({ tools }) => tools),
    'System prompt': change(({ messages }) => messages[0]?.content),
    'The pair': pair.length > 0 ? whole(bytes(pair)) : '-',
  }
}

/** The first request of the real DSH with no MCP server, stock and with all of Winnow's tools on. */
export async function reportDefaults(): Promise<void> {
  const rows: Record<string, string>[] = []
  const cases = [
    ['Headless', 'headless', 'native'],
    ['Web', 'web', 'native'],
    ['Code Mode', 'headless', 'code'],
  ] as const
  for (const [name, profile, mode] of cases) {
    const dsh = await installDsh({ profile, settings: { features: { find: true, ls: true, evict: true } } })
    const opening = async (patch: object[]): Promise<ChatBody> =>
      (await play(dsh, { patch, env: { DSH_TOOLS_MODE: mode } })).agentRequests[0]!.body
    try {
      rows.push(comparison(name, await opening([{ id: 'winnow', disabled: true }]), await opening([])))
    } finally {
      dsh.dispose()
    }
  }
  printTable("Bytes in DSH's first request", rows)
}
