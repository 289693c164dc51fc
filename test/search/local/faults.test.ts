import { chmodSync, cpSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Worker } from 'node:worker_threads'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { ROOT } from '../../../scripts/paths.js'
import { openWorkspace } from '../../../src/search/index.js'
import { run } from '../../harness/process.js'
import { tempDir, writeTree } from '../../support/files.js'
import { ON_WINDOWS } from '../../support/platform.js'
import { inScratch, MODES, openAll } from '../../support/search-cases.js'

afterEach(() => vi.restoreAllMocks())

/** Ends the thread that is sent each of the next `count` requests of this kind, instead of sending it. */
function crashOn(kind: string, count: number) {
  const { postMessage } = Worker.prototype
  let left = count
  vi.spyOn(Worker.prototype, 'postMessage').mockImplementation(function (message) {
    if (message.request?.kind === kind && left-- > 0) void this.terminate()
    else postMessage.call(this, message)
  })
}

describe('a thread that crashes', () => {
  test('is replaced, and the search runs again', () =>
    inScratch(async (root, open) => {
      writeTree(root, { file: 'needle' })
      const workspace = await open(root, { index: false })
      crashOn('work', 3)
      await expect(workspace.grep({ pattern: 'needle' })).rejects.toMatchObject({ code: 'UNAVAILABLE' })
      expect((await workspace.grep({ pattern: 'needle' })).total).toBe(1)
    }))

  test('restarts a stream that has given nothing yet, and fails one that has', () =>
    inScratch(async (root, open) => {
      // More than can wait for its turn, so that there is work left after the first part.
      const text = `needle ${'.'.repeat(1000)}\n`.repeat(600)
      writeTree(root, Object.fromEntries(Array.from({ length: 60 }, (_, i) => [i, text])))
      const workspace = await open(root, { index: false })
      let total = 0
      const read = async (afterPart) => {
        for await (const part of workspace.grepStream({ pattern: 'needle' })) {
          total += part.total
          afterPart()
        }
      }
      crashOn('work', 1)
      await read(() => {})
      expect(total).toBe(60 * 600)

      vi.restoreAllMocks()
      let parts = 0
      await expect(read(() => parts++ === 0 && crashOn('work', 1))).rejects.toMatchObject({ code: 'UNAVAILABLE' })
    }))

  test('costs the index, never the answer', () =>
    inScratch(async (root, open) => {
      writeTree(root, { file: 'needle' })
      const workspace = await open(root)
      crashOn('grep', Infinity)
      const states = []
      for (let i = 0; i < 5; i++) {
        expect((await workspace.grep({ pattern: 'needle' })).total).toBe(1)
        await workspace.ready()
        states.push(workspace.status().index)
      }
      expect(states).toEqual(['ready', 'ready', 'ready', 'off', 'off'])
    }))
})

// Windows does not delete a folder while a search has it open.
test.skipIf(ON_WINDOWS)('files and folders that vanish during a search are simply not there', () =>
  inScratch(async (root, open) => {
    const churn = Object.fromEntries(Array.from({ length: 200 }, (_, i) => [`churn/${i % 20}/${i}`, 'needle too']))
    writeTree(root, { a: 'needle', z: 'needle' })
    const workspaces = await openAll(open, root)
    for (let round = 0; round < 15; round++) {
      writeTree(root, churn)
      const greps = workspaces.map((workspace) => workspace.grep({ pattern: 'needle', limit: Infinity }))
      const globs = workspaces.map((workspace) => workspace.glob({ pattern: '*', sort: 'modified' }))
      await new Promise(setImmediate)
      rmSync(join(root, 'churn'), { recursive: true })
      for (const { matches, total, skipped } of await Promise.all(greps))
        expect([matches[0].path, matches.at(-1).path, total, skipped]).toEqual(['a', 'z', matches.length, []])
      for (const result of await Promise.all(globs))
        expect(result).toMatchObject({ paths: expect.arrayContaining(['a', 'z']), skipped: [] })
    }
  }),
)

test.runIf(process.platform === 'linux')('find reports a folder whose path is too long, as grep does', () =>
  inScratch(async (root, open) => {
    const half = Array(11).fill('x'.repeat(200)).join('/')
    writeTree(root, { [`a/${half}/file`]: '', [`b/${half}/file`]: '' })
    // Moved there, because no call can name so long a path.
    renameSync(join(root, 'b'), join(root, 'a', half, 'b'))
    try {
      const workspace = await open(root, { index: false })
      const { skipped } = await workspace.grep({ pattern: 'needle' })
      expect(skipped).toMatchObject([{ reason: 'name too long (ENAMETOOLONG)' }])
      expect((await workspace.find({ pattern: 'file' })).skipped).toEqual(skipped)
    } finally {
      renameSync(join(root, 'a', half, 'b'), join(root, 'b'))
    }
  }),
)

