// `test/data/store-v1` was written by release 0.1.0. Never regenerate it: every later release must open it as it is.
import { cpSync } from 'node:fs'
import { expect, it } from 'vitest'
import { winnow } from '../support/cli.js'
import { tempDir } from '../support/files.js'

const home = tempDir()
cpSync(new URL('../data/store-v1', import.meta.url), home, { recursive: true })
const ask = (...args) => winnow(args, { cwd: tempDir(), env: { WINNOW_HOME: home } })

it('sums its ledger', async () => {
  expect(JSON.parse((await ask('stats', '--json')).stdout)).toMatchObject({
    savedTokens: 5794,
    recalls: 1,
    skippedLines: 0,
    features: { condense: { calls: 2, savedTokens: 1810 }, defer: { savedTokens: 4376 } },
    skills: { deploy: { uses: 1, byTool: 1 } },
    provider: { requests: 5, cachedInputTokens: 14_168 },
  })
})

it('recalls its originals', async () => {
  const modules = Array.from({ length: 200 }, (_, index) => `compiled module ${index + 1}\n`).join('')
  expect((await ask('recall', '6d16725048053dc5')).stdout).toBe(`${modules}error: 链接失败\n`)
  expect((await ask('recall', '918ab483c034ac27')).stdoutBytes.toString('latin1')).toBe(
    'caf\xe9 compiled\r\n'.repeat(200),
  )
})

it('reads its settings', async () => {
  const { stdout, stderr } = await ask('status')
  expect(stdout).toMatch(/^On .*\bfind\b.*\nOff .*\bui\b/m)
  expect(stderr).toBe('')
})

// The sample's rules are for the folder `/`.
it.skipIf(process.platform === 'win32')('lists its rules', async () => {
  const { stdout } = await ask('rule', 'list')
  expect(stdout).toMatch(/Never push\..*不要删除日志。/s)
  expect(stdout).not.toContain('Dropped')
})

it('knows which originals belong to its conversation', async () => {
  expect(JSON.parse((await ask('purge', '--dry-run', '--json')).stdout)).toMatchObject({
    removed: { count: 1 },
    live: 1,
  })
})
