import { afterAll, expect, it, vi } from 'vitest'
import { createRuntime } from '../../src/conversation/runtime.js'
import { createSearchTools, openWorkspace } from '../../src/index.js'
import { grepTool } from '../../src/tools/grep.js'
import { tempDir } from '../support/files.js'

const root = tempDir({
  '.ignore': 'dist\n',
  'dist/x.js': 'built\n',
  'b.txt': 'hit\nhit\n',
  'a.txt': 'hit\n',
  '.git/HEAD': 'hit\n',
})
const workspace = await openWorkspace({ root, index: false })
afterAll(() => workspace.close())
const [grep, find, ls] = createSearchTools(() => workspace)

it('sorts, leaves out .git, and says how many there are and where', async () => {
  expect(await grep.execute({ pattern: 'hit', limit: 2 })).toEqual({
    text: `a.txt:1: hit
b.txt:1: hit

[2 matches limit reached. Use limit=4 for more, or refine pattern. 3 matches in total]
The 3 matches lie in 2 files: b.txt (2), a.txt (1).`,
    details: { matchLimitReached: 2 },
  })
  expect((await grep.execute({ pattern: 'hit', glob: '**', context: 1e12, limit: 1e12 })).text).not.toContain('.git')
})

it('says what an empty answer did not look at', async () => {
  const advice = 'ignored files (dist/). To look in one, give it as `path`.'
  expect((await grep.execute({ pattern: 'built' })).text).toBe(`No matches found\nNot searched: ${advice}`)
  expect((await find.execute({ pattern: '*.js' })).text).toBe(`No files found matching pattern\nNot listed: ${advice}`)
  expect((await grep.execute({ pattern: 'built', path: 'dist/' })).text).toBe('x.js:1: built')
})

it('takes arguments as models send them, and names a bad one', async () => {
  const loose = { pattern: 'HIT', path: null, glob: '', ignoreCase: 'true', limit: '1', context: -3 }
  expect((await grep.execute(loose)).text).toMatch(/^a.txt:1: hit\n\n\[1 matches limit/)
  expect((await ls.execute()).text).toBe('.git/\n.ignore\na.txt\nb.txt\ndist/')
  await expect(grep.execute({})).rejects.toThrow('pattern is required.')
  await expect(find.execute({ pattern: ['*'] })).rejects.toThrow('pattern must be a string.')
  await expect(ls.execute({ limit: 'many' })).rejects.toThrow('limit must be a number.')
  await expect(ls.execute({ path: '..' })).rejects.toMatchObject({ code: 'OUTSIDE_ROOT' })
  await expect(grep.execute({ pattern: 'x' }, { signal: AbortSignal.abort() })).rejects.toThrow('Operation aborted')
})

it('counts its hints as overhead', async () => {
  const runtime = createRuntime({ host: 'test' })
  const record = vi.spyOn(runtime.ledger, 'record')
  await grepTool(workspace, { runtime }).run({ pattern: 'built' }, { conversation: 'c' })
  expect(record.mock.calls[0][0]).toMatchObject({ feature: 'search', program: 'grep', conversation: 'c', before: 0 })
  expect(record.mock.calls[0][0].after).toBeGreaterThan(10)
})
