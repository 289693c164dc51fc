// What Winnow promises on every host. A host joins with one file in `drivers/`, which exports:
//
//   start(options)   Begins a conversation in the folder `cwd`, with Winnow's files in `home`, and resolves with an agent.
//                    `stock` leaves Winnow out, `noRecall` denies the model recall, `rule` is pinned first, `compacts`
//                    announces one call of `compact`, and `resume` is what an earlier agent's `end` gave.
//   maxBytes         The size past which the host cuts a command's result.
//   failure          How the host tells the model of exit code 3.
//   exceptions       The clauses that cannot hold there, each with its reason.
//
// An agent's `run(command)`, `read(file)` and `recall(result)` resolve with what the model receives. `context()` is the
// text of its next request, and `tools()` its tool list. It also has `compact()` and `end()`.
import { beforeAll, describe, expect, test } from 'vitest'
import { FEATURES } from '../../src/base/features.js'
import { estimateTokens } from '../../src/tokens/estimate.js'
import { tempDir, writeTree } from '../support/files.js'
import { statsOf } from '../support/hooks.js'
import { LOG_ERROR, recallId, serviceLog } from '../support/logs.js'
import * as claude from './drivers/claude.js'
import * as cli from './drivers/cli.js'
import * as codex from './drivers/codex.js'
import * as copilot from './drivers/copilot.js'
import * as cursor from './drivers/cursor.js'
import * as dsh from './drivers/dsh.js'
import * as gemini from './drivers/gemini.js'
import * as library from './drivers/library.js'
import * as mcp from './drivers/mcp.js'
import * as opencode from './drivers/opencode.js'
import * as pi from './drivers/pi.js'

const DRIVERS = { library, cli, mcp, dsh, pi, opencode, claude, codex, copilot, gemini, cursor }
const RULE = 'Never push to main'
/** Past every host's own cut, and within the 64 KiB that Codex keeps. */
const [FAILED, PASSED] = [serviceLog(62_000), serviceLog(61_000)]
const SOURCE = Array.from(
  { length: 180 },
  (_, n) => `${'\t'.repeat(n % 3)}const größe${n} =  settle("订单", ${n * 7919}) `,
)
const word = (n) => (n * 2654435761).toString(36).replace(/\d/g, (digit) => 'aeiouaeiou'[digit])
/** Errors that are all different, so that the summary takes all the room it is given. */
const FLOOD = Array.from({ length: 1700 }, (_, n) => `${word(n + 1)} ${word(n + 2000)} error ${word(n + 5000)}\n`)

const cwd = tempDir({
  'code.ts': `${SOURCE.join('\n')}\n`,
  'fail.sh': 'cat failed.log; exit 3',
  'failed.log': FAILED,
  'pass.sh': 'cat passed.log',
  'passed.log': PASSED,
  'flood.sh': 'cat flood.log; exit 3',
  'flood.log': FLOOD.join(''),
})

const configure = (home, settings) => writeTree(home, { 'config.json': JSON.stringify(settings) })
const linesMissingFrom = (text) => SOURCE.filter((line) => !text.includes(line.trimEnd()))
const copiesOfRule = (context) => context.split(`[user] ${RULE}`).length - 1
const tokensIn = (results) => Object.values(results).reduce((sum, text) => sum + estimateTokens(text), 0)
/** Hosts name the file that they save a long result to, and its name is new each time. */
const withoutPaths = (results) => JSON.parse(JSON.stringify(results).replace(/(?<![\w<])\/[\w./-]{20,}/g, 'PATH'))

async function savedOnResults(home) {
  const { features } = await statsOf({ WINNOW_HOME: home })
  return ['condense', 'dedupe', 'tidy'].reduce((sum, name) => sum + (features[name]?.savedTokens ?? 0), 0)
}

async function work(agent) {
  const commands = agent.run && {
    small: await agent.run('printf "  a\\tb \\n\\nü\\n"; exit 2'),
    failed: await agent.run('sh fail.sh'),
    passed: await agent.run('sh pass.sh'),
  }
  return { ...commands, read: await agent.read('code.ts'), readAgain: await agent.read('code.ts') }
}

async function workAlone(driver, options) {
  const agent = await driver.start({ cwd, home: tempDir(), ...options })
  return work(agent).finally(() => agent.end())
}

