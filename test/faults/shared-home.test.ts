import { expect, it } from 'vitest'
import { winnow } from '../support/cli.js'
import { bash, play, testDsh } from '../support/dsh.js'
import { tempDir } from '../support/files.js'
import { recallId } from '../support/logs.js'

const ROUNDS = 6
const LINES = 500

const printLog = (name) => `seq -f 'INFO ${name} handled request %g' ${LINES}`
const logOf = (name) => Array.from({ length: LINES }, (_, n) => `INFO ${name} handled request ${n + 1}\n`).join('')

/** Each call waits until all `count` parties have made theirs, so that their work really overlaps. */
function meetingOf(count) {
  const waiting = []
  return () =>
    new Promise((resolve) => {
      if (waiting.push(resolve) === count) for (const release of waiting.splice(0)) release()
    })
}

it('lets two DSH processes and the command line store, recall and switch at once in one home', async () => {
  const env = { WINNOW_HOME: tempDir() }
  const rounds = Array.from({ length: ROUNDS }, (_, round) => round)
  const meet = meetingOf(3)
  const ids = {}

  async function host(dsh, name) {
    // In each round all three also store one and the same original.
    const store = (round) => async () => {
      await meet()
      return { calls: [bash(printLog(`${name}${round}`)), bash(printLog(`all${round}`))] }
    }
    const recallOthers = async () => {
      await meet()
      return { tool: 'recall', args: { id: ids.all0, lines: '250' } }
    }
    const { results } = await play(dsh, { env, steps: [...rounds.map(store), recallOthers] })
    for (const round of rounds) {
      ids[`${name}${round}`] = recallId(results[2 * round])
      expect(recallId(results[2 * round + 1])).toBe(ids[`all${round}`])
    }
    expect(results.at(-1)).toContain('INFO all0 handled request 250')
  }

  async function commandLine() {
    for (const round of rounds) {
      await meet()
      const [{ stdout }, switched] = await Promise.all([
        winnow(['condense', '--command', printLog(`all${round}`)], { env, input: logOf(`all${round}`) }),
        winnow([round % 2 ? 'on' : 'off', 'ui'], { env }),
      ])
      expect(switched.exitCode).toBe(0)
      ids[`all${round}`] = recallId(stdout)
    }
    await meet()
  }

  const [first, second] = [await testDsh(), await testDsh({ profile: 'web' })]
  await Promise.all([host(first, 'first'), host(second, 'second'), commandLine()])

  const stats = JSON.parse((await winnow(['stats', '--json'], { env })).stdout)
  const recalled = await Promise.all(Object.values(ids).map((id) => winnow(['recall', id], { env })))
  expect(recalled.map(({ stdout }) => stdout)).toEqual(Object.keys(ids).map(logOf))
  expect(recalled).toHaveLength(3 * ROUNDS)
  expect(stats.features.condense.calls).toBe(5 * ROUNDS)
})
