// Against a real rtk, where one is on PATH. The stand-ins of other tests cover its faults and its later protocol.
import { execFileSync, spawnSync } from 'node:child_process'
import { dirname } from 'node:path'
import { describe, expect, it } from 'vitest'
import { planFor } from '../../src/conversation/rewrite-plan.js'
import { rtkProposal } from '../../src/conversation/rtk.js'
import { createRuntime } from '../../src/conversation/runtime.js'
import { planRewrite } from '../../src/rewrite/index.js'
import { winnow } from '../support/cli.js'
import { tempDir } from '../support/files.js'
import { LOG_ERROR, serviceLog } from '../support/logs.js'

const WINNOW_HOME = tempDir({ 'config.json': '{"features":{"rtk":true}}' })
const env = { PATH: process.env.PATH, HOME: tempDir(), RTK_TELEMETRY_DISABLED: '1', WINNOW_HOME }
const found = spawnSync('sh', ['-c', 'command -v rtk'], { env, encoding: 'utf8' })

describe.skipIf(found.status !== 0)('a real rtk', () => {
  const runtime = createRuntime({ host: 'test', env })

  it('is used where it keeps the exit code and the facts, and passed over where it does not', async () => {
    const cwd = tempDir({ 'a.txt': 'needle\n', 'b.txt': 'needle\n', '.hidden/c.txt': '' })
    const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com']
    execFileSync('git', ['init', '-q'], { cwd, env })
    for (let n = 0; n < 12; n++)
      execFileSync('git', [...author, 'commit', '-qm', `step ${n}.`, '--allow-empty'], { cwd, env })
    const run = (command) => spawnSync('sh', ['-c', command], { cwd, env, encoding: 'utf8' })

    const cases = [
      ['git status', 'a.txt', true],
      ['git log -12', 'step 0.', true],
      ['ls', 'b.txt', true],
      ['grep -r needle .', 'b.txt', true],
      ['grep absent a.txt', '', true],
      ['git log', 'step 0.', false],
      ['find . -name "*.txt"', '.hidden/c.txt', false],
      ['find absent', '', false],
      ['ls -aR', '.hidden:', false],
      ['cat a.txt', 'needle', false],
    ]
    for (const [command, fact, isUsed] of cases) {
      const { rewrite } = await planFor(runtime, command)
      expect(rewrite?.source === 'rtk', command).toBe(isUsed)
      expect(run(rewrite?.command ?? command), command).toMatchObject({
        status: run(command).status,
        stdout: expect.stringContaining(fact),
      })
    }
  })

  it('is not given a program that it would look for elsewhere', async () => {
    const bare = { ...env, PATH: dirname(found.stdout.trim()) }
    const askRtk = (command) => rtkProposal(command, bare)
    const plan = await planRewrite('tsc --noEmit', { settings: runtime.settings().rewrite, env: bare, askRtk })
    expect(plan).toEqual({ reasons: [expect.stringContaining('tsc is not on PATH')] })
  })

  it("leaves a log to Winnow's own condenser if it compresses none, and doctor says which it is", async () => {
    const result = { kind: 'shell', command: 'make', output: serviceLog(30_000) }
    const { text } = await runtime.conversation('c').revise(result)
    expect(text).toContain(LOG_ERROR)
    const { checks } = JSON.parse((await winnow(['doctor', '--json'], { env: { ...env, DSH_HOME: env.HOME } })).stdout)
    expect(checks.find(({ name }) => name === 'rtk').detail.includes('does not compress')).toBe(!text.includes('(rtk)'))
  })
})
