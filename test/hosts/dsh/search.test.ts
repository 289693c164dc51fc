import { readFileSync, rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { beforeAll, describe, expect, it } from 'vitest'
import { bash, PROFILES, play, testDsh } from '../../support/dsh.js'
import { tempDir } from '../../support/files.js'

const many = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, index) => entry(index)))
const files = {
  '.git/HEAD': 'needle\n',
  '.gitignore': 'build/\n',
  '.hidden/note.md': 'needle, secret\n',
  'build/out.md': 'needle, secret\n',
  'src/a.md': `needle one\r\nnothing\nneedle ${'漢'.repeat(3000)}\n`,
  'src/latin1.md': Buffer.from('caf\xe9 needle\n', 'latin1'),
  'src/y.py': 'def outer():\n    inner()\n',
  'src/z.ts': `${'// a hit\nuse(hit)\n'.repeat(9)}export function hit() {}\n`,
  'some.txt': 'some line\n'.repeat(300),
  ...many(200, (index) => [`data/${index}.log`, 'a row with a hit in it\n'.repeat(1000)]),
}
const cwd = tempDir(files)
const outside = tempDir({ 'far.md': 'needle far away\n' })
for (const [index, path] of Object.keys(files).entries()) utimesSync(join(cwd, path), 1e9, 1e9 + index)

const grep = (args) => ({ tool: 'grep', args })
const glob = (args) => ({ tool: 'glob', args })
const HUGE = grep({ pattern: 'hit' })
const CUT = [grep({ pattern: 'some', path: 'some.txt' }), glob({ pattern: '*' })]
const EMPTY = grep({ pattern: 'secret' })
const SAME = [
  grep({ pattern: 'needle' }),
  grep({ pattern: '(?i)NEEDLE', path: './src' }),
  grep({ pattern: 'needle', path: join(cwd, 'src'), include: 'a.*' }),
  grep({ pattern: 'needle', path: 'build' }),
  grep({ pattern: 'needle', path: outside }),
  grep({ pattern: '' }),
  grep({ pattern: 7 }),
  grep({ pattern: 'x', include: '*.a,*.b' }),
  glob({ pattern: '*.md' }),
  glob({ pattern: '1?.log', path: 'data' }),
  glob({ pattern: 'HEAD' }),
]
const FAILING = [
  grep({ pattern: 'needle(' }),
  grep({ pattern: 'a\\nb' }),
  grep({ pattern: 'needle', path: 'missing' }),
  grep({ pattern: 'needle', include: '*.none' }),
  glob({ pattern: '[' }),
  glob({ pattern: '*', path: 'missing' }),
]

/** Counts ripgrep's starts, in a file named by SPAWN_LOG. */
const SPY = `
  import { appendFileSync } from 'node:fs'
  export const inject = ['subprocess']
  export function apply(ctx) {
    const prototype = Object.getPrototypeOf(ctx.subprocess)
    const { spawn } = prototype
    appendFileSync(process.env.SPAWN_LOG, '')
    prototype.spawn = function (spec) {
      if (spec.argv.includes('--no-config')) appendFileSync(process.env.SPAWN_LOG, 'x')
      return spawn.call(this, spec)
    }
  }`

async function search(dsh, steps, scenario = {}) {
  const log = join(tempDir(), 'spawns')
  const played = await play(dsh, {
    ...scenario,
    steps,
    plugins: { spy: SPY, ...scenario.plugins },
    env: { ...scenario.env, SPAWN_LOG: log },
  })
  const logged = played.events.filter(({ type }) => type === 'tool/result').map(({ data }) => data)
  const calls = played.results.map((text, index) => ({
    text,
    code: logged[index].error?.code,
    card: logged[index].meta,
  }))
  return { ...played, calls, spawns: readFileSync(log, 'utf8').length }
}

const SAVED = /stored at: (\S+\.txt)/
const savedFile = ({ text }) => (SAVED.test(text) ? readFileSync(SAVED.exec(text)[1], 'utf8') : undefined)
const comparable = (call) => ({
  lines: call.text
    .replace(SAVED, '')
    .split('\n')
    .filter((line) => !line.startsWith('[winnow]'))
    .sort(),
  code: call.code,
  card: { ...call.card, files: call.card?.files?.toSorted((a, b) => a.path.localeCompare(b.path)) },
  saved: savedFile(call),
})

