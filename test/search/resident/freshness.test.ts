import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { writeTree } from '../../support/files.js'
import { assertLikeRipgrep } from '../../support/ripgrep.js'
import { inScratch, MODES, openAll } from '../../support/search-cases.js'

async function expectFound(workspaces, pattern: string, paths: string[]) {
  for (const [mode, result] of (await Promise.all(workspaces.map((each) => each.grep({ pattern })))).entries()) {
    const found = result.matches.map((match) => match.path)
    expect(found, `${pattern} in mode ${Object.keys(MODES)[mode]}`).toEqual(paths)
  }
}

const allReady = (workspaces) => Promise.all(workspaces.map((workspace) => workspace.ready()))

/** Each puts `token` in a file, takes the one before it out of `at`, and returns the new file. */
const CHANGES = [
  function overwrite(at, token) {
    fs.writeFileSync(at, token)
    return at
  },
  function rewriteKeepingSizeAndTime(at, token) {
    const { atime, mtime } = fs.statSync(at)
    fs.writeFileSync(at, token, { flag: 'r+' })
    fs.utimesSync(at, atime, mtime)
    return at
  },
  function renameIntoPlace(at, token) {
    fs.writeFileSync(`${at}.tmp`, token)
    fs.renameSync(`${at}.tmp`, at)
    return at
  },
  function newNestedFolders(at, token, root) {
    fs.rmSync(at)
    writeTree(root, { 'one/two/three/file': token })
    return join(root, 'one/two/three/file')
  },
  function moveFolder(_at, token, root) {
    fs.renameSync(join(root, 'one'), join(root, 'moved'))
    fs.writeFileSync(join(root, 'moved/two/three/file'), token)
    return join(root, 'moved/two/three/file')
  },
  function recreateFolder(_at, token, root) {
    fs.rmSync(join(root, 'moved'), { recursive: true })
    writeTree(root, { 'moved/two/three/file': token })
    return join(root, 'moved/two/three/file')
  },
  function appendElsewhere(_at, token, root) {
    fs.rmSync(join(root, 'moved'), { recursive: true })
    fs.writeFileSync(join(root, 'src/a.txt'), '')
    fs.appendFileSync(join(root, 'src/a.txt'), token)
    return join(root, 'src/a.txt')
  },
]

