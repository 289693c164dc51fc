import { existsSync, readdirSync, utimesSync, writeFileSync } from 'node:fs'
import { rename } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, it, vi } from 'vitest'
import { contentId } from '../../src/base/content-id.js'
import { createRuntime } from '../../src/conversation/runtime.js'
import { openRecallStore, recallFolders } from '../../src/store/recall.js'
import { cleanStore, DAY_MS } from '../../src/store/retention.js'
import { winnow } from '../support/cli.js'
import { tempDir } from '../support/files.js'

vi.mock('node:fs/promises', async (real) => ({ ...(await real()), rename: vi.fn((await real()).rename) }))

function setUp() {
  const home = tempDir()
  const store = openRecallStore(home)
  const folders = recallFolders(home)
  const backdate = (path, days) => utimesSync(path, new Date(), new Date(Date.now() - days * DAY_MS))
  const put = async (text, days, conversation) => {
    backdate(join(folders.originals, await store.put(text, { conversation })), days)
    if (conversation) backdate(join(folders.conversations, contentId(conversation)), days)
  }
  const stored = (...texts) => texts.filter((text) => existsSync(join(folders.originals, contentId(text))))
  return { home, store, folders, backdate, put, stored }
}

it('removes by age, but spares a conversation that was resumed, and a fork of one', async () => {
  const { home, store, put, stored } = setUp()
  await put('new', 1)
  await put('old', 40)
  await put('abandoned', 40, 'a')
  await put('resumed', 40, 'b')
  await put('forked', 40, 'c')
  await store.touch('b')
  await store.touch('fork', 'c')
  await cleanStore(home, { maxAgeMs: 30 * DAY_MS, maxBytes: Infinity })
  expect(stored('new', 'old', 'abandoned', 'resumed', 'forked')).toEqual(['new', 'resumed', 'forked'])
})

it('removes the oldest until the size fits, but nothing live or just written', async () => {
  const { home, put, stored } = setUp()
  await put('live', 5, 'a')
  await put('aaaa', 4)
  await put('bbbb', 3)
  await put('just', 0)
  await cleanStore(home, { maxAgeMs: Infinity, maxBytes: 12, graceMs: 60_000 })
  expect(stored('live', 'aaaa', 'bbbb', 'just')).toEqual(['live', 'bbbb', 'just'])
  await cleanStore(home, { maxAgeMs: Infinity, maxBytes: 1, graceMs: 60_000 })
  expect(stored('live', 'bbbb', 'just')).toEqual(['live', 'just'])
})

it("sweeps a killed writer's temp file, and leaves one that is being written", async () => {
  const { home, folders, put, backdate } = setUp()
  await put('text', 0)
  for (const name of ['old.tmp', 'new.tmp']) writeFileSync(join(folders.originals, name), 'part')
  backdate(join(folders.originals, 'old.tmp'), 1)
  await cleanStore(home, { maxAgeMs: 0, maxBytes: 0 })
  expect(readdirSync(folders.originals)).toEqual(['new.tmp'])
})

it('goes on past a file that is held open, and then reports it', async () => {
  const { home, put, stored } = setUp()
  await put('held', 50)
  await put('old', 40)
  rename.mockRejectedValueOnce(Object.assign(new Error('held open'), { code: 'EBUSY' }))
  await expect(cleanStore(home, { maxAgeMs: DAY_MS, maxBytes: Infinity })).rejects.toThrow(/1 file.*held open/)
  expect(stored('held', 'old')).toEqual(['held'])
})

it('cleans by itself as the store grows', async () => {
  const { home, put, stored } = setUp()
  await put('old', 40)
  await createRuntime({ host: 'test', env: { WINNOW_HOME: home } }).recall.put('new')
  await vi.waitFor(() => expect(stored('old', 'new')).toEqual(['new']), 30_000)
})

it('winnow purge spares live conversations unless told otherwise', async () => {
  const { home, put, stored } = setUp()
  const purge = (...args) => winnow(['purge', ...args], { env: { WINNOW_HOME: home } })
  await put('live', 0, 'a')
  await put('new', 0)
  await put('old', 3)
  expect((await purge('--dry-run')).stdout).toContain('Would delete 2 originals')
  expect(JSON.parse((await purge('--older-than', '2', '--json')).stdout).removed).toEqual({ count: 1, bytes: 3 })
  expect((await purge()).stdout).toContain('--all deletes those too')
  expect(stored('live', 'new', 'old')).toEqual(['live'])
  await purge('--all')
  expect(stored('live')).toEqual([])
})
