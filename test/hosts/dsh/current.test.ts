// What every run checks on DSH 0.2.1, in few conversations. `TEST_DSH=0.2` runs all the other DSH tests there too.
import { describe, expect, it } from 'vitest'
import { call, declaredIn, everythingServer, noticesIn, plugin, prefixOf, search } from '../../support/defer.js'
import { bash, jobId, lacksWheel, lastResult, PROFILES, play, testDsh } from '../../support/dsh.js'
import { tempDir } from '../../support/files.js'
import { LOG_ERROR, recallId, serviceLog } from '../../support/logs.js'
import { newest, OVERFLOW, wholeText } from '../../support/memory.js'

const ok = { text: 'ok' }
const LOG = serviceLog(300_000)
const rows = Array.from({ length: 200 }, (_, n) => [`data/${n}.txt`, 'a row with a hit in it\n'.repeat(1000)])

/** The host copies, checks and freezes a result's value on its main thread, so the size of that value is the stall. */
const VALUE_SIZE = plugin(`ctx.on('tools/result', ({ name }, { value }) => {
  if (name === 'grep') console.log('matches in the value:', value.matches.length)
})`)

describe.skipIf(lacksWheel())('DSH 0.2.1', () => {
  const cwd = tempDir({ '.git/HEAD': '', 'app.log': LOG, ...Object.fromEntries(rows) })

  it.each(PROFILES)(
    'searches, condenses, recalls, defers and keeps rules, through compaction and resume, in %s',
    async (profile) => {
      const dsh = await testDsh({ release: '0.2', profile, cwd })
      const patch = [await everythingServer()]
      const first = await play(dsh, {
        patch,
        plugins: { size: VALUE_SIZE },
        turns: ['/rule Never push', 'Fix the build', 'Go on', '/compact', 'And now?', '/winnow doctor'],
        steps: [
          { tool: 'grep', args: { pattern: 'hit', path: 'data' } },
          bash('sh -c "cat app.log; exit 3"'),
          search('add two numbers'),
          call('mcp__everything__get-sum', { a: 2, b: 3 }),
          { tool: 'bash', args: { ...bash('sleep 60').args, timeoutMs: 100 } },
          (request) => call('job_kill', { job_id: jobId(request) }),
          ok,
          OVERFLOW,
          ok,
        ],
      })
      const [matches, log, found, sum] = first.results
      expect(matches).toMatch(/^Found \d+ of 200000 matches/)
      expect(Number(/matches in the value: (\d+)/.exec(first.stdout)[1])).toBeLessThanOrEqual(250)
      expect(log).toContain(LOG_ERROR)
      expect(log).toMatch(/recall [0-9a-f]{16}\n\[exit code: 3\]$/)
      expect(log.length).toBeLessThan(5000)
      expect(found).toContain('## mcp__everything__get-sum\n')
      expect(sum).toBe('The sum of 2 and 3 is 5.')
      expect(noticesIn(first.agentRequests[5]).join()).toContain('## job_output\n')
      expect(declaredIn(first.agentRequests[0]).join()).not.toMatch(/mcp__|workflow|job_/)
      expect(first.requests.filter(({ kind }) => kind === 'compaction').length).toBeGreaterThanOrEqual(2)
      expect(first.commands.at(-1).text).toContain('DSH 0.2.1-rc.2, a tested version')

      const later = await play(dsh, {
        patch,
        resume: first.sessionId,
        steps: [{ tool: 'recall', args: { id: recallId(log), grep: 'ERROR' } }],
      })
      expect(lastResult(later.agentRequests.at(-1))).toContain(LOG_ERROR)
      const requests = [...first.agentRequests, ...later.agentRequests]
      expect(new Set(requests.map(prefixOf)).size).toBe(1)
      for (const request of requests) {
        // 0.2 sends a change of the prompt or the tools as a further system message.
        expect(request.body.messages.filter(({ role }) => role === 'system')).toHaveLength(1)
        expect(newest(request, 'pinned_rules')).toContain('Never push')
        expect(wholeText(request)).toContain('Fix the build')
      }
      expect(first.stderr + later.stderr).not.toContain('winnow:')
    },
  )
})
