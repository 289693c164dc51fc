import { createNameLookup, isIdentifier, mentionsIn } from './names.js'
import { buildPostings } from './rank/postings.js'
import { ideasOf } from './rank/query.js'
import { bestPositions, score } from './rank/score.js'
import { createSpeller } from './rank/typos.js'
import type { CatalogTool } from './types.js'

const DEFAULT_LIMIT = 5
/** The rest of a longer query is ignored. */
const MAX_QUERY_CHARS = 20_000
/** Indexing is synchronous, and takes some seconds at this size. Real catalogs have hundreds of tools. */
const MAX_TOOLS = 50_000

export interface ToolSearchOptions {
  /** 5 by default; `Infinity` is allowed. A query that names more tools than this gets them all. */
  limit?: number
}

export interface ToolMatch<T> {
  tool: T
  /** Whether the query has the tool's name. */
  named: boolean
  /** 1 is about what a word gives that only this tool has. */
  score: number
  /** How much of the tool's name the query has in words, from 0 to 1. */
  nameShare: number
}

export interface ToolIndex<T extends CatalogTool = CatalogTool> {
  /** The caller's own tool objects, best first: those that the query names, then those that it describes. */
  search(query: string, options?: ToolSearchOptions): T[]
  /** As `search`, with the evidence for each tool. */
  rank(query: string, options?: ToolSearchOptions): ToolMatch<T>[]
}

function checkTools(tools: readonly CatalogTool[]): void {
  if (!Array.isArray(tools)) throw new TypeError('tools must be an array of { name, description, inputSchema }.')
  if (tools.length > MAX_TOOLS) {
    throw new RangeError(
      `A catalog may hold ${MAX_TOOLS} tools, not ${tools.length}. Split it, or leave some servers out.`,
    )
  }
  const nameless = tools.findIndex((tool) => typeof tool?.name !== 'string')
  if (nameless >= 0) throw new TypeError(`tools[${nameless}] has no name.`)
}

function checkQuery(query: string, limit: number): void {
  if (typeof query !== 'string') throw new TypeError('query must be a string.')
  if (limit !== Infinity && !(Number.isInteger(limit) && limit >= 0)) {
    throw new RangeError(`limit must be a whole number from 0, or Infinity, not ${limit}.`)
  }
}

/** Indexes the tools as they are now. For a catalog that has changed, make a new index. */
export function createToolIndex<T extends CatalogTool>(catalog: readonly T[]): ToolIndex<T> {
  checkTools(catalog)
  const tools = [...catalog]
  const lookup = createNameLookup(tools)
  const postings = buildPostings(tools)
  const vocabulary = { postings, respell: createSpeller(postings.stems.keys()) }
  const unit = Math.log(1 + tools.length)

  function rank(query: string, { limit = DEFAULT_LIMIT }: ToolSearchOptions = {}): ToolMatch<T>[] {
    checkQuery(query, limit)
    if (limit === 0) return []
    const text = query.slice(0, MAX_QUERY_CHARS)
    const { scores, nameShares } = score(ideasOf(text, vocabulary), postings)
    const named = new Set(
      mentionsIn(text, lookup).flatMap(({ word, positions }) => {
        // Dozens of servers may have a `search`. Such a word does not ask for every one of them.
        const namesakes = positions.toSorted((a, b) => scores[b]! - scores[a]!)
        return isIdentifier(word) ? namesakes : namesakes.slice(0, limit)
      }),
    )
    const positions = [...new Set([...named, ...bestPositions(scores, limit)])].slice(0, Math.max(limit, named.size))
    return positions.map((at) => ({
      tool: tools[at]!,
      named: named.has(at),
      score: scores[at]! / unit,
      nameShare: nameShares[at]!,
    }))
  }

  return { rank, search: (query, options) => rank(query, options).map(({ tool }) => tool) }
}
