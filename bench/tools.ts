// `npm run bench -- tools DATA`: what tool search finds, and what it costs.
// DATA has the folders bfcl, livemcpbench and mcp-real, each with a tools.json and a queries.jsonl.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { loadTokenizers } from './tokens/tokenizers.js'
import { loadSet, SET_NAMES } from './tools/data.js'
import { reportDefaults } from './tools/host.js'
import { reportMeaning } from './tools/meaning.js'
import { reportGuesses, reportRanking } from './tools/ranking.js'
import { reportSizes } from './tools/sizes.js'

// Dollars for a million input tokens. The defaults are DeepSeek Flash's at peak, October 2026.
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    'ranking-only': { type: 'boolean' },
    embeddings: { type: 'string' },
    model: { type: 'string', default: '' },
    'hit-price': { type: 'string', default: '0.006' },
    'miss-price': { type: 'string', default: '0.30' },
  },
})
const prices = { hit: Number(values['hit-price']), miss: Number(values['miss-price']) }
const [folder = ''] = positionals

if (!folder || !SET_NAMES.every((name) => existsSync(join(folder, name))) || !(prices.hit >= 0 && prices.miss >= 0)) {
  console.error(
    `Usage: npm run bench -- tools DATA [--ranking-only | --embeddings URL [--model NAME]] [--hit-price N] [--miss-price N]\nDATA holds ${SET_NAMES.join(', ')}.`,
  )
  process.exitCode = 2
} else if (values.embeddings) {
  const endpoint = { url: values.embeddings, model: values.model }
  await reportMeaning(
    SET_NAMES.map((name) => loadSet(folder, name)),
    endpoint,
  )
} else if (values['ranking-only']) {
  reportRanking(SET_NAMES.map((name) => loadSet(folder, name)))
} else {
  const [bfcl, live, real] = [loadSet(folder, 'bfcl'), loadSet(folder, 'livemcpbench'), loadSet(folder, 'mcp-real')]
  reportRanking([bfcl, live, real])
  const { deepseek } = await loadTokenizers()
  const unrelated = bfcl.queries.map((query) => ({ ...query, relevant: [] }))
  reportGuesses(
    [bfcl, live, real, { name: "bfcl's requests, mcp-real's tools", tools: real.tools, queries: unrelated }],
    deepseek,
  )
  await reportSizes(real, bfcl, deepseek, prices)
  await reportDefaults()
}
