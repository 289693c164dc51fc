// Ranks by meaning, for queries that share no word with the tool they want, and merges that with the rank by words.
import type { Embedder } from './embeddings.js'
import { textOfTool } from './rank/fields.js'
import type { ToolMatch } from './tool-index.js'
import type { CatalogTool } from './types.js'

/** Small embedding models read about 500 tokens. */
const MAX_TEXT_CHARS = 1000
/** How far down each ranking is read. */
export const FUSION_DEPTH = 30
/**
 * Reciprocal rank fusion's constant. With the customary 60, any tool that is mediocre in both rankings beats the best
 * of one, and the best by meaning is often absent from the other.
 */
const FUSION_K = 2

function textToEmbed(tool: CatalogTool): string {
  const { server, name, description } = textOfTool(tool)
  return `${server} ${name.replace(/[_.-]+/g, ' ')}: ${description}`.trim().slice(0, MAX_TEXT_CHARS)
}

function similarity(a: Float32Array, b: Float32Array): number {
  if (a.length !== b.length)
    throw new Error("its vectors changed length; delete the embeddings folder in Winnow's home")
  let sum = 0
  for (let at = 0; at < a.length; at++) sum += a[at]! * b[at]!
  return sum
}

/** Returns a function that ranks `tools` for a query. Searches that overlap share one pass over the catalog. */
export function createSemanticRanker(
  tools: readonly CatalogTool[],
  embedder: Embedder,
): (query: string) => Promise<string[]> {
  let catalog: Promise<Float32Array[]> | undefined
  return async (query) => {
    catalog ??= embedder.documents(tools.map(textToEmbed)).catch((error) => {
      catalog = undefined
      throw error
    })
    const [vectors, wanted] = await Promise.all([catalog, embedder.query(query.slice(0, MAX_TEXT_CHARS))])
    return vectors
      .map((vector, at) => ({ name: tools[at]!.name, score: similarity(vector, wanted) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, FUSION_DEPTH)
      .map(({ name }) => name)
  }
}

/** The names of both rankings in one order. Tools that the query names stay first. */
export function fuse(byWords: readonly ToolMatch<CatalogTool>[], byMeaning: readonly string[]): string[] {
  const scores = new Map<string, number>()
  for (const ranking of [byWords.map(({ tool }) => tool.name), byMeaning]) {
    for (const [at, name] of ranking.entries()) scores.set(name, (scores.get(name) ?? 0) + 1 / (FUSION_K + at))
  }
  const named = byWords.filter((match) => match.named).map(({ tool }) => tool.name)
  return [...new Set([...named, ...[...scores].sort(([, a], [, b]) => b - a).map(([name]) => name)])]
}
