// Searches catalogs that change: servers come and go, and each agent may call different tools.
import { join } from 'node:path'
import { contentId } from '../base/content-id.js'
import type { DeferSettings } from '../config/sections/defer.js'
import { type Embedder, openEmbedder } from './embeddings.js'
import { guessTools } from './guess.js'
import { createNameLookup, isOnlyNames } from './names.js'
import { type Closeness, createSemanticRanker, FUSION_DEPTH, fuse } from './semantic.js'
import { createToolIndex, type ToolIndex } from './tool-index.js'
import type { CatalogTool } from './types.js'

/** A host has a few catalogs at a time, one for each kind of agent. */
const MAX_CATALOGS = 8
/** How long the embeddings endpoint is left alone after it has failed or kept a search waiting. */
const RETRY_AFTER_MS = 60_000

export interface FinderOptions {
  home: string
  env: NodeJS.ProcessEnv
  settings(): DeferSettings
  warn(message: string, cause?: unknown): void
}

interface Found<T> {
  /** The tools that the query names. */
  named: T[]
  /** Those that it describes, best first. */
  others: T[]
  /** Whether the query is nothing but names, so that the others are not wanted. */
  onlyNames: boolean
}

export interface ToolFinder {
  find<T extends CatalogTool>(tools: readonly T[], query: string, signal?: AbortSignal): Promise<Found<T>>
  /** The best few matches, without asking the embeddings endpoint. */
  byWords<T extends CatalogTool>(tools: readonly T[], query: string, limit: number): T[]
  /** The tools that a user's message plainly calls for. The message never goes to the embeddings endpoint. */
  guess<T extends CatalogTool>(tools: readonly T[], message: string): T[]
}

interface Indexed {
  index: ToolIndex
  semantic: WeakMap<Embedder, (query: string) => Promise<Closeness>>
}

/** Stops waiting, but lets the work go on: a catalog that takes long to embed is then ready for a later search. */
function waitAtMost<T>(work: Promise<T>, ms: number, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(signal?.reason ?? new Error(`no answer within ${ms} ms`))
    const timer = setTimeout(giveUp, ms)
    signal?.addEventListener('abort', giveUp, { once: true })
    work.then(resolve, reject).finally(() => {
      clearTimeout(timer)
      signal?.removeEventListener('abort', giveUp)
    })
  })
}

function byName<T extends CatalogTool>(tools: readonly T[], names: readonly string[]): T[] {
  const table = new Map(tools.map((tool) => [tool.name, tool]))
  return names.flatMap((name) => table.get(name) ?? [])
}

export function createToolFinder({ home, env, settings, warn }: FinderOptions): ToolFinder {
  const catalogs = new Map<string, Indexed>()
  let endpoint: { key: string; embedder: Embedder; restsUntil: number } | undefined

  function indexed(tools: readonly CatalogTool[]): Indexed {
    const key = contentId(JSON.stringify(tools.map((tool) => [tool.name, tool.description, tool.inputSchema])))
    const entry = catalogs.get(key) ?? { index: createToolIndex(tools), semantic: new WeakMap() }
    catalogs.delete(key)
    catalogs.set(key, entry)
    if (catalogs.size > MAX_CATALOGS) catalogs.delete(catalogs.keys().next().value!)
    return entry
  }

  function currentEndpoint(): typeof endpoint {
    const { url, model, apiKeyEnv, maxInputTokens } = settings().embeddings
    if (!url) return undefined
    const key = JSON.stringify([url, model, apiKeyEnv, maxInputTokens])
    if (endpoint?.key !== key) {
      const onStoreError = (error: unknown): void => warn('embeddings are not being cached on disk', error)
      const embedder = openEmbedder(
        { url, model, apiKey: env[apiKeyEnv], maxInputTokens },
        join(home, 'embeddings'),
        onStoreError,
      )
      endpoint = { key, embedder, restsUntil: 0 }
    }
    return Date.now() < endpoint.restsUntil ? undefined : endpoint
  }

  async function byMeaning(
    tools: readonly CatalogTool[],
    { semantic }: Indexed,
    query: string,
    signal?: AbortSignal,
  ): Promise<Closeness> {
    const current = currentEndpoint()
    if (!current || tools.length === 0) return new Map()
    const rank = semantic.get(current.embedder) ?? createSemanticRanker(tools, current.embedder)
    semantic.set(current.embedder, rank)
    const ranking = rank(query)
    try {
      return await waitAtMost(ranking, settings().embeddings.timeoutMs, signal)
    } catch (error) {
      signal?.throwIfAborted()
      current.restsUntil = Date.now() + RETRY_AFTER_MS
      const resume = (): void => {
        current.restsUntil = 0
      }
      ranking.then(resume, () => {}) // It was only slow, or else the warning below covers it.
      warn('tool search is ranking by words alone, because the embeddings endpoint failed', error)
      return new Map()
    }
  }

  return {
    async find(tools, query, signal) {
      signal?.throwIfAborted()
      const entry = indexed(tools)
      const matches = entry.index.rank(query, { limit: Math.max(FUSION_DEPTH, settings().results) })
      const namedCount = matches.filter((match) => match.named).length
      const onlyNames = namedCount > 0 && isOnlyNames(query, createNameLookup(tools))
      const meant = onlyNames ? new Map() : await byMeaning(tools, entry, query, signal)
      const ranked = byName(tools, fuse(matches, meant))
      return { named: ranked.slice(0, namedCount), others: ranked.slice(namedCount), onlyNames }
    },
    byWords: (tools, query, limit) =>
      byName(
        tools,
        indexed(tools)
          .index.search(query, { limit })
          .map(({ name }) => name),
      ),
    guess: (tools, message) =>
      byName(
        tools,
        guessTools(indexed(tools).index, message).map(({ name }) => name),
      ),
  }
}