describe.each(PROFILES)('search in the %s profile', (profile) => {
  let ours
  let stock
  beforeAll(async () => {
    const dsh = await testDsh({ profile, cwd })
    const steps = [HUGE, ...SAME, EMPTY, ...CUT, ...FAILING]
    // What becomes a pointer depends on the order of the files, and ripgrep's varies.
    ours = await search(dsh, steps, { env: { WINNOW_DISABLE: 'dedupe' } })
    stock = await search(dsh, steps, { env: { WINNOW_DISABLE: 'search,dedupe' } })
  })

  it('answers 200,000 matches with the exact total, where the stock path overflows', () => {
    expect(stock.calls[0].code).toBe('SEARCH_RAW_OUTPUT_OVERFLOW')
    expect(ours.calls[0].text).toMatch(/^Found \d+ of 200019 matches\n/)
    expect(ours.calls[0].card).toMatchObject({ total: 200_019, truncated: true })
    const full = savedFile(ours.calls[0])
    expect(full.match(/^Line \d+: a row with a hit in it$/gm)).toHaveLength(200_000)
    expect(full.match(/^data\/\d+\.log$/gm)).toHaveLength(200)
  })

  it.each(SAME.map((step, index) => [step, index + 1]))(
    "gives stock's text, card and saved file for %j",
    (_step, index) => {
      expect(comparable(ours.calls[index])).toEqual(comparable(stock.calls[index]))
    },
  )

  it("maps them in at most 3,500 tokens, with the definition and each top folder's count", () => {
    const { text } = ours.calls[0]
    expect(countTokens(text)).toBeLessThanOrEqual(3500)
    expect(text).toContain('The 200019 matches lie in 201 files: data/0.log (1000)')
    expect(text).toContain(
      'By folder:\ndata/ 200000\nsrc/ 19\n\nDefinitions:\nsrc/z.ts (19)\nLine 19: export function hit() {}',
    )
  })

  it("saves stock's file for a result that it maps, and puts the source first in a glob", () => {
    const [saved, theirs] = [ours, stock].map(({ calls }) =>
      calls
        .slice(SAME.length + 2)
        .slice(0, 2)
        .map(savedFile),
    )
    expect(saved).toEqual(theirs)
    expect(saved).not.toContain(undefined)
    expect(ours.calls[SAME.length + 3].text).toMatch(
      /^Found \d+ of 208 paths\nBy folder:\ndata\/ 200\n.*:\n.gitignore\nsrc\/y.py\nsrc\/z.ts\n/s,
    )
  })

  it('says what an empty result left out', () => {
    expect(ours.calls[SAME.length + 1].text).toBe(
      'No matches found\n[winnow] Not searched: ignored files (build/) and hidden files (.gitignore, .hidden/). To search one, give it as path.',
    )
  })

  it("fails with stock's codes", () => {
    const codes = ({ calls }) => calls.slice(-FAILING.length).map(({ code }) => code)
    expect(codes(ours)).toEqual(codes(stock))
    expect(codes(ours)).not.toContain(undefined)
    expect(ours.calls.at(-FAILING.length).text).toContain('escape it as \\(')
  })

  it('starts no ripgrep', () => {
    expect([ours.spawns, ours.stderr.includes('winnow:')]).toEqual([0, false])
    expect(stock.spawns).toBeGreaterThan(10)
  })
})

describe('the edges of search', () => {
  const NEEDLE = grep({ pattern: 'needle one' })
  const FOUND = 'Found 1 match\n\nsrc/a.md\nLine 1: needle one'
  let dsh
  beforeAll(async () => {
    dsh = await testDsh({ cwd })
  })

  it("follows the host's own limits", async () => {
    const patch = [
      {
        id: 'tool-fs-search',
        config: { sampleOverCapGlobResults: true, grepMaxMatches: 2, grepMaxLineBytes: 10, globMaxResults: 3 },
      },
    ]
    const steps = [grep({ pattern: 'needle|nothing', path: 'src/a.md' }), glob({ pattern: '*' })]
    const ours = await search(dsh, steps, { patch })
    const stock = await search(dsh, steps, { patch, env: { WINNOW_DISABLE: 'search' } })
    expect(ours.calls[0].text).toMatch(/^Found 2 of 3 matches\n.*\nLine 1: needle one\nLine 2: nothing\n\n/s)
    expect(savedFile(ours.calls[0])).toBe(savedFile(stock.calls[0]))
    expect(comparable(ours.calls[1])).toEqual(comparable(stock.calls[1]))
    expect(ours.spawns).toBe(0)
  })

  it('gives a Code Mode program every match', async () => {
    const code = 'return (await tools.grep({ pattern: "some line" })).matches.length'
    const { calls, spawns } = await search(dsh, [{ tool: 'run_code', args: { code, description: 'Count' } }], {
      env: { DSH_TOOLS_MODE: 'code' },
    })
    expect([calls[0].text, spawns]).toEqual(['300', 0])
  })

  it('starts to index a repository before any search, and names enclosing definitions if asked', async () => {
    const { commands, results } = await play(dsh, {
      turns: ['one', '/winnow status', 'two'],
      steps: [bash('sleep 0.3'), { text: 'ok' }, grep({ pattern: 'inner' })],
      patch: [{ id: 'winnow', config: { search: { enclosing: true } } }],
    })
    expect(commands[0].text).toMatch(/index.*(being built|\d+ files)/i)
    expect(results.at(-1)).toContain('[winnow] Enclosing: src/y.py: outer 1-2')
  })

  it('does not answer for a restricted tool', async () => {
    const restrict = `export const apply = (ctx) => void ctx.on('agent/created', ({ agent }) => void agent.ctx.tools.restrict({ deny: ['grep'] }))`
    expect((await search(dsh, [NEEDLE], { plugins: { restrict } })).calls[0].code).toBe('UNKNOWN_TOOL')
  })

  it('leaves a filesystem that is not the local one to the host', async () => {
    const remote = `
      export const inject = ['fs']
      export function apply(ctx) {
        const Local = Object.getPrototypeOf(ctx.fs).constructor
        Object.defineProperty(Local, 'name', { value: 'RemoteFileSystem' })
      }`
    const { calls, spawns } = await search(dsh, [NEEDLE], { plugins: { remote } })
    expect([calls[0].text, spawns]).toEqual([FOUND, 1])
  })

  it('falls back to ripgrep, with one warning, when the engine cannot load', async () => {
    for (const thread of ['scan', 'keeper'])
      rmSync(join(dsh.profileDir, `node_modules/agent-winnow/dist/${thread}.worker.cjs`))
    const { calls, spawns, stderr } = await search(dsh, [NEEDLE, NEEDLE])
    expect([calls[0].text, spawns]).toEqual([FOUND, 2])
    expect(stderr.match(/^winnow: .*/gm)).toEqual([expect.stringContaining('search fell back to ripgrep')])
  })
})