describe('no answer is stale, in any freshness mode', () => {
  test('2,000 rounds of change, then search', () =>
    inScratch(async (top, open) => {
      const root = join(top, 'root')
      writeTree(root, { 'src/a.txt': 'token_00000', 'src/b.txt': 'other', 'lib/c.txt': 'other' })
      const workspaces = await openAll(open, root)
      const linux = process.platform === 'linux'
      expect(workspaces.map((each) => each.status().freshness)).toEqual([
        'scan',
        linux ? 'watch' : 'sweep',
        'sweep',
        'sweep',
      ])
      let at = join(root, 'src/a.txt')
      for (let round = 1; round <= 2000; round++) {
        const token = `token_${String(round).padStart(5, '0')}`
        at = CHANGES[(round - 1) % CHANGES.length](at, token, root)
        const path = at.slice(root.length + 1).replaceAll('\\', '/')
        // The new token shows what the index would miss, and the prefix what the cache would keep.
        for (const pattern of [token, 'token_']) {
          const results = await Promise.all(workspaces.map((each) => each.grep({ pattern })))
          for (const { matches } of results) expect(matches).toEqual([{ path, lineNumber: 1, line: token }])
        }
        // Now the index and the cache hold the text that the next round replaces.
        if (round % 3 !== 0) await allReady(workspaces)
      }
    }))

  test('a branch switch, there and back', () =>
    inScratch(async (top, open) => {
      const root = join(top, 'root')
      const git = (...args) =>
        execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
          cwd: root,
          stdio: 'pipe',
        })
      const commit = (name, ignored) => {
        const files = Array.from({ length: 200 }, (_, i) => [
          `${i % 2 ? name : 'both'}/${i % 7}/${i}.txt`,
          `on branch_${name}\n`,
        ])
        writeTree(root, {
          ...Object.fromEntries(files),
          '.gitignore': ignored,
          [name === 'one' ? 'x' : 'x/y']: 'branch_x',
        })
        git('add', '--all', '--force')
        git('commit', '-m', name)
      }
      fs.mkdirSync(root)
      git('init', '-b', 'one')
      commit('one', '1/')
      git('checkout', '-b', 'two')
      git('rm', '-r', 'one', 'x')
      commit('two', '2/')
      const workspaces = await openAll(open, root)
      for (const branch of ['one', 'two', 'one']) {
        git('checkout', branch)
        const { total } = await assertLikeRipgrep(workspaces, 'grep', { pattern: `branch_${branch}` })
        expect(total).toBeGreaterThan(150)
        await assertLikeRipgrep(workspaces, 'glob', { pattern: '' })
        await allReady(workspaces)
      }
    }))

  test('20,000 files created at once, then rewritten', () =>
    inScratch(async (root, open) => {
      for (let i = 0; i < 20; i++) fs.mkdirSync(join(root, `${i}`))
      const workspaces = await openAll(open, root)
      for (const word of ['created', 'changed']) {
        for (let i = 0; i < 20_000; i++)
          fs.writeFileSync(join(root, `${i % 20}`, `${i}`), word, { flag: word === 'created' ? 'w' : 'r+' })
        for (const workspace of workspaces) {
          expect((await workspace.grep({ pattern: word })).total).toBe(20_000)
          expect((await workspace.glob({ pattern: '*', sort: 'modified' })).total).toBe(20_000)
        }
        if (word === 'created') await allReady(workspaces)
      }
    }))

  test('writes through hard links: one outside the tree, and a new one inside', () =>
    inScratch(async (top, open) => {
      const root = join(top, 'root')
      writeTree(root, { 'a/shared': 'old text', 'b/single': 'old text' })
      fs.linkSync(join(root, 'a/shared'), join(top, 'outside'))
      const workspaces = await openAll(open, root)
      await expectFound(workspaces, 'old text', ['a/shared', 'b/single'])
      fs.writeFileSync(join(top, 'outside'), 'from outside')
      await expectFound(workspaces, 'from outside', ['a/shared'])
      fs.linkSync(join(root, 'b/single'), join(root, 'a/new'))
      fs.writeFileSync(join(root, 'a/new'), 'from inside')
      await expectFound(workspaces, 'from inside', ['a/new', 'b/single'])
    }))

  test('a nested ignore file is edited in place, directly or through a link', () =>
    inScratch(async (top, open) => {
      const root = join(top, 'root')
      const folders = ['hard', 'plain', 'soft']
      for (const folder of folders) writeTree(root, { [`${folder}/a`]: 'needle', [`${folder}/b`]: 'needle' })
      writeTree(top, { hard: 'a', soft: 'a', 'root/plain/.ignore': 'a' })
      fs.linkSync(join(top, 'hard'), join(root, 'hard/.ignore'))
      fs.symlinkSync(join(top, 'soft'), join(root, 'soft/.ignore'))
      const workspaces = await openAll(open, root)
      for (const file of ['hard', 'root/plain/.ignore', 'soft']) {
        await assertLikeRipgrep(workspaces, 'grep', { pattern: 'needle' })
        fs.writeFileSync(join(top, file), 'b')
        await assertLikeRipgrep(workspaces, 'grep', { pattern: 'needle' })
        await sleep(60) // Until then its stamp is too young to be trusted, which would hide a fault.
      }
      await expectFound(workspaces, 'needle', ['hard/a', 'plain/a', 'soft/a'])
    }))

  test('the root is deleted and made again, or swapped along with its parent', () =>
    inScratch(async (top, open) => {
      const root = join(top, 'parent/root')
      writeTree(root, { 'src/a': 'first text' })
      const workspaces = await openAll(open, root)
      fs.rmSync(root, { recursive: true })
      for (const each of workspaces)
        for (const kind of ['grep', 'glob', 'find', 'ls'])
          await expect(each[kind]({ pattern: 'x' })).rejects.toMatchObject({ code: 'PATH_NOT_FOUND' })
      for (const replace of [
        () => {},
        () => fs.rmSync(root, { recursive: true }),
        () => fs.renameSync(join(top, 'parent'), join(top, 'old')),
      ]) {
        replace()
        writeTree(root, { 'src/a': 'second text' })
        await expectFound(workspaces, 'second text', ['src/a'])
        await allReady(workspaces)
        writeTree(root, { 'src/a': 'third text', b: 'third text' })
        await expectFound(workspaces, 'third text', ['b', 'src/a'])
      }
    }))

  test('at the watch limit, a watched folder moves along with its unwatched parents', () =>
    inScratch(async (top, open) => {
      const root = join(top, 'root')
      writeTree(root, { 'outer/inner/watched/file': 'old text' })
      const workspace = await open(root, { maxWatches: 4 })
      // Touching `outer` has its watches renewed, and new folders take those that it and `inner` need.
      for (const added of ['outer/added', 'spare']) fs.mkdirSync(join(root, added))
      fs.utimesSync(join(root, 'outer'), 1, 1)
      await workspace.ready()
      await workspace.ready() // This closes the old watches.
      fs.renameSync(join(root, 'outer/inner'), join(top, 'moved'))
      writeTree(root, { 'outer/inner/watched/file': 'new text' })
      expect((await workspace.grep({ pattern: 'text' })).matches).toMatchObject([{ line: 'new text' }])
    }))

  test('a root that is a symlink is pointed elsewhere', () =>
    inScratch(async (top, open) => {
      writeTree(top, { 'one/a': 'needle', 'two/b': 'needle' })
      fs.symlinkSync(join(top, 'one'), join(top, 'root'), 'junction')
      const workspaces = await openAll(open, join(top, 'root'))
      await expectFound(workspaces, 'needle', ['a'])
      fs.rmSync(join(top, 'root'))
      fs.symlinkSync(join(top, 'two'), join(top, 'root'), 'junction')
      await expectFound(workspaces, 'needle', ['b'])
    }))

  test('a stream that waits while other files are indexed again still reads its own text', () =>
    inScratch(async (root, open) => {
      // More than can wait for its turn, so that some is searched only after the edits.
      const line = (name) => `needle in ${name} ${'.'.repeat(1000)}`
      const names = Array.from({ length: 60 }, (_, i) => `kept/${i}`)
      const edit = (round) => writeTree(root, { edited: `round ${round}\n`.repeat(1_000_000) })
      writeTree(root, Object.fromEntries(names.map((name) => [name, `${line(name)}\n`.repeat(500)])))
      edit(0)
      const workspace = await open(root)
      let [right, round] = [0, 0]
      for await (const { matches } of workspace.grepStream({ pattern: 'needle' })) {
        right += matches.filter((match) => match.line === line(match.path)).length
        while (round < 3) {
          edit(++round)
          await workspace.ready()
        }
      }
      expect(right).toBe(60 * 500)
    }))

  test('after so many edits that the index and the cache are compacted', () =>
    inScratch(async (root, open) => {
      const text = (word) =>
        `${Array.from({ length: 150_000 }, (_, i) => ((i * 2654435761) >>> 0).toString(36)).join('\n')}\n${word}\n`
      writeTree(root, { edited: text('round_0'), kept: 'the kept file', other: text('unchanged').slice(-99_999) })
      const workspace = await open(root)
      const before = workspace.status()
      for (let round = 1; round <= 8; round++) {
        writeTree(root, { edited: text(`round_${round}`) })
        await workspace.ready()
        const { total } = await assertLikeRipgrep([workspace], 'grep', {
          pattern: `round_${round}|kept file|unchanged`,
        })
        expect(total).toBe(3)
      }
      expect(workspace.status().indexBytes).toBeLessThan(5 * before.indexBytes)
      expect(workspace.status().cacheBytes).toBeLessThan(3 * before.cacheBytes)
    }))
})