/** One conversation that meets most clauses, since a real host takes seconds to start. */
async function converse(driver) {
  const home = tempDir()
  const agent = await driver.start({ cwd, home, rule: RULE, compacts: true })
  const toolsAtStart = await agent.tools?.()
  const results = await work(agent)
  const seen = { results, toolsAtStart, context: agent.context?.(), saved: await savedOnResults(home) }
  seen.recalled = await agent.recall(results.failed)
  seen.savedAfterRecall = await savedOnResults(home)
  seen.recalledPassed = await agent.recall(results.passed)
  if (recallId(results.readAgain)) seen.recalledRead = await agent.recall(results.readAgain)

  configure(home, { condense: { noiseTokens: 100_000, answerTokens: 100_000 } })
  seen.flood = await agent.run('sh flood.sh')
  configure(home, {})

  await agent.compact?.()
  seen.compacted = { read: await agent.read('code.ts'), failed: await agent.run('sh fail.sh') }
  seen.contextAfterCompaction = agent.context?.()

  configure(home, { features: Object.fromEntries(FEATURES.map((name) => [name, false])) })
  seen.switchedOff = await work(agent)
  seen.toolsAfterSwitch = await agent.tools?.()

  const resumed = await driver.start({ cwd, home, resume: await agent.end() })
  seen.toolsAfterResume = await resumed.tools?.()
  if (!driver.exceptions.recallAfterResume) seen.recalledLater = await resumed.recall(results.failed)
  await resumed.end()
  return seen
}

describe.each(Object.entries(DRIVERS))('%s', (_, driver) => {
  const clause = (name, title, check) => name in driver.exceptions || test(title, check)
  let stock
  let seen
  beforeAll(async () => {
    stock = await workAlone(driver, { stock: true })
    seen = await converse(driver)
  })

  test('small output stays exact', () => {
    expect(stock.small).toContain('a\tb \n\nü')
    expect(seen.results.small).toBe(stock.small)
  })

  test('a read has every line of the file, unchanged and in order', () => {
    const lines = seen.results.read.split('\n').filter((line) => line.includes('größe'))
    expect(lines.map((line) => line.replace(/^ *\d+(?:\t|: |→)/, ''))).toEqual(SOURCE)
  })

  test('long output shrinks, keeps its error, and is recalled byte for byte', () => {
    for (const text of [seen.results.failed, seen.results.passed]) {
      expect(text).toContain(LOG_ERROR)
      expect(text.length).toBeLessThan(5000)
    }
    expect([seen.recalled === FAILED, seen.recalledPassed === PASSED]).toEqual([true, true])
  })

  clause('recallAfterResume', 'recall works after a resume, with every feature off by then', () => {
    expect(seen.recalledLater === FAILED).toBe(true)
  })

  clause('exitCode', 'a failure keeps its exit code', () => {
    for (const text of [stock.failed, seen.results.failed, seen.flood]) expect(text).toMatch(driver.failure)
  })

  clause('cap', "the host's cap holds whatever the budgets are, with the way to recall inside it", () => {
    expect(recallId(seen.flood)).toBeDefined()
    expect(Buffer.byteLength(seen.flood)).toBeLessThanOrEqual(driver.maxBytes)
  })

  clause('repeat', 'a repeat shrinks, and can be recalled', () => {
    expect(seen.results.readAgain.length).toBeLessThan(seen.results.read.length / 5)
    expect(linesMissingFrom(seen.recalledRead)).toEqual([])
  })

  test('after a compaction, a repeat is shown as it was the first time', () => {
    expect(seen.compacted).toEqual({ read: seen.results.read, failed: seen.results.failed })
  })

  clause('pins', 'a rule is given once', () => {
    expect(copiesOfRule(seen.context)).toBe(1)
  })

  clause('pinsAfterCompaction', 'a rule returns once after a compaction', () => {
    expect(copiesOfRule(seen.contextAfterCompaction)).toBe(1)
  })

  clause('tools', 'the tool list survives a switch', () => {
    expect(JSON.stringify(seen.toolsAtStart)).toContain('"recall"')
    expect(seen.toolsAfterSwitch).toEqual(seen.toolsAtStart)
  })

  clause('toolsAfterResume', 'the tool list survives a resume', () => {
    expect(seen.toolsAfterResume).toEqual(seen.toolsAtStart)
  })

  test('the ledger has what the host would have shown, less what it showed and what was recalled', () => {
    // Each side has a few lines that the other lacks, such as the name of the host's own file.
    expect(Math.abs(seen.saved - (tokensIn(stock) - tokensIn(seen.results)))).toBeLessThan(100)
    expect((seen.saved - seen.savedAfterRecall) / estimateTokens(FAILED)).toBeCloseTo(1, 1)
  })

  test('switched off, every result is as without Winnow', () => {
    expect(withoutPaths(seen.switchedOff)).toEqual(withoutPaths(stock))
  })

  clause('noRecall', 'where the model cannot recall, every result is as without Winnow', async () => {
    expect(withoutPaths(stock)).toMatchObject(withoutPaths(await workAlone(driver, { noRecall: true })))
  })

  test('if the store cannot be written, nothing is left out', async () => {
    const home = tempDir({ recall: 'a file, where the folder should be' })
    const { read, readAgain, ...commands } = await workAlone(driver, { home })
    expect(withoutPaths(stock)).toMatchObject(withoutPaths(commands))
    expect([read, readAgain].flatMap(linesMissingFrom)).toEqual([])
  })
})
