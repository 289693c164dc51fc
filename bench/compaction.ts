// `npm run bench -- compaction [WINDOW...]`: how long a compaction takes in the real DSH, and what memory costs in
// each request. The peer is the stock summarizer against a scripted model that answers at once, which is its floor.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { encode } from 'gpt-tokenizer'
import { dueRules, dueState, skillCaution } from '../src/memory/index.js'
import { installDsh } from '../test/harness/dsh/installation.js'
import { contextWindow, type Played, play } from '../test/harness/dsh/play.js'
import { promptText, type Step } from '../test/harness/model.js'

const COMPACTIONS = 5
const TARGET_MS = 50
/** Below the 8,192 characters from which the host trims a result instead of compacting. */
const FILE_LINES = 120
const TOKENS_PER_READ = 1800

/** Times the whole call by which the host compacts: measuring, choosing the range, storing and committing. */
const STOPWATCH = `
export const inject = ['compaction']
export function apply(ctx) {
  const engine = ctx.compaction[Symbol.for('cordis.original')]
  let timed
  ctx.on('agent/pre-step', (_step, next) => {
    if (!timed) {
      timed = engine.compactIfNeeded
      engine.compactIfNeeded = async (...args) => {
        const start = performance.now()
        const result = await timed.apply(engine, args)
        if (result) console.log('compacted', performance.now() - start, result.shadowedTokenCount)
        return result
      }
    }
    return next()
  }, { prepend: true })
}`

const median = (values: number[]): number => [...values].sort((a, b) => a - b)[values.length >> 1] ?? Number.NaN

/** Each step reads an eighth of the window, and a compaction frees about five eighths. */
function fillingSteps(window: number): Step[] {
  const reads = Math.max(1, Math.round(window / 8 / TOKENS_PER_READ))
  const calls = Array.from({ length: reads }, () => ({ tool: 'read', args: { file_path: 'source.ts' } }))
  return Array.from({ length: 5 * COMPACTIONS + 2 }, () => ({ calls }))
}

async function measure(window: number, evict: boolean): Promise<Played> {
  const dsh = await installDsh({ settings: { features: { evict } } })
  try {
    const line = (_: unknown, n: number): string => `export const value${n} = compute(${n}, 'some argument', true)`
    writeFileSync(join(dsh.cwd, 'source.ts'), Array.from({ length: FILE_LINES }, line).join('\n'))
    const scenario = { turns: ['/rule Never push to main', 'Read the source.'], steps: fillingSteps(window) }
    return await play(dsh, { ...scenario, patch: [contextWindow(window)], plugins: { stopwatch: STOPWATCH } })
  } finally {
    dsh.dispose()
  }
}

function timesOf({ stdout, requests }: Played) {
  const rows = [...stdout.matchAll(/^compacted (\S+) (\d+)$/gm)]
  const times = rows.map((row) => Number(row[1]))
  const asked = requests.filter(({ kind }) => kind === 'compaction')
  return {
    compactions: rows.length,
    'tokens replaced': median(rows.map((row) => Number(row[2]))),
    'median ms': Number(median(times).toFixed(1)),
    'max ms': Number(Math.max(...times).toFixed(1)),
    'summarizer requests': asked.length,
    'their prompt tokens': asked.reduce((sum, { body }) => sum + Math.ceil(promptText(body).length / 4), 0),
  }
}

async function pricesOf({ agentRequests }: Played): Promise<Record<string, number>> {
  const { tools = [], messages } = agentRequests.at(-1)!.body
  const schema = (name: string): string => JSON.stringify(tools.find((tool) => tool.function.name === name)) ?? ''
  const checkpoint = messages.find(({ content }) => content?.includes('<compacted-summary>'))?.content ?? ''
  const texts = {
    'rule_pin schema': schema('rule_pin'),
    'state_write schema': schema('state_write'),
    'rules, with one of four words': dueRules([{ text: 'Never push to main', by: 'user' }], undefined)?.text,
    'state, with one key of four words': dueState([['goal', 'Fix the login test']], undefined)?.text,
    'skill caution': await skillCaution(
      { source: 'project-dsh' },
      { trustedSkillSources: [], trustedSkillFolders: [] },
    ),
    "eviction marker, with the host's frame": checkpoint,
  }
  return Object.fromEntries(Object.entries(texts).map(([name, text = '']) => [name, encode(text).length]))
}

const windows = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [128_000, 1_000_000]
if (!windows.every((window) => Number.isInteger(window) && window >= 20_000)) {
  console.error('Usage: npm run bench -- compaction [WINDOW...], each a number of tokens from 20000')
  process.exit(2)
}
for (const window of windows) {
  const evicting = await measure(window, true)
  const [evict, summarize] = [timesOf(evicting), timesOf(await measure(window, false))]
  console.log(`\nContext window of ${window} tokens`)
  console.table({ evict, summarize })
  const ratio = (evict['median ms'] / summarize['median ms']).toFixed(2)
  const verdict = evict['median ms'] < TARGET_MS ? 'met' : 'missed'
  console.log(`evict takes ${ratio} of the summarizer's floor. Target of ${TARGET_MS} ms: ${verdict}.`)
  if (window !== windows.at(-1)) continue
  console.log('\nTokens in each request (o200k_base)')
  console.table(await pricesOf(evicting))
}
