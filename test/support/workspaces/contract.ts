import { beforeAll, expect, it } from 'vitest'
import { createSearchTools, type OpenOptions, openWorkspace, type Workspace } from '../../../src/index.js'
import { BY_AGE, LONG_LINE } from './fixture.js'

const VISIBLE_NEEDLES = [
  'a/anchored.txt',
  'a.txt',
  'b/scoped.txt',
  'bytes/crlf.txt',
  'bytes/latin1.txt',
  'bytes/no-newline.txt',
  'bytes/utf16.txt',
  'keep.log',
  'long.txt',
  'nested/own.log',
  'odd/$(touch ran) `touch ran`;.txt',
  'odd/[x] 50%/back\\slash é.txt',
  "odd/it's.txt",
  'odd/new\nline.txt',
  'odd/say "hi".txt',
  'odd/two  spaces.txt',
  'pkg/src/other.ts',
  'src/app.ts',
  'src/lib/util.ts',
  'src/lib/util.ts',
]

/** What every kind of workspace must answer. `setUp` gives the options of one that holds the fixture. */
export function workspaceContract(setUp: () => Promise<OpenOptions>) {
  let options: OpenOptions
  let workspace: Workspace
  beforeAll(async () => {
    options = await setUp()
    workspace = await openWorkspace(options)
    return () => workspace.close()
  })
  const grep = async (query) => (await workspace.grep({ pattern: 'needle', ...query })).matches.map(({ path }) => path)
  const lines = async (query) => (await workspace.grep({ pattern: 'needle', ...query })).matches.map(({ line }) => line)
  const find = async (pattern, query = {}) => (await workspace.find({ pattern, ...query })).paths
  const codeOf = (answer) =>
    answer.then(
      () => 'no error',
      ({ code }) => code,
    )

  it('greps in path order, through odd names, nested ignore files and a symlink cycle', async () => {
    const { matches, total, skipped } = await workspace.grep({ pattern: 'needle' })
    expect(matches.map(({ path }) => path)).toEqual(VISIBLE_NEEDLES)
    expect({ total, skipped }).toEqual({ total: VISIBLE_NEEDLES.length, skipped: [] })
    expect(matches.at(-1)).toEqual({ path: 'src/lib/util.ts', lineNumber: 2, line: 'needle()' })
  })

  it('returns whole lines, whatever their bytes and length', async () => {
    expect(await lines({ path: 'bytes' })).toEqual([
      'needle crlf',
      'needle caf\ufffd',
      'needle 100% \\n "quoted" \t~ 漢字 😀',
      'needle wide',
    ])
    expect(await lines({ path: 'long.txt' })).toEqual([LONG_LINE])
    expect(await lines({ globs: ['{crlf,latin1}.txt'], rawLines: true })).toEqual(['needle crlf\r', 'needle caf\xe9'])
    expect(await workspace.grep({ pattern: 'needle', path: 'bytes/binary.bin' })).toMatchObject({
      total: 1,
      binaryAt: 6,
    })
  })

  it('takes patterns, globs and paths as text, and runs nothing', async () => {
    expect(await grep({ pattern: '--pre=./run.sh' })).toEqual(['README.md'])
    expect(await grep({ pattern: "'; touch ran; '$(touch ran)`touch ran`", literal: true })).toEqual([])
    expect(await grep({ globs: ['--pre=./run.sh', "';touch ran;'"] })).toEqual([])
    expect(await find("';touch ran;'$(touch ran)")).toEqual([])
    expect(await codeOf(grep({ path: '--pre=./run.sh' }))).toBe('PATH_NOT_FOUND')
    expect(await lines({ pattern: 'dash', path: '-' })).toEqual(['dash file'])
    for (const path of VISIBLE_NEEDLES.filter((name) => name.startsWith('odd/'))) {
      expect(await grep({ path })).toEqual([path])
    }
    expect(await find('ran', { noIgnore: true })).toEqual([])
  })

  it('counts only matches towards a limit, and gives each its whole context', async () => {
    const page = (query) => workspace.grep({ pattern: '^hit', context: 2, ...query })
    const match = (lineNumber, before, after) => ({
      path: 'context.txt',
      lineNumber,
      line: `hit ${lineNumber}`,
      before,
      after,
    })
    const first = await page({ limit: 2 })
    expect(first.total).toBe(4)
    expect(first.matches).toEqual([
      match(2, ['one'], ['three', 'hit 4']),
      match(4, ['hit 2', 'three'], ['hit 5', 'six']),
    ])
    expect((await page({ offset: 2, limit: Infinity })).matches).toEqual([
      match(5, ['three', 'hit 4'], ['six', 'seven']),
      match(10, ['eight', 'nine'], []),
    ])
    expect(await page({ offset: 9 })).toMatchObject({ matches: [], total: 4 })
    expect(await page({ limit: 0, countByFile: true })).toMatchObject({
      matches: [],
      files: [{ path: 'context.txt', count: 4 }],
    })
    expect(await grep({ offset: 17, limit: 2 })).toEqual(VISIBLE_NEEDLES.slice(17, 19))
  })

  it("reads flags and globs as ripgrep does, not as just-bash's rg", async () => {
    expect(await grep({ pattern: 'needle with' })).toEqual([])
    expect(await grep({ pattern: 'needle with', ignoreCase: true })).toEqual(['README.md'])
    expect(await lines({ path: 'src/lib', word: true })).toEqual(['needle()'])
    expect(await lines({ pattern: 'needle()', literal: true })).toEqual(['needle()'])
    expect(await grep({ pattern: '~ \\w{2} ' })).toEqual(['bytes/no-newline.txt'])
    expect(await grep({ globs: ['src/*.ts'] })).toEqual(['src/app.ts'])
    expect(await grep({ globs: ['**/src/*.{ts,js}'] })).toEqual(['pkg/src/other.ts', 'src/app.ts'])
    expect(await grep({ path: 'src', types: ['ts'], globs: ['!src/lib/'] })).toEqual(['src/app.ts'])
  })

  it('searches dotfiles and ignored files only on request, and says what it left out', async () => {
    expect(await grep({ pattern: 'secret|hidden', hidden: true })).toEqual(['.env', '.hidden/inner.txt'])
    expect(await grep({ pattern: 'built|a deep', noIgnore: true })).toEqual(['a/deep/scoped.txt', 'build/out.js'])
    expect(await grep({ path: 'a' })).toEqual(['a/anchored.txt'])
    expect(await workspace.grep({ pattern: 'secret|built' })).toEqual({
      matches: [],
      total: 0,
      skipped: [],
      searchedAny: true,
      passedOver: {
        hidden: ['.env', '.env.example', '.gitignore', '.hidden/', 'a/.gitignore'],
        ignored: ['anchored.txt', 'build/', 'debug.log', 'excluded.txt', 'a/scoped.txt'],
      },
    })
  })

  it('rejects with a code, never with "no matches"', async () => {
    const failures = {
      INVALID_PATTERN: [grep({ pattern: '(' }), grep({ globs: ['[a'] }), find('[a'), workspace.glob({ pattern: '{a' })],
      PATH_NOT_FOUND: [
        grep({ path: 'nope' }),
        grep({ path: 'loop/self' }),
        find('*', { path: 'a.txt' }),
        workspace.ls({ path: 'nope' }),
      ],
      OUTSIDE_ROOT: [
        grep({ path: '../outside.txt' }),
        grep({ path: '../nope' }),
        grep({ path: 'escape' }),
        grep({ path: 'loop/void' }),
        grep({ path: 'loop/out/nope' }),
        find('*', { path: '..' }),
        workspace.ls({ path: 'loop/up/..' }),
      ],
      ABORTED: [grep({ signal: AbortSignal.abort() }), workspace.ls({ signal: AbortSignal.abort() })],
    }
    const cases = Object.entries(failures).flatMap(([code, answers]) => answers.map((answer) => [code, codeOf(answer)]))
    expect(await Promise.all(cases.map(([, found]) => found))).toEqual(cases.map(([code]) => code))
  })

  it('takes a path in any spelling', async () => {
    for (const path of ['./pkg/', 'src/../pkg', `${options.root}/pkg`]) {
      expect(await grep({ path })).toEqual(['pkg/src/other.ts'])
    }
    expect(await grep({ path: 'link.ts' })).toEqual(['link.ts'])
    expect(await grep({ path: 'debug.log' })).toEqual(['debug.log'])
  })

  it('globs', async () => {
    expect(await workspace.glob({ pattern: '*.ts', offset: 1, limit: 1 })).toEqual({
      paths: ['src/app.ts'],
      total: 3,
      skipped: [],
    })
    expect((await workspace.glob({ pattern: 'new*', path: 'odd' })).paths).toEqual(['odd/new\nline.txt'])
    expect((await workspace.glob({ pattern: '*.ts', sort: 'modified' })).paths).toEqual(BY_AGE)
  })

  it('finds files, folders and links, but nothing ignored and nothing of .git', async () => {
    expect(await find('src')).toEqual(['pkg/src/', 'src/'])
    expect(await find('*', { path: 'loop' })).toEqual(['loop/out', 'loop/self', 'loop/up', 'loop/void'])
    expect(await find('{empty,deep,build,a}', { type: 'directory' })).toEqual(['a/', 'a/deep/', 'empty/'])
    expect(await find('*.log')).toEqual(['keep.log', 'nested/own.log'])
    expect(await find('scoped.txt')).toEqual(['b/scoped.txt'])
    expect(await find('{.git*,HEAD}', { hidden: true })).toEqual(['.gitignore', 'a/.gitignore'])
    expect(await find('out.js', { noIgnore: true })).toEqual(['build/out.js'])
    expect(await find('*', { path: 'odd', type: 'file' })).toEqual(
      VISIBLE_NEEDLES.filter((path) => path.startsWith('odd/')),
    )
    expect(await workspace.find({ pattern: '*.ts', offset: 1, limit: 1 })).toEqual({
      paths: ['pkg/src/other.ts'],
      total: 4,
      skipped: [],
    })
  })

  it('anchors a find pattern with / at the path, and is smart about case', async () => {
    expect(await find('src/*.ts')).toEqual(['src/app.ts'])
    expect(await find('./src/**/*.ts', { path: 'pkg' })).toEqual(['pkg/src/other.ts'])
    expect(await find(`${options.root}/src/l?b`)).toEqual(['src/lib/'])
    expect(await find('readme.[k-n]d')).toEqual(['README.md'])
    expect(await find('Readme.md')).toEqual([])
    expect(await find('*[!a-z0-9]é.txt')).toEqual(['odd/[x] 50%/back\\slash é.txt'])
  })

  it('lists a folder', async () => {
    const { entries, total } = await workspace.ls({ limit: 8 })
    const names = entries.map(({ name, type }) => (type === 'directory' ? `${name}/` : name))
    expect(names).toEqual(['-', '.env', '.env.example', '.git/', '.gitignore', '.hidden/', 'a/', 'a.txt'])
    expect(total).toBe(28)
    expect(await workspace.ls({ path: 'loop' })).toEqual({
      entries: ['out', 'up'].map((name) => ({ name, type: 'directory' })),
      total: 2,
    })
    expect(await workspace.ls({ path: 'empty' })).toEqual({ entries: [], total: 0 })
    expect((await workspace.ls({ path: 'odd' })).entries.map(({ name }) => name)).toContain('new\nline.txt')
  })

  it('hides what the deny list covers from every query', async () => {
    const guarded = await openWorkspace({
      ...options,
      deny: ['.env*', '!.env.example', 'lib/', '*\n*', '/pkg/src', '*é*'],
    })
    const all = { hidden: true, noIgnore: true }
    const { matches, total } = await guarded.grep({
      pattern: 'needle',
      globs: ['*.ts', '.env*', 'new*', 'back*'],
      ...all,
    })
    expect([matches.map(({ path }) => path), total]).toEqual([['.env.example', 'src/app.ts'], 2])
    expect(await guarded.glob({ pattern: '{*.ts,new*}', ...all })).toMatchObject({ paths: ['src/app.ts'], total: 1 })
    expect((await guarded.find({ pattern: '{.env*,lib,src,util.ts}', ...all })).paths).toEqual(['.env.example', 'src/'])
    expect((await guarded.ls({ path: 'src' })).entries).toEqual([{ name: 'app.ts', type: 'file' }])
    expect((await guarded.grep({ pattern: 'secret' })).passedOver.hidden).not.toContain('.env')
    for (const path of ['.env', 'env-link', 'src/lib/util.ts', 'loop/up/pkg/src']) {
      expect(await codeOf(guarded.grep({ pattern: 'needle', path })), path).toBe('PATH_NOT_FOUND')
    }
    await guarded.close()
    expect(await codeOf(guarded.ls())).toBe('UNAVAILABLE')
  })

  it('leaves the root if allowed, and then spells paths as they were given', async () => {
    const free = await openWorkspace({ ...options, allowOutsideRoot: true })
    const paths = async (path) => (await free.grep({ pattern: 'needle', path })).matches.map((match) => match.path)
    expect(await paths('../outside.txt')).toEqual(['../outside.txt'])
    expect(await paths('./pkg')).toEqual(['./pkg/src/other.ts'])
    await free.close()
  })

  it('gives the model tools their text', async () => {
    const [grepTool, findTool, lsTool] = createSearchTools(workspace)
    const text = async (tool, args) => (await tool.execute(args)).text
    expect(await text(grepTool, { pattern: 'needle', path: 'odd/[x] 50%' })).toBe(
      'back\\slash é.txt:1: needle brackets',
    )
    expect(await text(grepTool, { pattern: 'needle', path: 'long.txt' })).toBe(
      `long.txt:2: ${'é'.repeat(500)}... [truncated]\n\n[Some lines truncated to 500 chars. Use read tool to see full lines]`,
    )
    expect(await text(findTool, { pattern: '*', path: '@src', limit: 2 })).toBe(
      'app.ts\nlib/\n\n[2 results limit reached. Use limit=4 for more, or refine pattern. 3 results in total]',
    )
    await expect(lsTool.execute({ path: 'nope' })).rejects.toThrow(`Path not found: ${options.root}/nope`)
  })
}
