import { guessTools } from '../../src/catalog/guess.js'
import { createToolIndex, describeTool } from '../../src/catalog/index.js'
import { settingsSchema } from '../../src/config/schema.js'
import { estimateTokens } from '../../src/tokens/estimate.js'
import type { Counter } from '../tokens/tokenizers.js'
import { type DataSet, isHit } from './data.js'
import { mean, percent, printTable, whole } from './table.js'

function timed<T>(work: () => T): { value: T; ms: number } {
  const start = performance.now()
  const value = work()
  return { value, ms: performance.now() - start }
}

function rankingRow({ name, tools, queries }: DataSet): Record<string, string> {
  const { value: index, ms: indexMs } = timed(() => createToolIndex(tools))
  const runs = queries.map((query) => ({ query, ...timed(() => index.search(query.query, { limit: 5 })) }))
  const hitRate = (some: typeof runs, depth: number): string =>
    percent(mean(some.map(({ value, query }) => isHit(value.slice(0, depth), query))))
  const times = runs.map(({ ms }) => ms).sort((a, b) => a - b)
  const kinds = [...new Set(queries.map(({ kind }) => kind))].sort()
  return {
    Set: name,
    Tools: whole(tools.length),
    Queries: whole(queries.length),
    'hit@1': hitRate(runs, 1),
    'hit@5': hitRate(runs, 5),
    'hit@5 by kind': kinds
      .map(
        (kind) =>
          `${kind} ${hitRate(
            runs.filter(({ query }) => query.kind === kind),
            5,
          )}`,
      )
      .join(', '),
    'Median query': `${times[times.length >> 1]?.toFixed(2)} ms`,
    Indexing: `${whole(indexMs)} ms`,
  }
}

export function reportRanking(sets: DataSet[]): void {
  printTable('Ranking', sets.map(rankingRow))
}

/** For each query, taken as a user's message: whether a schema is appended, whether it is right, and its text. */
export function guessesFor({ tools, queries }: DataSet): { made: boolean; right: boolean; text: string }[] {
  const index = createToolIndex(tools)
  const { guessTokens } = settingsSchema.parse({}).defer
  return queries.map((query) => {
    const guessed = guessTools(index, query.query).filter((tool) => estimateTokens(describeTool(tool)) <= guessTokens)
    return { made: guessed.length > 0, right: isHit(guessed, query), text: guessed.map(describeTool).join('\n\n') }
  })
}

export function reportGuesses(sets: DataSet[], count: Counter): void {
  const rows = sets.map((set) => {
    const made = guessesFor(set).filter((guess) => guess.made)
    const wasted = made.filter(({ right }) => !right).map(({ text }) => count(text))
    return {
      Set: set.name,
      Messages: whole(set.queries.length),
      Guesses: whole(made.length),
      Right: made.length > 0 ? percent(mean(made.map(({ right }) => right))) : '-',
      'Tokens for each miss': wasted.length > 0 ? whole(mean(wasted)) : '-',
      'Tokens wasted for each message': ((mean(wasted) * wasted.length) / set.queries.length).toFixed(1),
    }
  })
  printTable('Schemas appended unasked', rows)
}
