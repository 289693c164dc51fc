// Conversations that DSH 0.1.0-rc.8 logged, opened by the real 0.2.1 in the same home.
import { readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { winnow } from '../../support/cli.js'
import { call, noticesIn, plugin } from '../../support/defer.js'
import {
  bash,
  contextWindow,
  lacksWheel,
  lastResult,
  play,
  testDsh,
  upgraded,
  WHEEL_PRELOAD,
} from '../../support/dsh.js'
import { addOldConversation, OLD_CONVERSATION } from '../../support/dsh-logs.js'
import { writeTree } from '../../support/files.js'
import { LOG_ERROR, recallId, serviceLog } from '../../support/logs.js'
import { historyOf, newest, notes, OVERFLOW, read, wholeText } from '../../support/memory.js'

const ok = { text: 'ok' }
const ASKS = plugin(`ctx.on('tools/pre-execute', ({ name }, next) => (name === 'job_list' ? { kind: 'ask' } : next()))`)

describe.skipIf(lacksWheel())('after an upgrade to 0.2', () => {
  it('opens what the first release logged once it is repaired, with its rule in force', async () => {
    const dsh = await testDsh({ release: '0.2' })
    const log = addOldConversation(dsh.dshHome)
    const original = readFileSync(log)
    const refused = await play(dsh, { resume: OLD_CONVERSATION, mayFail: true })
    expect(refused.error).toContain('unclassified message source')

    const repaired = await winnow(['repair', '--json'], dsh)
    expect(repaired).toMatchObject({ exitCode: 0, stderr: '' })
    const [{ backup }] = JSON.parse(repaired.stdout).logs
    expect(readFileSync(backup)).toEqual(original)

    const { agentRequests, commands, stderr } = await play(dsh, {
      env: WHEEL_PRELOAD,
      resume: OLD_CONVERSATION,
      turns: ['/rule list', 'Use job_list again', '/compact', 'Go on'],
      steps: [call('job_list'), ok],
    })
    const [resumed, called, compacted] = agentRequests
    expect(commands[0].text).toContain('Never push to main')
    expect(historyOf(resumed).filter((text) => text.startsWith('<pinned_rules>'))).toHaveLength(1)
    expect(lastResult(called)).toBe('(no background jobs)')
    expect(wholeText(compacted)).not.toContain('There are none.')
    expect(newest(compacted, 'pinned_rules')).toContain('1. [user] Never push to main')
    expect(newest(compacted, 'task_state')).toContain('step: two')
    expect(stderr).not.toContain('winnow:')
  })

  it('opens all that Winnow logs now with no repair: pins, notices, approvals, eviction, a retry and a fork', async () => {
    const dsh = await testDsh({ release: '0.1', settings: { features: { evict: true } } })
    const files = Array.from({ length: 12 }, (_, n) => [`${n}.txt`, notes(n)])
    writeTree(dsh.cwd, { 'app.log': serviceLog(30_000), ...Object.fromEntries(files) })
    const before = await play(dsh, {
      patch: [contextWindow(20_000)],
      plugins: { asks: ASKS },
      approval: 'allowed-once',
      turns: ['/rule Never push', 'Use job_list', '/compact', 'Again', { start: 'fork' }, 'Use get_goal'],
      steps: [
        call('job_list'),
        { tool: 'state_write', args: { state: { step: 'two' } } },
        ...files.map(([name]) => read(name)),
        OVERFLOW,
        ok,
        bash('cat app.log'),
      ],
    })
    const last = before.agentRequests.at(-1)
    expect(noticesIn(last)).not.toEqual([])
    expect((await winnow(['repair', '--dry-run'], dsh)).stdout).toMatch(/^No conversation/)

    // A fork, which the wheel can make of an older log as it is shipped.
    const after = await play(await upgraded(dsh), {
      forkOf: before.sessionId,
      turns: ['/rule list', 'Go on', '/compact', 'End'],
      steps: [{ tool: 'recall', args: { id: recallId(lastResult(last)), grep: 'ERROR' } }, call('job_list')],
    })
    expect(after.commands[0].text).toContain('Never push')
    expect(after.results).toEqual([expect.stringContaining(LOG_ERROR), '(no background jobs)'])
    for (const request of after.agentRequests) {
      expect(newest(request, 'pinned_rules')).toContain('Never push')
      expect(newest(request, 'task_state')).toContain('step: two')
      expect(wholeText(request)).toContain('Use job_list')
    }
    expect(after.stderr).not.toContain('winnow:')
  })
})
