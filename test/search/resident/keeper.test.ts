// The keeper runs in the test's own thread here, so that a test can hold up its event loop and hand it faults.
import fs, { readFileSync, rmSync, statSync, watch, writeFileSync } from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { Control } from '../../../src/search/local/job.js'
import { resolveTarget } from '../../../src/search/local/target.js'
import { compilePattern } from '../../../src/search/pattern/compile.js'
import { ContentCache } from '../../../src/search/resident/content-cache.js'
import { Keeper } from '../../../src/search/resident/keeper.js'
import { FileNode } from '../../../src/search/resident/nodes.js'
import { PlanMemory } from '../../../src/search/resident/plan-memory.js'
import { Report } from '../../../src/search/resident/protocol.js'
import { Tracked } from '../../../src/search/resident/stamp.js'
import { Tree } from '../../../src/search/resident/tree.js'
import { readFolderRules } from '../../../src/search/select/rule-files.js'
import { tempDir } from '../../support/files.js'

const opened = []
afterEach(() => {
  for (const watcher of opened.splice(0)) watcher.close()
})

async function keeperOn(root: string, beforeWatch = () => {}) {
  const { place } = resolveTarget({ root, deny: [], allowOutsideRoot: false }, undefined)
  const report = new Float64Array(Report.length)
  const keeper = new Keeper(
    { place, deny: [], watch: true, maxEntries: 1e6, cacheBytes: 1e6, report },
    (path, onEvent) => {
      beforeWatch()
      opened.push(watch(path, onEvent))
      return opened.at(-1)
    },
  )
  await keeper.build()
  const selection = { globs: [], types: [], hidden: false, noIgnore: false, deny: [] }
  const find = async (pattern) => {
    const action = { kind: 'grep', program: compilePattern({ pattern }) }
    return (await keeper.grep({ control: new Int32Array(3), place, selection, action }, Infinity)).batch.paths
  }
  return { find, report }
}

describe.runIf(process.platform === 'linux')('the watcher', () => {
  test('notices a write whose event was lost when the queue overflowed', async () => {
    const root = tempDir({ 'noise/a': '', 'noise/b': '', 'src/file': 'old text' })
    const { find } = await keeperOn(root)
    const slots = Number(readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'))
    // Two files in turn, because the kernel merges an event with an equal one just before it.
    for (let i = 0; i <= slots; i++) writeFileSync(join(root, i % 2 ? 'noise/a' : 'noise/b'), 'x', { flag: 'r+' })
    writeFileSync(join(root, 'src/file'), 'new text')
    expect(await find('new text')).toBe('src/file\0')
  })

  test('gives every watch back when the system has none left, and sweeps instead', async () => {
    const root = tempDir({ 'a/file': 'old text', 'b/file': 'old text', 'c/file': 'old text' })
    const { find, report } = await keeperOn(root, () => {
      if (opened.length === 2) throw Object.assign(new Error('no watches'), { code: 'ENOSPC' })
    })
    const closes = opened.map((watcher) => vi.spyOn(watcher, 'close'))
    for (const word of ['second text', 'third text']) {
      for (const folder of ['a', 'c']) writeFileSync(join(root, folder, 'file'), word)
      expect(await find(word)).toBe('a/file\0c/file\0')
    }
    expect(report[Report.ranOutOfWatches]).toBe(1)
    expect(closes.map((close) => close.mock.calls.length)).toEqual([1, 1])
  })
})

test.each(['.ignore', 'src/.ignore'])('%s is read again after a failure that has passed', async (name) => {
  const root = tempDir({ [name]: 'ignored', 'src/ignored': 'needle', 'src/kept': 'needle' })
  await sleep(60) // Until then its stamp is too young to be trusted, which would hide a fault.
  const open = vi.spyOn(fs, 'openSync').mockImplementation(() => {
    throw Object.assign(new Error('too many open files'), { code: 'EMFILE' })
  })
  syncBuiltinESMExports()
  const { find } = await keeperOn(root).finally(() => {
    open.mockRestore()
    syncBuiltinESMExports()
  })
  expect(await find('needle')).toBe('src/kept\0')
})

test.each([
  ['fine', 1e12 + 0.5, 10, 100],
  ['whole-second', 1e12, 1500, 4000],
])('an equal %s stamp proves nothing if it was taken within a tick of the write', (_, time, soon, later) => {
  const forget = vi.fn()
  const tree = new Tree({ root: '/', watcher: undefined, maxEntries: 1, forget })
  const file = new FileNode('file', tree.top)
  const stats = { ...statSync('.'), nlink: 1, mtimeMs: time, ctimeMs: time }
  for (const age of [soon, later]) tree.record(file, stats, time + age)
  expect(forget).toHaveBeenCalledTimes(1)
  tree.record(file, stats, time + 2 * later)
  expect(forget).toHaveBeenCalledTimes(1)
})

test('the ignore rules stay current when git writes into its folder, but not when that goes', () => {
  const root = tempDir({ '.git/HEAD': '' })
  const rules = new Tracked(readFolderRules(`${root}/`, `${root}/`))
  writeFileSync(join(root, '.git/index.lock'), '')
  expect(rules.isCurrent()).toBe(true)
  rmSync(join(root, '.git'), { recursive: true })
  expect(rules.isCurrent()).toBe(false)
})

test('shared memory is reused: by queries that run at once, and by the cache when it is compacted', () => {
  const plans = new PlanMemory()
  const buffers = new Set()
  for (let round = 0; round < 5; round++) {
    const controls = [0, 1, 2].map(() => new Int32Array(Control.length))
    for (const control of controls) buffers.add(plans.numbers(control, 100).buffer)
    for (const control of controls) control[Control.stop] = 1
  }
  expect(buffers.size).toBe(3)

  const cache = new ContentCache(100)
  for (const text of ['gone', 'kept text']) cache.append(Buffer.from(text))
  const { memory } = cache
  cache.compact([{ cachedAt: 4, textLength: 9 }])
  expect(cache.memory).toBe(memory)
  expect(Buffer.from(memory.subarray(0, cache.used)).toString()).toBe('kept text')
})
