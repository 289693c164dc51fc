// Decides, once for a conversation, which tools are declared.
import { matchesWildcard } from '../base/wildcard.js'
import type { DeferSettings } from '../config/sections/defer.js'
import { estimateTokens } from '../tokens/estimate.js'
import { listNames } from './listing.js'
import { splitName } from './names.js'
import type { CatalogTool } from './types.js'

/** What declaring `tool_search` and `tool_call` and introducing the listing costs. */
const OVERHEAD_TOKENS = 150

/** What the host knows about its own tools. */
export interface DeferralRules {
  /** Declared whatever the settings say. */
  essential?: (name: string) => boolean
  /** Declared unless the `hide` setting has them. */
  everyday?: (name: string) => boolean
}

export interface Deferral<T> {
  declared: T[]
  deferred: T[]
  /** The deferred names, for the model. Empty if the settings want none. */
  listing: string
}

/** `*` and `?` are wildcards. A pattern may leave out `mcp__`, or the server as well. */
function matchesAny(patterns: readonly string[]): (name: string) => boolean {
  const matches = (form: string): boolean =>
    patterns.some((pattern) => matchesWildcard(pattern, form, { anyOne: true }))
  return (name) => [name, name.replace(/^mcp__/, ''), splitName(name).bare].some(matches)
}

export function schemaTokens(tools: readonly CatalogTool[]): number {
  const json = tools.map(({ name, description, inputSchema }) => JSON.stringify({ name, description, inputSchema }))
  return estimateTokens(json.join(','))
}

/** Whether a tool stays declared. */
export function declaredBy(settings: DeferSettings, { essential, everyday }: DeferralRules): (name: string) => boolean {
  const [kept, hidden] = [matchesAny(settings.keep), matchesAny(settings.hide)]
  return (name) => Boolean(essential?.(name) || kept(name) || (everyday?.(name) && !hidden(name)))
}

/** Returns `undefined` where deferring would save too little to be worth a search. */
export function planDeferral<T extends CatalogTool>(
  tools: readonly T[],
  settings: DeferSettings,
  rules: DeferralRules = {},
): Deferral<T> | undefined {
  const isDeclared = declaredBy(settings, rules)
  const deferred = tools.filter(({ name }) => !isDeclared(name))
  const listing = listNames(
    deferred.map(({ name }) => name),
    settings.listingTokens,
  )
  const saved = schemaTokens(deferred) - estimateTokens(listing) - OVERHEAD_TOKENS
  if (deferred.length === 0 || Math.max(saved, 0) < settings.minSavedTokens) return undefined
  return { declared: tools.filter(({ name }) => isDeclared(name)), deferred, listing }
}
