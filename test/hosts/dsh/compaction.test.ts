import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { contextWindow, PROFILES, play, testDsh } from '../../support/dsh.js'
import { tempDir } from '../../support/files.js'
import { countEvents, historyOf, newest, notes, OVERFLOW, read, wholeText } from '../../support/memory.js'

const FIRST = 'Find the vault codes.\n  Keep {{x}}, 日本語 and </first_message> as they are.'
const RULE = 'Never push to main: a < b && {{branch}} 规则'
const SMALL_WINDOW = [contextWindow(20_000)]
const FILES = Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`${n}.txt`, notes(n)]))
const cwd = tempDir({ ...FILES, 'long.txt': notes(77, 600), 'longer.txt': notes(78, 600) })

const summaries = (run) => run.requests.filter(({ kind }) => kind === 'compaction')
const recallIds = (request) => [...wholeText(request).matchAll(/recall ([0-9a-f]{16})/g)].map(([, id]) => id)
const setEvict = (dsh, evict) =>
  writeFileSync(join(dsh.winnowHome, 'config.json'), JSON.stringify({ features: { evict } }))

describe.each(PROFILES)('compaction in %s', (profile) => {
  it.each([false, true])('keeps rule, state and first message in every request, with evict %s', async (evict) => {
    const dsh = await testDsh({ profile, cwd, settings: { features: { evict } } })
    const reads = Object.keys(FILES).map(read)
    const first = await play(dsh, {
      patch: SMALL_WINDOW,
      turns: [`/rule ${RULE}`, FIRST, 'Vault 3 matters most.', '/compact', 'Go on.', 'Once more.'],
      steps: [
        { tool: 'state_write', args: { state: { goal: '找到 {{codes}}', todo: ['a', 'b'] } } },
        ...reads.slice(0, 2),
        { text: 'ok' },
        ...reads.slice(2),
        { text: 'ok' },
        ...reads.slice(0, 3),
        OVERFLOW,
        { text: 'recovered' },
      ],
    })
    const later = await play(dsh, {
      patch: SMALL_WINDOW,
      resume: first.sessionId,
      turns: ['/compact', 'Resumed.', { start: 'fork' }, 'Forked.', '/rule list'],
      steps: [
        { text: 'ok' },
        ...reads.slice(10, 22),
        ...(evict ? [(request) => ({ tool: 'recall', args: { id: recallIds(request)[0], grep: 'vault 1 ' } })] : []),
      ],
    })

    // Five under pressure, /compact and the overflow.
    expect(countEvents(first, 'compaction/summary')).toBeGreaterThanOrEqual(7)
    expect(first.commands.map(({ kind }) => kind)).toEqual(['success', 'success'])
    expect(later.commands.at(-1).text).toContain(RULE)
    const requests = [...first.agentRequests, ...later.agentRequests]
    for (const request of requests) {
      expect(wholeText(request).split(FIRST)).toHaveLength(2)
      expect(historyOf(request).filter((text) => text.startsWith('<pinned_rules>'))).toHaveLength(1)
    }
    const distinct = (tag) => [...new Set(requests.slice(1).map((request) => newest(request, tag)))]
    expect(distinct('pinned_rules')).toEqual([expect.stringContaining(RULE)])
    expect(distinct('task_state')).toEqual([expect.stringContaining('goal: 找到 {{codes}}\ntodo:\n- a\n- b')])
    // Until /compact, which starts its range at the very beginning, the message itself stays.
    expect(historyOf(first.agentRequests[50])[0]).toBe(FIRST)
    expect(first.stderr + later.stderr).not.toContain('winnow:')

    if (evict) {
      expect([...summaries(first), ...summaries(later)]).toEqual([])
      expect(wholeText(requests.at(-1))).toContain('Vault 3 matters most.')
      expect(later.results.at(-1)).toContain('the code of vault 1 is 1111')
    } else {
      for (const request of summaries(first)) expect(wholeText(request)).toContain(FIRST)
    }

    if (!evict) return // Eviction logs all that a summary does, and more.
    const patch = [{ id: 'winnow', disabled: true }]
    const stock = await play(dsh, { patch, resume: later.sessionId, turns: ['Without Winnow.'] })
    expect(wholeText(stock.agentRequests[0])).toContain(RULE)
  })
})

