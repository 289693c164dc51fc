import { execFileSync } from 'node:child_process'
import { mkdirSync, readdirSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { openWorkspace } from '../../../src/search/index.js'
import { writeTree } from '../../support/files.js'
import { assertLikeRipgrep } from '../../support/ripgrep.js'
import { inScratch, openAll } from '../../support/search-cases.js'
import { Dice } from '../../support/search-trees.js'

const linuxTest = test.runIf(process.platform === 'linux')
const codeOf = (answer: Promise<unknown>) =>
  answer.then(
    () => 'answered',
    (error) => error.code ?? error.name,
  )
const pathsOf = ({ matches }) => matches.map((match) => match.path)

describe('paths', () => {
  test('results are relative to the root, however the target is spelled', () =>
    inScratch(async (root, open) => {
      writeTree(root, { 'src/deep/a': 'needle', 'other/b': '' })
      symlinkSync(join(root, 'src/deep'), join(root, 'link'), 'junction')
      for (const workspace of await openAll(open, root)) {
        for (const path of ['', '.', 'src', './src/', join(root, 'src'), 'other/../src', 'src/deep/a'])
          expect(pathsOf(await workspace.grep({ pattern: 'needle', path }))).toEqual(['src/deep/a'])
        expect(pathsOf(await workspace.grep({ pattern: 'needle', path: 'link' }))).toEqual(['link/a'])
      }
    }))

  test('nothing outside the root is read, nor is it told what exists there', () =>
    inScratch(async (top, open) => {
      writeTree(top, { 'root/a': '', 'root2/secret': 'needle' })
      symlinkSync(join(top, 'root2'), join(top, 'root/out'), 'junction')
      symlinkSync(join(top, 'absent'), join(top, 'root/dangling'))
      symlinkSync('loop', join(top, 'root/loop'))
      const workspace = await open(join(top, 'root'))
      const code = (path) => codeOf(workspace.grep({ pattern: 'needle', path }))
      for (const path of [
        '..',
        '../root2',
        join(top, 'root2/secret'),
        '../absent',
        'out',
        'out/secret',
        'out/absent',
        'dangling',
      ])
        expect(await code(path), path).toBe('OUTSIDE_ROOT')
      for (const path of ['absent', 'a/b', 'a\0', 'loop', 'x/'.repeat(5000)])
        expect(await code(path)).toBe('PATH_NOT_FOUND')
      expect((await workspace.grep({ pattern: 'needle', hidden: true, noIgnore: true })).total).toBe(0)
    }))

  linuxTest('names that are not UTF-8 are searched, and a FIFO is never read', () =>
    inScratch(async (root, open) => {
      const odd = (name) => Buffer.from(`${root}/${name}`, 'latin1')
      mkdirSync(odd('d\xff'))
      writeFileSync(odd('d\xff/f\xfe'), 'needle')
      execFileSync('mkfifo', [join(root, 'pipe')])
      const workspaces = await openAll(open, root)
      expect(pathsOf(await assertLikeRipgrep(workspaces, 'grep', { pattern: 'needle' }))).toEqual(['d\ufffd/f\ufffd'])
      writeFileSync(odd('d\xff/f\xfe'), 'changed')
      await assertLikeRipgrep(workspaces, 'grep', { pattern: 'changed' })
      const { skipped } = await workspaces[0].grep({ pattern: 'needle', path: 'pipe' })
      expect(skipped).toEqual([{ path: 'pipe', reason: 'not a regular file' }])
    }),
  )

  test('a worktree, a nested repository and core.excludesFile', () =>
    inScratch(async (top, open) => {
      const names = ['by-exclude', 'by-config', 'by-outer', 'kept']
      for (const folder of ['main', 'main/nested', 'tree'])
        for (const name of names) writeTree(top, { [`${folder}/${name}`]: '' })
      writeTree(top, {
        'home/.gitconfig': '[core]\n\texcludesFile = "~/rules"\n',
        'home/rules': 'by-config',
        'main/.gitignore': 'by-outer',
        'main/.git/info/exclude': 'by-exclude',
        'main/.git/worktrees/tree/commondir': '../..\n',
        'main/nested/.git': 'gitdir: ../.git/modules/nested\n',
        'tree/.git': `gitdir: ${join(top, 'main/.git/worktrees/tree')}\n`,
      })
      const list = async (root) =>
        (await assertLikeRipgrep(await openAll(open, join(top, root)), 'glob', { pattern: '' })).paths
      expect(await list('main')).toEqual(['kept', 'nested/by-exclude', 'nested/by-outer', 'nested/kept'])
      expect(await list('tree')).toEqual(['by-outer', 'kept'])
    }))
})

test('to every query, what the deny list covers does not exist', () =>
  inScratch(async (root, open) => {
    writeTree(root, {
      '.env': 'secret',
      '.env.example': '',
      'keys/id': 'secret',
      'a/b.pem': 'secret',
      '.ignore': '!.env\nkeys',
    })
    symlinkSync(join(root, '.env'), join(root, 'link'))
    symlinkSync(join(root, 'keys'), join(root, 'door'), 'junction')
    for (const workspace of await openAll(open, root, { deny: ['.env*', '!.env.example', '/keys/', '*.pem'] })) {
      for (const query of [
        {},
        { globs: ['*'] },
        { globs: ['.env', 'keys', 'keys/**'] },
        { hidden: true, noIgnore: true },
        { types: ['sh'] },
      ]) {
        const result = await workspace.grep({ pattern: 'secret', ...query })
        expect(result.total).toBe(0)
        expect(JSON.stringify(result)).not.toMatch(/keys|pem|\.env"/)
      }
      expect((await workspace.glob({ pattern: '*' })).paths).toEqual(['.env.example', '.ignore'])
      for (const path of ['.env', 'keys', 'keys/id', 'a/../.env', 'link', 'door', 'door/id', join(root, 'a/b.pem')])
        await expect(workspace.grep({ pattern: 'secret', path })).rejects.toThrow(`${path}: No such file or directory`)
    }
  }))

describe('results', () => {
  test('an empty one says whether anything was searched, and what was passed over', () =>
    inScratch(async (root, open) => {
      writeTree(root, {
        '.git/HEAD': '',
        '.gitignore': 'dist\n*.log',
        'dist/a.js': '',
        'src/b.log': '',
        'src/c.ts': '',
      })
      for (const workspace of await openAll(open, root)) {
        const passedOver = { hidden: ['.gitignore'], ignored: ['dist/', 'src/b.log'] }
        expect(await workspace.grep({ pattern: 'x' })).toEqual({
          matches: [],
          total: 0,
          skipped: [],
          searchedAny: true,
          passedOver,
        })
        expect(await workspace.grep({ pattern: 'x', globs: ['*.js'] })).toMatchObject({
          searchedAny: false,
          passedOver: { hidden: [], ignored: ['dist/'] },
        })
      }
    }))

  test('pages, counts and order hold when many threads share the work', () =>
    inScratch(async (root, open) => {
      const files = Array.from({ length: 6000 }, (_, i) => [
        `${i % 3}/${i % 17}/${i}.txt`,
        `é ${i}\n${'needle\n'.repeat(i % 4)}`,
      ])
      writeTree(root, Object.fromEntries(files))
      for (const [i, [path]] of files.entries()) utimesSync(join(root, path), 0, 1 + ((i * 7919) % 6000))
      const workspaces = await openAll(open, root)
      for (const page of [{}, { offset: 4321, limit: 700, context: 1 }, { limit: 0 }, { limit: Infinity }])
        await assertLikeRipgrep(workspaces, 'grep', { pattern: 'needle', countByFile: true, ...page })
      for (const sort of ['path', 'modified'])
        await assertLikeRipgrep(workspaces, 'glob', { pattern: '*.txt', sort, offset: 5900 })
    }))

  test('a file with a flood of matches streams in small parts, and leaving the loop stops it', () =>
    inScratch(async (root, open) => {
      const line = (number) => `needle ${number} ${'.'.repeat(200)}`
      const count = 60_000
      writeTree(root, { a: 'needle', b: Array.from({ length: count }, (_, i) => line(i + 1)).join('\n'), c: 'needle' })
      for (const workspace of [await open(root, { index: false }), await open(root)]) {
        const parts = []
        for await (const part of workspace.grepStream({ pattern: 'needle', context: 1, countByFile: true }))
          parts.push(part)
        expect(Math.max(...parts.map((part) => part.matches.length))).toBeLessThan(count / 10)
        expect(parts.flatMap((part) => part.files.map((file) => file.count))).toEqual([1, count, 1])
        const flood = parts.flatMap((part) => part.matches).slice(1, -1)
        const isRight = ({ lineNumber: at, ...match }, i) =>
          at === i + 1 &&
          match.line === line(at) &&
          `${match.before}` === (at > 1 ? line(at - 1) : '') &&
          `${match.after}` === (at < count ? line(at + 1) : '')
        expect(flood.filter(isRight).length).toBe(count)
        for await (const part of workspace.grepStream({ pattern: 'needle' })) if (part.matches.length > 1) break
        expect(
          (await workspace.grep({ pattern: 'needle', offset: count })).matches.map((match) => match.lineNumber),
        ).toEqual([count, 1])
      }
    }))

  test('raw lines keep their bytes, and a named binary file says where its NUL is', () =>
    inScratch(async (root, open) => {
      writeTree(root, { file: Buffer.from('needle \xff\r\n\0', 'latin1') })
      const result = await (await open(root)).grep({ pattern: 'needle', path: 'file', rawLines: true })
      expect(result).toMatchObject({ matches: [{ line: 'needle \xff\r' }], binaryAt: 10 })
    }))
})

test('bad arguments are refused by name', () =>
  inScratch(async (root, open) => {
    writeTree(root, { file: '' })
    const workspace = await open(root)
    for (const query of [
      { pattern: '(' },
      { pattern: 'a\nb' },
      { pattern: 1 },
      {},
      { pattern: 'a', globs: ['{'] },
      { pattern: 'a', types: ['nope'] },
    ])
      expect(await codeOf(workspace.grep(query))).toBe('INVALID_PATTERN')
    for (const [name, value] of Object.entries({
      limit: -1,
      offset: 1.5,
      context: '2',
      path: 3,
      hidden: 'yes',
      globs: [1],
      signal: {},
    }))
      await expect(workspace.grep({ pattern: 'a', [name]: value })).rejects.toThrow(`\`${name}\` must be`)
    await expect(workspace.glob({ pattern: '*', sort: 'size' })).rejects.toThrow('`sort` must be')
    await expect(openWorkspace({})).rejects.toThrow('`root` must be')
    for (const name of ['absent', 'file'])
      expect(await codeOf(openWorkspace({ root: join(root, name) }))).toBe('PATH_NOT_FOUND')
    expect(await codeOf(openWorkspace({ root, deny: ['[a'] }))).toBe('INVALID_PATTERN')
  }))

test('an abort or a close ends a running search', () =>
  inScratch(async (root, open) => {
    writeTree(root, { file: 'needle' })
    for (const workspace of await openAll(open, root)) {
      expect(await codeOf(workspace.glob({ pattern: '*', signal: AbortSignal.abort() }))).toBe('ABORTED')
      const controller = new AbortController()
      const aborted = codeOf(workspace.grep({ pattern: 'needle', signal: controller.signal }))
      controller.abort()
      expect(await aborted).toBe('ABORTED')
      expect((await workspace.grep({ pattern: 'needle' })).total).toBe(1)
      const running = codeOf(workspace.grep({ pattern: 'needle' }))
      await workspace.close()
      expect([await running, await codeOf(workspace.grep({ pattern: 'needle' }))]).toEqual(['ABORTED', 'UNAVAILABLE'])
    }
  }))

describe('the index', () => {
  test('starts after the first search, and writes nothing into the tree', () =>
    inScratch(async (root) => {
      writeTree(root, { file: 'needle' })
      const workspace = await openWorkspace({ root })
      expect(workspace.status().index).toBe('idle')
      await workspace.grep({ pattern: 'needle' })
      await expect
        .poll(() => workspace.status(), { timeout: 60_000 })
        .toMatchObject({ index: 'ready', files: 1, textBytes: 6 })
      await workspace.close()
      expect(readdirSync(root)).toEqual(['file'])
    }))

  test('starts by itself in a repository, and nowhere else', () =>
    inScratch(async (top) => {
      writeTree(top, { 'plain/file': 'needle', 'repo/.git/HEAD': '', 'repo/src/file': 'needle' })
      const plain = await openWorkspace({ root: join(top, 'plain') })
      const inRepository = await openWorkspace({ root: join(top, 'repo/src') })
      await expect.poll(() => inRepository.status(), { timeout: 60_000 }).toMatchObject({ index: 'ready', files: 1 })
      expect(plain.status().index).toBe('idle')
      await Promise.all([plain.close(), inRepository.close()])
    }))

  linuxTest('is never built for a home folder, one above it, or a mount that is not a local disk', () =>
    inScratch(async (top, open) => {
      writeTree(top, { 'home/file': 'needle' })
      for (const root of [join(top, 'home'), top, '/', '/proc/sys/fs/inotify'])
        expect((await open(root)).status()).toMatchObject({
          index: 'off',
          freshness: 'scan',
          reason: expect.any(String),
        })
    }),
  )

  test('leaves to the scan whatever is too large to remember', () =>
    inScratch(async (root, open) => {
      writeTree(root, {
        '.ignore': 'deps',
        a: '',
        ...Object.fromEntries(Array.from({ length: 30 }, (_, i) => [`deps/${i}`, ''])),
      })
      const [roomy, cramped] = [await open(root, { maxEntries: 10 }), await open(root, { maxEntries: 1 })]
      for (const noIgnore of [true, false, true])
        await assertLikeRipgrep([roomy, cramped], 'glob', { pattern: '', noIgnore })
      expect([roomy.status().index, cramped.status().index]).toEqual(['ready', 'off'])
    }))
})

test('under Bun, whose watcher reports changes late, every query scans', () =>
  inScratch(async (root, open) => {
    process.versions.bun = '1.3.0'
    try {
      expect((await open(root)).status()).toMatchObject({
        index: 'off',
        freshness: 'scan',
        reason: expect.stringContaining('Bun'),
      })
    } finally {
      delete process.versions.bun
    }
  }))

describe('a huge context', () => {
  const LINES = 30_000

  test('costs only the lines, though every match has all of them', () =>
    inScratch(async (root, open) => {
      writeTree(root, { a: Array.from({ length: LINES }, (_, i) => `hit ${i}\n`).join('') })
      const workspace = await open(root, { index: false })
      const query = { pattern: 'hit', context: 99_999, limit: Infinity }
      const used = process.memoryUsage().heapUsed
      const { matches } = await workspace.grep(query)
      // Copies would take 7 GB.
      expect(process.memoryUsage().heapUsed - used).toBeLessThan(300e6)
      const { before, after } = structuredClone(matches[100])
      expect([before.length, before[99], after.length, after[0]]).toEqual([100, 'hit 99', LINES - 101, 'hit 101'])

      const once = await workspace.grep({ ...query, pattern: '000$', contextOnce: true })
      expect(once.matches.flatMap(({ before, line, after }) => [...before, line, ...after])).toEqual(
        matches.map(({ line }) => line),
      )
    }))

  test.each([3, 70, 200])("of %i lines is ripgrep's", (context) =>
    inScratch(async (root, open) => {
      writeTree(root, {
        a: Array.from({ length: 2000 }, (_, i) => (i % 900 < 500 && i % 7 ? `${i}\n` : '-\n')).join(''),
      })
      await assertLikeRipgrep([await open(root, { index: false })], 'grep', {
        pattern: '\\d',
        context,
        limit: Infinity,
      })
    }),
  )
})

test.each([{}, { index: false }])('a slow pattern does not hold up a cheap query, with %j', (options) =>
  inScratch(async (root, open) => {
    const dice = new Dice(1)
    const letters = () => dice.some(400_000, 400_000, () => String.fromCharCode(97 + dice.below(26))).join('')
    writeTree(root, { 'slow/a': letters(), 'slow/b': letters(), 'cheap/c': 'needle 1' })
    const workspace = await open(root, options)
    const controller = new AbortController()
    const slowly = (path) => workspace.grep({ pattern: '[a-m].{1500}[n-z]{9}$', path, signal: controller.signal })
    const slow = Promise.race(['slow/a', 'slow/b', 'slow'].map((path) => codeOf(slowly(path))))
    await setTimeout(300)
    expect((await workspace.grep({ pattern: 'needle \\d', path: 'cheap' })).total).toBe(1)
    controller.abort()
    expect(await slow).toBe('ABORTED')
  }),
)
