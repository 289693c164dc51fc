// The audit on what the real DSH and Pi write. scripts/clients/audit.ts does the same for the other hosts.
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { winnow } from '../support/cli.js'
import { bash, play, testDsh } from '../support/dsh.js'
import { piHome } from '../support/pi.js'
import { auditFiles, countsOf } from '../support/transcripts.js'

const LOG = `awk 'BEGIN { for (n = 0; n < 900; n++) print "INFO request", n, "served" }'`

/** As `countsOf`, from what the scripted model reported. No host records the request for a title. */
function reported(conversations, requests) {
  const usages = requests.filter(({ kind }) => kind !== 'title').map(({ usage }) => usage)
  const sum = (field) => usages.reduce((total, usage) => total + usage[field], 0)
  return [conversations, usages.length, sum('input'), sum('cached'), usages.length]
}

it("has the model's counts in DSH, through a fork and subagents, and the share that stats leads with", async () => {
  const dsh = await testDsh()
  const delegate = (tool) => [{ tool, args: { description: 'Look', prompt: 'go' } }, { text: 'Seen.' }]
  const first = await play(dsh, { steps: [bash(LOG), bash('true')] })
  const options = { home: dsh.winnowHome }
  const { didSave } = (await auditFiles(join(dsh.dshHome, 'sessions'), options)).hosts.dsh
  const { inputCost } = JSON.parse((await winnow(['stats', '--json'], { env: { WINNOW_HOME: dsh.winnowHome } })).stdout)
  expect(didSave.share).toBeGreaterThan(0.1)
  expect(didSave.share).toBeCloseTo(inputCost.share, 1)

  const later = await play(dsh, {
    resume: first.sessionId,
    steps: [...delegate('subagent'), ...delegate('subagent_fork')],
    turns: ['more', { start: 'fork' }, 'again'],
  })
  expect(new Set(later.agentRequests.map(({ sessionId }) => sessionId)).size).toBe(4)
  expect(countsOf(await auditFiles(join(dsh.dshHome, 'sessions'), options))).toEqual(
    reported(2, [...first.requests, ...later.requests]),
  )
})

it("has the model's counts in Pi, through a resume and a fork", async () => {
  const pi = await piHome()
  const steps = [{ tool: 'bash', args: { command: LOG } }]
  const audit = async () => JSON.parse((await winnow(['audit', '--json'], { env: pi.env })).stdout)
  const runs = [await pi.play(['go'], steps), await pi.play(['-c', 'more'], steps)]
  const [{ id }] = (await audit()).dearestConversations
  runs.push(await pi.play(['--fork', id, 'again'], steps))
  const report = await audit()
  expect(countsOf(report)).toEqual(
    reported(
      2,
      runs.flatMap(({ all }) => all),
    ),
  )
  expect(report.files.problems).toEqual([])
})
