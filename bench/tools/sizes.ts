import { type CatalogTool, createToolIndex, listNames } from '../../src/catalog/index.js'
import { createRuntime, type Runtime } from '../../src/conversation/runtime.js'
import { listingSection } from '../../src/hosts/dsh/defer/layout.js'
import { TOOL_CALL } from '../../src/tools/tool-call.js'
import { TOOL_SEARCH, toolSearchTool } from '../../src/tools/tool-search.js'
import { installDsh } from '../../test/harness/dsh/installation.js'
import type { Counter } from '../tokens/tokenizers.js'
import { conversationCost, type Prices } from './cost.js'
import { type DataSet, isHit, slices } from './data.js'
import { prefixRetained } from './host.js'
import { guessesFor } from './ranking.js'
import { mean, percent, printTable, whole } from './table.js'

/** Search results are sized on at most this many names and queries of each catalog. */
const SAMPLE = 60

function sample<T>(items: readonly T[]): T[] {
  return items.filter((_, at) => at % Math.ceil(items.length / SAMPLE) === 0)
}

function declarations(tools: readonly CatalogTool[]): string {
  return JSON.stringify(
    tools.map(({ name, description, inputSchema }) => ({
      type: 'function',
      function: { name, description, parameters: inputSchema },
    })),
  )
}

async function measure(set: DataSet, runtime: Runtime, count: Counter) {
  const { tools, queries } = set
  const index = createToolIndex(tools)
  const search = toolSearchTool(runtime, () => ({ deferred: tools }))
  const resultTokens = (texts: string[]): Promise<number[]> =>
    Promise.all(sample(texts).map(async (query) => count((await search.run({ query }, {})).text)))
  const listing = listNames(
    tools.map(({ name }) => name),
    runtime.settings().defer.listingTokens,
  )
  return {
    all: [count(declarations(tools))],
    before: [count(declarations([TOOL_SEARCH, TOOL_CALL])) + count(listingSection(listing))],
    selection: await resultTokens(tools.map(({ name }) => name)),
    search: await resultTokens(queries.map(({ query }) => query)),
    exact: tools.map((tool) => index.search(tool.name)[0] === tool),
    hits: queries.map((query) => isHit(index.search(query.query, { limit: 5 }), query)),
    searchesNeeded: guessesFor(set).map(({ right }) => !right),
  }
}

/** Catalogs of up to 235 tools are cut from `real`, and each figure is the mean over all the cuts. */
export async function reportSizes(real: DataSet, largest: DataSet, count: Counter, prices: Prices): Promise<void> {
  const dsh = await installDsh()
  const runtime = createRuntime({ host: 'cli', env: { WINNOW_HOME: dsh.winnowHome } })
  const sizes: Record<string, string>[] = []
  const costs: Record<string, string>[] = []
  try {
    for (const sets of [...[10, 30, 50, 100].map((size) => slices(real, size)), [real], [largest]]) {
      const measured = await Promise.all(sets.map((set) => measure(set, runtime, count)))
      const meanOf = (key: keyof (typeof measured)[number]): number =>
        mean(measured.flatMap<number | boolean>((each) => each[key]))
      const { tools } = sets[0]!
      const [all, before, tokens] = [meanOf('all'), meanOf('before'), meanOf('search')]
      sizes.push({
        Tools: whole(tools.length),
        'All declared': whole(all),
        Deferred: `${whole(before)} (${percent(before / all)})`,
        'After one selection': whole(before + meanOf('selection')),
        'Exact name first': percent(meanOf('exact')),
        'hit@5': percent(meanOf('hits')),
        'Extra turns': meanOf('searchesNeeded').toFixed(2),
        'Prefix retained': percent(await prefixRetained(dsh, tools)),
      })
      const dollars = (strategy: Parameters<typeof conversationCost>[0]): string =>
        `$${conversationCost(strategy, prices).toFixed(3)}`
      costs.push({
        Tools: whole(tools.length),
        'All declared': dollars({ declared: all }),
        'List rewritten': dollars({ declared: count(declarations([TOOL_SEARCH])), search: { tokens, into: 'list' } }),
        Winnow: dollars({ declared: before, search: { tokens, into: 'history' } }),
      })
    }
  } finally {
    dsh.dispose()
  }
  printTable('Tokens by catalog size (DeepSeek V3 tokenizer)', sizes)
  printTable(
    `Input cost of 100 requests, at $${prices.hit} for a million cached tokens and $${prices.miss} uncached`,
    costs,
  )
}
