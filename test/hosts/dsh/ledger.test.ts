import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { loadTokenizers } from '../../../bench/tokens/tokenizers.js'
import { ROOT } from '../../../scripts/paths.js'
import { bash, lastResult, PROFILES, play, RELEASE, testDsh } from '../../support/dsh.js'

const { deepseek, o200k } = await loadTokenizers()
const STOCK = [{ id: 'winnow', disabled: true }]

const replay = (name) => bash(`sh -c 'cat "$0"' .${name}/output.txt`)
const recallSome = (request) => ({
  tool: 'recall',
  args: { id: /recall ([0-9a-f]{16})/.exec(lastResult(request))[1], lines: '1-120' },
})

/** What the model has read by the last request: each token once. */
function tokensRead({ agentRequests }, count) {
  const { messages, tools } = agentRequests.at(-1).body
  const read = messages.filter(({ role }) => role !== 'assistant').map(({ content }) => content)
  return [JSON.stringify(tools), ...read].reduce((sum, text) => sum + count(text), 0)
}

function expectWithin15Percent(savedTokens, stock, winnow) {
  const reals = [deepseek, o200k].map((count) => tokensRead(stock, count) - tokensRead(winnow, count))
  console.info(`ledger ${savedTokens}, DeepSeek V3 ${reals[0]}, o200k ${reals[1]}`)
  // DSH 0.2 sends a schema in a shorter wrapper, so Winnow overstates the cost of its own five by about 50 tokens.
  const slack = RELEASE === '0.2' ? 60 : 0
  for (const real of reals) expect(Math.abs(savedTokens - real)).toBeLessThan(Math.max(0.15 * Math.abs(real), slack))
}

describe.each(PROFILES)('the ledger in %s', (profile) => {
  it('is within 15% of the tokenized difference from stock, and the commands show it', async () => {
    const dsh = await testDsh({ profile })
    // In the workspace for the sandbox, and hidden from the grep below.
    const outputs = ['git-log-n20', 'tsc-errors', 'vitest-fail', 'import-log-chinese']
    for (const name of outputs)
      cpSync(join(ROOT, 'test/data/outputs', name), join(dsh.cwd, `.${name}`), { recursive: true })
    const work = [
      bash('echo small'),
      // A megabyte, of which stock shows 50 KB.
      bash(`awk 'BEGIN { for (n = 0; n < 30000; n++) print "INFO request", n, "served in", n % 90, "ms" }'`),
      ...outputs.map(replay),
    ]
    const stock = await play(dsh, { steps: work, patch: STOCK })
    const extra = [
      recallSome,
      { tool: 'tool_search', args: { query: 'workflow' } },
      { tool: 'grep', args: { pattern: 'x' } },
    ]
    const commands = ['stats --json', 'status', 'tools --json', 'doctor', 'off defer', 'nonsense']
    const turns = ['/rule Keep the API stable.', 'go', ...commands.map((input) => `/winnow ${input}`)]
    const winnow = await play(dsh, { steps: [...work, ...extra], turns })

    const [, stats, status, tools, doctor, off, nonsense] = winnow.commands
    const { savedTokens, features, provider, cachedSchemas, conversation } = JSON.parse(stats.text)
    expectWithin15Percent(savedTokens, stock, winnow)
    expect(conversation.savedTokens).toBe(savedTokens)
    expect(features).toMatchObject({ condense: { calls: 6, recalls: 1 }, defer: { calls: 1 } })
    expect(features.pins.savedTokens).toBeLessThan(0)
    expect(provider.requests).toBe(winnow.agentRequests.length)
    expect(provider.cachedInputTokens).toBeGreaterThan(0)
    expect(cachedSchemas.requests).toBe(provider.requests - 1)

    expect(status.text).toMatch(
      /^Winnow .* This conversation: −[\d.]+% of input cost · saved [\d.]+k tokens \(estimated\)\.\n/,
    )
    expect(status.text).toMatch(/^Index +(ready|being built)/m)
    const declared = winnow.agentRequests[0].body.tools.map((tool) => tool.function.name)
    expect(JSON.parse(tools.text).declared.sort()).toEqual(declared.sort())
    expect(JSON.parse(tools.text).deferred).toContain('workflow')
    expect(doctor).toMatchObject({ kind: 'success', text: expect.stringMatching(/DSH 0\.\S+, a tested version/) })
    expect(off.text).toContain('next conversation')
    expect(nonsense.kind).toBe('error')
    expect(winnow.stderr).not.toContain('winnow:')
  })
})

describe('with no output to condense', async () => {
  const dsh = await testDsh()
  const stocks = {}

  it.each([
    ['a saving from deferral', 'native', {}, 1],
    ['a loss from its own schemas', 'native', { defer: false, find: true, ls: true }, -1],
    ['a saving in Code Mode', 'code', {}, 1],
  ])('shows %s, once however often it resumes', async (_name, mode, config, sign) => {
    const env = { DSH_TOOLS_MODE: mode }
    const patch = [{ id: 'winnow', config }]
    stocks[mode] ??= await play(dsh, { env, patch: STOCK })
    const first = await play(dsh, { env, patch })
    const later = await play(dsh, { env, patch, resume: first.sessionId, turns: ['more', '/winnow status --json'] })
    const { savedTokens, cachedSchemas } = JSON.parse(later.commands[0].text).conversation
    expect(Math.sign(savedTokens)).toBe(sign)
    expectWithin15Percent(savedTokens, stocks[mode], first)
    expect(cachedSchemas).toEqual({ requests: 1, savedTokens })
  })
})