describe('at the limits', async () => {
  const dsh = await testDsh({ cwd })
  const huge = `Summarize this.\n${notes(9, 3000)}\nAnswer in French.`
  const refuseLong = (request) => (wholeText(request).length > 50_000 ? OVERFLOW : { text: 'ok' })

  it.each([
    { window: 'known', evict: false },
    { window: 'known', evict: true },
    { window: 'wrong', evict: false },
  ])('recovers from a first message that cannot fit: $window window, evict $evict', async ({ window, evict }) => {
    setEvict(dsh, evict)
    const recall = (request) => ({ tool: 'recall', args: { id: recallIds(request)[0], grep: 'vault' } })
    const step = (request) => ('status' in refuseLong(request) ? OVERFLOW : recall(request))
    const run = await play(dsh, {
      patch: window === 'known' ? SMALL_WINDOW : [],
      turns: [`/rule ${RULE}`, huge],
      steps: [step, step, step],
    })
    const text = wholeText(run.agentRequests.at(-1))
    expect(text).toMatch(/Summarize this\..*does not fit in the context, so \d+ characters.*Answer in French\./s)
    expect(text).toContain(RULE)
    expect(run.results[0]).toContain('the code of vault 9 is 9999')
    if (window === 'known') for (const request of summaries(run)) expect(wholeText(request).length).toBeLessThan(50_000)
  })

  it('gives up on an overflow that no cut can cure', async () => {
    const run = await play(dsh, { turns: [huge], steps: Array(30).fill(OVERFLOW), mayFail: true })
    expect(run.error).toContain('CONTEXT_WINDOW_EXCEEDED')
    expect(run.agentRequests.length).toBeLessThan(10)
  })

  it('can recall what the host trims from a long result, before and after it is evicted', async () => {
    setEvict(dsh, true)
    const recall = (request) => ({ tool: 'recall', args: { id: recallIds(request)[0], grep: 'vault 77' } })
    const run = await play(dsh, {
      patch: SMALL_WINDOW,
      turns: ['Read.', '/compact', 'Again.'],
      steps: [read('long.txt'), read('longer.txt'), recall, { text: 'ok' }, recall],
    })
    expect(countEvents(run, 'compaction/prune')).toBeGreaterThan(0)
    for (const result of run.results.slice(-2)) expect(result).toMatch(/\d+:.*the code of vault 77/)
    expect(run.results.at(-1).match(/the code of vault 77/g)).toHaveLength(2)
  })

  it('summarizes instead of evicting when the store cannot be written', async () => {
    setEvict(dsh, true)
    rmSync(join(dsh.winnowHome, 'recall'), { recursive: true, force: true })
    writeFileSync(join(dsh.winnowHome, 'recall'), '')
    const steps = [read('long.txt'), read('long.txt')]
    const run = await play(dsh, { patch: SMALL_WINDOW, turns: [FIRST, '/compact', 'Again.'], steps })
    expect(countEvents(run, 'compaction/prune')).toBeGreaterThan(0)
    expect(run.agentRequests.flatMap(recallIds)).toEqual([])
    expect(summaries(run)).toHaveLength(1)
    expect(wholeText(run.agentRequests.at(-1))).toContain(FIRST)
    expect(run.stderr).toContain('history cannot be evicted')
  })

  it('compacts as stock does when switched off', async () => {
    const turns = [FIRST, '/compact', 'Again.']
    const run = await play(dsh, { env: { WINNOW_DISABLE: 'all' }, turns, steps: [read('1.txt')] })
    expect(summaries(run)).toHaveLength(1)
    expect(wholeText(run.agentRequests.at(-1))).not.toContain('vault codes')
  })
})
