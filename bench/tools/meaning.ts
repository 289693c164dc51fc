import { join } from 'node:path'
import { CACHE } from '../../scripts/paths.js'
import { createToolFinder } from '../../src/catalog/index.js'
import { deferSettings } from '../../src/config/sections/defer.js'
import { type DataSet, isHit, slices } from './data.js'
import { mean, percent, printTable, whole } from './table.js'

/** About what one user's servers add up to. */
const SMALL_CATALOG = 50

async function hitRates(catalogs: DataSet[], embeddings: object): Promise<string> {
  const settings = deferSettings.parse({ embeddings: { ...embeddings, timeoutMs: 600_000 } })
  const warn = (message: string, cause: unknown): never => {
    throw new Error(message, { cause })
  }
  const finder = createToolFinder({
    home: join(CACHE, 'bench-tools'),
    env: process.env,
    settings: () => settings,
    warn,
  })
  const [first, five]: [boolean[], boolean[]] = [[], []]
  for (const { tools, queries } of catalogs) {
    for (const query of queries) {
      const { named, others } = await finder.find(tools, query.query)
      const ranked = [...named, ...others]
      first.push(isHit(ranked.slice(0, 1), query))
      five.push(isHit(ranked.slice(0, 5), query))
    }
  }
  return `${percent(mean(first))} / ${percent(mean(five))}`
}

/** Ranking with and without an embeddings endpoint, through the code that `tool_search` uses. */
export async function reportMeaning(sets: DataSet[], endpoint: { url: string; model: string }): Promise<void> {
  const rows: Record<string, string>[] = []
  for (const set of sets) {
    for (const catalogs of [[set], slices(set, SMALL_CATALOG)]) {
      rows.push({
        Set: set.name,
        Tools: whole(catalogs[0]!.tools.length),
        Queries: whole(catalogs.flatMap(({ queries }) => queries).length),
        Words: await hitRates(catalogs, {}),
        'With embeddings': await hitRates(catalogs, endpoint),
      })
    }
  }
  printTable('hit@1 / hit@5', rows)
}
