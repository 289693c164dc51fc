import { expect, it } from 'vitest'
import { run } from '../harness/process.js'
import { WINNOW_BIN, winnow } from '../support/cli.js'
import { tempDir } from '../support/files.js'
import { recallId, serviceLog } from '../support/logs.js'

it.skipIf(process.platform !== 'linux')("counts a model's recall against the saving, and not a person's", async () => {
  const env = { PATH: process.env.PATH, WINNOW_HOME: tempDir() }
  const condensed = await winnow(['condense', '--command', 'sh serve.sh'], { env, input: serviceLog(50_000) })
  const id = recallId(condensed.stdout)
  const inTerminal = (args, more = {}) =>
    run('script', ['-qec', `'${process.execPath}' '${WINNOW_BIN}' recall ${args}`, '/dev/null'], {
      env: { ...env, ...more },
    })
  const recalls = async () => JSON.parse((await winnow(['stats', '--json'], { env })).stdout).recalls

  expect((await inTerminal(`${id} | cat`)).stdout).toContain('INFO')
  expect((await inTerminal('a'.repeat(16))).stdout).toContain('Check it against')
  expect(await recalls()).toBe(0)
  await inTerminal(id, { GEMINI_CLI: '1' })
  await winnow(['recall', id], { env })
  expect(await recalls()).toBe(2)
})
