// Ranks by meaning, for queries that share no word with the tool they want, and merges that with the rank by words.
import type { Embedder } from './embeddings.js'
import { textOfTool } from './rank/fields.js'
import type { ToolMatch } from './tool-index.js'
import type { CatalogTool } from './types.js'

/** How many tools each ranking hands on. */
export const FUSION_DEPTH = 30
/**
 * What one standard deviation of similarity adds to a tool's score by words, in which a rare word is worth about 1.
 * So meaning decides where words say little, and cannot overturn a clear match. Merging by rank, which ignores how
 * clear a match is, put the right tool first less often than words alone.
 */
const MEANING_WEIGHT = 0.15

/** By tool, how much closer it is to the query than the catalog's mean, in standard deviations. */
export type Closeness = ReadonlyMap<string, number>

function textToEmbed(tool: CatalogTool): string {
  const { server, name, description } = textOfTool(tool)
  return `${server} ${name.replace(/[_.-]+/g, ' ')}: ${description}`.trim()
}

function similarity(a: Float32Array, b: Float32Array): number {
  if (a.length !== b.length)
    throw new Error("its vectors changed length; delete the embeddings folder in Winnow's home")
  let sum = 0
  for (let at = 0; at < a.length; at++) sum += a[at]! * b[at]!
  return sum
}

/** Models differ in how widely their similarities spread, so only the distance from the mean is comparable. */
function standardized(similarities: [name: string, value: number][]): Closeness {
  const mean = similarities.reduce((sum, [, value]) => sum + value, 0) / similarities.length
  const variance = similarities.reduce((sum, [, value]) => sum + (value - mean) ** 2, 0) / similarities.length
  const deviation = Math.sqrt(variance)
  return new Map(deviation > 1e-6 ? similarities.map(([name, value]) => [name, (value - mean) / deviation]) : [])
}

/** Returns a function that compares `tools` with a query. Searches that overlap share one pass over the catalog. */
export function createSemanticRanker(
  tools: readonly CatalogTool[],
  embedder: Embedder,
): (query: string) => Promise<Closeness> {
  let catalog: ReturnType<Embedder['documents']> | undefined
  return async (query) => {
    catalog ??= embedder.documents(tools.map(textToEmbed)).catch((error) => {
      catalog = undefined
      throw error
    })
    const [vectors, wanted] = await Promise.all([catalog, embedder.query(query)])
    return standardized(
      vectors.flatMap((vector, at) =>
        vector && wanted ? [[tools[at]!.name, similarity(vector, wanted)] as [string, number]] : [],
      ),
    )
  }
}

/** The names of both rankings in one order. Tools that the query names stay first. */
export function fuse(byWords: readonly ToolMatch<CatalogTool>[], closeness: Closeness): string[] {
  const closest = [...closeness].sort(([, a], [, b]) => b - a).slice(0, FUSION_DEPTH)
  const scores = new Map(closest.map(([name, value]) => [name, MEANING_WEIGHT * value]))
  // A tool whose text was refused must not sink for that.
  const unknown = closest[0]?.[1] ?? 0
  for (const { tool, score } of byWords) {
    scores.set(tool.name, score + MEANING_WEIGHT * (closeness.get(tool.name) ?? unknown))
  }
  const named = byWords.filter((match) => match.named).map(({ tool }) => tool.name)
  return [...new Set([...named, ...[...scores].sort(([, a], [, b]) => b - a).map(([name]) => name)])]
}
