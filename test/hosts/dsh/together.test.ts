// Deferral, condensing and pins in one conversation, with default settings.
import { describe, expect, it } from 'vitest'
import { call, noticesIn, plugin, prefixOf } from '../../support/defer.js'
import { bash, jobId, lastResult, PROFILES, play, testDsh } from '../../support/dsh.js'
import { writeTree } from '../../support/files.js'
import { LOG_ERROR, recallId, serviceLog } from '../../support/logs.js'
import { newest, wholeText } from '../../support/memory.js'

const ok = { text: 'ok' }
const STOPPER = plugin(`tool('stop_turn', (_, { agent }) => (agent.cancel({ kind: 'user' }), 'stopped'))`)

async function installed(profile) {
  const dsh = await testDsh({ profile })
  const wide = (word) => `${`${word} `.repeat(200)}\n`.repeat(100)
  writeTree(dsh.cwd, { 'app.log': serviceLog(30_000), 'wide.txt': wide('wide'), 'twin.txt': wide('twin') })
  return dsh
}

describe.each(PROFILES)('features together in %s', (profile) => {
  it('gives a deferred tool what stock gives it: job and goal guidance, an uncut read and the reminder about repeats', async () => {
    const { agentRequests, results } = await play(await installed(profile), {
      steps: [
        { tool: 'bash', args: { ...bash('sleep 30').args, run_in_background: true } },
        ...Array(3).fill((request) => call('job_output', { job_id: jobId(request) })),
        (request) => ({ tool: 'job_kill', args: { job_id: jobId(request) } }),
        { tool: 'read', args: { file_path: 'wide.txt' } },
        call('read', { file_path: 'twin.txt' }),
        ok,
        call('stop_turn'),
      ],
      plugins: { stopper: STOPPER },
      turns: ['Go', '/goal Ship it', 'End'],
    })
    expect(noticesIn(agentRequests[1])).toEqual([expect.stringMatching(/## job_\w+\n.*do not busy-poll.*## job_/s)])
    expect(noticesIn(agentRequests[7])).toHaveLength(1)
    expect(noticesIn(agentRequests[8])[1]).toMatch(/## get_goal.*## update_goal/s)
    expect(wholeText(agentRequests[4])).toContain('You are repeating the exact same tool call')
    expect(results[5].length).toBeGreaterThan(50_000)
    expect(results[6].replaceAll('twin', 'wide') === results[5]).toBe(true)
  })

  it('keeps the prefix, the pins and recall through a cancelled turn, flipped switches and compaction', async () => {
    const flip = (to) => ['condense', 'defer', 'pins', 'rewrite'].map((feature) => `/winnow ${to} ${feature}`)
    let id
    const { agentRequests, stderr } = await play(await installed(profile), {
      plugins: { stopper: STOPPER },
      turns: [
        '/rule Never push',
        'Fix it',
        ...flip('off'),
        'Go on',
        ...flip('on'),
        '/winnow on evict',
        '/compact',
        'End',
      ],
      steps: [
        {
          calls: [bash('cat app.log'), call('state_write', { state: { step: 'two' } }), call('stop_turn'), bash('ls')],
        },
        (request) => {
          id = recallId(wholeText(request))
          return { calls: [call('todo_write', { todos: [] }), bash('cat app.log')] }
        },
        ok,
        () => ({ tool: 'recall', args: { id, grep: 'ERROR' } }),
        bash('cat app.log'),
      ],
    })
    const [, , switchedOff, compacted, recalled, repeated] = agentRequests
    expect(new Set(agentRequests.map(prefixOf)).size).toBe(1)
    expect(lastResult(switchedOff)).not.toContain('[winnow]')
    expect(newest(compacted, 'pinned_rules')).toContain('Never push')
    expect(newest(compacted, 'task_state')).toContain('step: two')
    expect(wholeText(compacted)).toContain('Fix it')
    expect(lastResult(recalled)).toContain(LOG_ERROR)
    expect(lastResult(repeated)).toContain(`\n${LOG_ERROR}`)
    expect(lastResult(repeated)).not.toContain('last run')
    expect(stderr).not.toContain('winnow:')
  })
})
