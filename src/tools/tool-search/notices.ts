// What is added to the history unasked. Appending costs nothing that is cached; changing the tool list would.
import { type CatalogTool, listNames } from '../../catalog/index.js'
import type { Runtime } from '../../conversation/runtime.js'
import { estimateTokens } from '../../tokens/estimate.js'
import { type Catalog, describeAll, finderOf, howToCall } from './catalog.js'

/** The budget for the schemas of late tools that would have been declared. */
const ARRIVAL_TOKENS = 4000

export interface Notice<T> {
  text: string
  /** The tools whose schemas it has. */
  described: T[]
}

function within<T extends CatalogTool>(budget: number, tools: readonly T[], catalog: Catalog<T>): T[] {
  const fitting: T[] = []
  for (const tool of tools) if (estimateTokens(describeAll([...fitting, tool], catalog)) <= budget) fitting.push(tool)
  return fitting
}

/** The schemas of the deferred tools that `message` plainly calls for, or `wanted` has, less those that are `known`. */
export function guessNotice<T extends CatalogTool>(
  runtime: Runtime,
  catalog: Catalog<T>,
  need: { message: string; wanted: readonly T[]; known(tool: T): boolean },
): Notice<T> | undefined {
  const budget = runtime.settings().defer.guessTokens
  if (budget === 0) return undefined
  // The declared tools compete, so that nothing is appended for what one of them does as well.
  const all = [...catalog.deferred, ...(catalog.declared ?? [])]
  const guesses = need.message ? finderOf(runtime).guess(all, need.message) : []
  const guessed = guesses.filter((tool) => catalog.deferred.includes(tool))
  const described = within(
    budget,
    [...new Set([...guessed, ...need.wanted])].filter((tool) => !need.known(tool)),
    catalog,
  )
  if (described.length === 0) return undefined
  const opening = `[winnow] Tools that may help here; use them only if they do. ${howToCall(catalog)}`
  return { text: `${opening}\n\n${describeAll(described, catalog)}`, described }
}

/** Announces tools that came after the conversation began: `inFull` with their schemas, the rest by name. */
export function arrivalNotice<T extends CatalogTool>(
  runtime: Runtime,
  catalog: Catalog<T>,
  arrived: { tools: readonly T[]; inFull: readonly T[]; searchable: boolean },
): Notice<T> {
  const described = within(ARRIVAL_TOKENS, arrived.inFull, catalog)
  const rest = arrived.tools.filter((tool) => !described.includes(tool)).map(({ name }) => name)
  const names = listNames(rest, arrived.searchable ? runtime.settings().defer.listingTokens : Infinity)
  const lookUp = arrived.searchable
    ? 'tool_search has their schemas.'
    : 'A call with wrong arguments returns the schema.'
  const parts = [
    `[winnow] Newly available tools: ${arrived.tools.length}. ${howToCall(catalog)}`,
    describeAll(described, catalog),
    rest.length > 0 ? `${lookUp}\n${names}`.trim() : '',
  ]
  return { text: parts.filter(Boolean).join('\n\n'), described }
}
