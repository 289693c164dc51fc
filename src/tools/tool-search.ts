import {
  type CatalogTool,
  createNameLookup,
  isAllNames,
  isOnlyNames,
  listNames,
  mentionsIn,
  splitName,
} from '../catalog/index.js'
import type { Runtime } from '../conversation/runtime.js'
import { estimateTokens } from '../tokens/estimate.js'
import type { Tool, ToolCall } from './tool.js'
import { type Catalog, describeAll, finderOf, howToCall } from './tool-search/catalog.js'

/** Once a result is this long, matches that the query did not name are given by name only. */
const RESULT_TOKENS = 4000
const RUNNERS_UP = 10
/** The budget for the names that answer an empty or fruitless query. */
const OVERVIEW_TOKENS = 1500

export const TOOL_SEARCH = {
  name: 'tool_search',
  description: 'Get the schemas of more tools, by names or English keywords.',
  inputSchema: { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] },
} satisfies Omit<Tool, 'run'>

const namesOf = (tools: readonly CatalogTool[]): string[] => tools.map(({ name }) => name)

function queryOf({ query }: Record<string, unknown>): string {
  if (typeof query === 'string') return query.trim()
  if (Array.isArray(query) && query.every((part) => typeof part === 'string')) return query.join(', ')
  throw new Error('query must be a string: tool names, or a few words on what the tool should do.')
}

function overview(opening: string, tools: readonly CatalogTool[]): string {
  if (tools.length === 0) return 'There are no more tools than the declared ones.'
  return `${opening} Search again by name or with other words.\n${listNames(namesOf(tools), OVERVIEW_TOKENS)}`
}

/** The tools of the server that the whole query names, as in `github` or `mcp__github__*`. */
function toolsOfServer<T extends CatalogTool>(query: string, tools: readonly T[]): T[] {
  const server = query.toLowerCase().replace(/^mcp__|_*\*?$/g, '')
  return server ? tools.filter(({ name }) => splitName(name).server.toLowerCase() === server) : []
}

function declaredNote(query: string, declared: readonly CatalogTool[]): string {
  const named = mentionsIn(query, createNameLookup(declared)).flatMap(({ positions }) => positions)
  const names = [...new Set(named)].map((position) => declared[position]?.name)
  return names.length > 0 ? `Declared already, so call directly: ${names.join(', ')}.` : ''
}

async function answer<T extends CatalogTool>(
  runtime: Runtime,
  catalog: Catalog<T>,
  query: string,
  call: ToolCall,
): Promise<string> {
  const { deferred } = catalog
  if (!/[\p{L}\p{N}]/u.test(query)) return overview('These tools can be looked up.', deferred)
  const { named, others, onlyNames } = await finderOf(runtime).find(deferred, query, call.signal)
  if (named.length === 0 && isOnlyNames(query, createNameLookup(catalog.declared ?? []))) return ''
  const shown = [...named]
  // A name as plain as `echo` may have been meant as a keyword, so the other matches are still listed by name.
  const isExact = named.length > 0 && isAllNames(query, createNameLookup(deferred))
  const room = isExact ? 0 : runtime.settings().defer.results - named.length
  for (const tool of others.slice(0, Math.max(room, 0))) {
    if (shown.length > 0 && estimateTokens(describeAll([...shown, tool], catalog)) > RESULT_TOKENS) break
    shown.push(tool)
  }
  if (shown.length === 0) return overview('No tool matches.', deferred)
  const runnersUp = onlyNames ? [] : others.filter((tool) => !shown.includes(tool)).slice(0, RUNNERS_UP)
  const more = [...new Set([...toolsOfServer(query, deferred), ...runnersUp])].filter((tool) => !shown.includes(tool))
  const footer = more.length > 0 ? `\n\nMore, to look up by name:\n${listNames(namesOf(more), OVERVIEW_TOKENS)}` : ''
  return `Tools found: ${shown.length}. ${howToCall(catalog)}\n\n${describeAll(shown, catalog)}${footer}`
}

/**
 * `tool_search` over whatever `catalogNow` returns at each call. A result always has the schemas in full, even for a
 * query that was asked before: compaction may have dropped the earlier answer.
 */
export function toolSearchTool<T extends CatalogTool>(
  runtime: Runtime,
  catalogNow: () => Catalog<T> | Promise<Catalog<T>>,
): Tool {
  return {
    ...TOOL_SEARCH,
    async run(args, call) {
      const query = queryOf(args)
      const catalog = await catalogNow()
      const parts = [
        declaredNote(query, catalog.declared ?? []),
        await answer(runtime, catalog, query, call),
        ...(catalog.gaps ?? []),
      ]
      const text = parts.filter(Boolean).join('\n\n')
      runtime.conversation(call.conversation).count.call('defer', TOOL_SEARCH.name, text)
      return { text }
    },
  }
}