test.each([{ code: 'EACCES' }, {}])(
  'an unreadable file is not taken for gone because of its name (%j)',
  async (fields) => {
    const fs = {
      readdir: async () => ['page not found.html'],
      stat: async (path) => ({ isFile: path !== '/', isDirectory: path === '/' }),
      readFileBuffer: (path) =>
        Promise.reject(Object.assign(new Error(`EACCES: permission denied, open '${path}'`), fields)),
    }
    const { skipped } = await (await openWorkspace({ root: '/', fs })).grep({ pattern: 'needle' })
    expect(skipped).toMatchObject([{ path: 'page not found.html' }])
  },
)

describe('in a process of its own', () => {
  const script = (library: string, body: string) =>
    `import(${JSON.stringify(pathToFileURL(library))}).then(async ({ openWorkspace }) => { ${body} })`

  test.each([[[]], [['--input-type=module']]])(
    'it runs under node %s -e, and an open workspace lets it exit',
    async (flags) => {
      const cwd = tempDir({ file: 'needle' })
      const body = `const workspace = await openWorkspace({ root: '.' })
      const first = await workspace.grep({ pattern: 'ne+dle' })
      await workspace.ready()
      console.log(first.total, (await workspace.grep({ pattern: 'needle' })).total)`
      const result = await run(process.execPath, [...flags, '-e', script(join(ROOT, 'dist/index.js'), body)], {
        cwd,
        timeoutMs: 60_000,
      })
      expect(result).toMatchObject({ exitCode: 0, stdout: '1 1\n', stderr: '' })
    },
  )

  /** A copy of the built package that any user can read. */
  function copyOfPackage() {
    const copy = tempDir()
    for (const name of ['dist', 'package.json']) cpSync(join(ROOT, name), join(copy, name), { recursive: true })
    chmodSync(copy, 0o755)
    return copy
  }

  test('threads that cannot start mean UNAVAILABLE, not a hang', async () => {
    const copy = copyOfPackage()
    writeFileSync(join(copy, 'dist/scan.worker.cjs'), 'throw new Error("broken")')
    const body = `await (await openWorkspace({ root: '.' })).grep({ pattern: 'a' }).catch((error) => console.log(error.code, error.message))`
    const { stdout } = await run(process.execPath, ['-e', script(join(copy, 'dist/index.js'), body)], {
      cwd: tempDir(),
      timeoutMs: 60_000,
    })
    expect(stdout).toBe('UNAVAILABLE A search thread stopped: broken. Search again, or in a smaller folder.\n')
  })

  test.runIf(!ON_WINDOWS)('what cannot be read is listed as skipped, from the moment it is so', async () => {
    const cwd = tempDir()
    chmodSync(cwd, 0o777)
    const body = `if (process.getuid() === 0) process.setuid(65534) // Root can read anything.
      const fs = await import('node:fs')
      fs.mkdirSync('root/folder', { recursive: true })
      for (const file of ['open', 'shut', 'folder/file']) fs.writeFileSync('root/' + file, 'needle')
      const workspaces = await Promise.all(${JSON.stringify(Object.values(MODES))}.map((mode) => openWorkspace({ root: 'root', ...mode })))
      await Promise.all(workspaces.map((workspace) => workspace.ready()))
      const answers = []
      for (const mode of [0, 0o700]) {
        for (const path of ['root/shut', 'root/folder']) fs.chmodSync(path, mode)
        for (const workspace of workspaces) answers.push(await workspace.grep({ pattern: 'needle' }))
      }
      console.log(JSON.stringify(answers.map(({ total, skipped }) => ({ total, skipped }))))`
    const { stdout, stderr } = await run(
      process.execPath,
      ['-e', script(join(copyOfPackage(), 'dist/index.js'), body)],
      { cwd },
    )
    expect(stderr).toBe('')
    const skipped = ['folder', 'shut'].map((path) => ({ path, reason: 'permission denied (EACCES)' }))
    expect(JSON.parse(stdout)).toEqual([
      ...Array(4).fill({ total: 1, skipped }),
      ...Array(4).fill({ total: 3, skipped: [] }),
    ])
  })
})
