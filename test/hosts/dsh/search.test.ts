import { readFileSync, rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, it } from 'vitest'
import { PROFILES, play, testDsh } from '../../support/dsh.js'
import { tempDir } from '../../support/files.js'

const many = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, index) => entry(index)))
const files = {
  '.git/HEAD': 'needle\n',
  '.gitignore': 'build/\n',
  '.hidden/note.md': 'needle, secret\n',
  'build/out.md': 'needle, secret\n',
  'src/a.md': `needle one\r\nnothing\nneedle ${'漢'.repeat(3000)}\n`,
  'src/latin1.md': Buffer.from('caf\xe9 needle\n', 'latin1'),
  'some.txt': 'some line\n'.repeat(300),
  ...many(200, (index) => [`data/${index}.log`, 'a row with a hit in it\n'.repeat(1000)]),
}
const cwd = tempDir(files)
const outside = tempDir({ 'far.md': 'needle far away\n' })
for (const [index, path] of Object.keys(files).entries()) utimesSync(join(cwd, path), 1e9, 1e9 + index)

const grep = (args) => ({ tool: 'grep', args })
const glob = (args) => ({ tool: 'glob', args })
const HUGE = grep({ pattern: 'hit' })
const EMPTY = grep({ pattern: 'secret' })
const SAME = [
  grep({ pattern: 'needle' }),
  grep({ pattern: '(?i)NEEDLE', path: './src' }),
  grep({ pattern: 'needle', path: join(cwd, 'src'), include: 'a.*' }),
  grep({ pattern: 'needle', path: 'build' }),
  grep({ pattern: 'needle', path: outside }),
  grep({ pattern: 'some', path: 'some.txt' }),
  grep({ pattern: '' }),
  grep({ pattern: 7 }),
  grep({ pattern: 'x', include: '*.a,*.b' }),
  glob({ pattern: '*.md' }),
  glob({ pattern: '*.log', path: 'data' }),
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
    ours = await search(dsh, [HUGE, ...SAME, EMPTY, ...FAILING])
    stock = await search(dsh, [HUGE, ...SAME, EMPTY, ...FAILING], { env: { WINNOW_DISABLE: 'search' } })
  })

  it('answers 200,000 matches with the exact total, where the stock path overflows', () => {
    expect(stock.calls[0].code).toBe('SEARCH_RAW_OUTPUT_OVERFLOW')
    expect(ours.calls[0].text).toMatch(/^Found 250 of 200000 matches\n/)
    expect(ours.calls[0].card).toMatchObject({ total: 200_000, truncated: true })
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

  it('says where the matches of a cut result lie, and what an empty one left out', () => {
    expect(ours.calls[0].text).toContain('[winnow] The 200000 matches lie in 200 files: data/0.log (1000)')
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
    expect(ours.calls.map(comparable)).toEqual(stock.calls.map(comparable))
    expect(ours.spawns).toBe(0)
  })

  it('gives a Code Mode program every match', async () => {
    const code = 'return (await tools.grep({ pattern: "some line" })).matches.length'
    const { calls, spawns } = await search(dsh, [{ tool: 'run_code', args: { code, description: 'Count' } }], {
      env: { DSH_TOOLS_MODE: 'code' },
    })
    expect([calls[0].text, spawns]).toEqual(['300', 0])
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
    rmSync(join(dsh.profileDir, 'node_modules/agent-winnow/dist/scan.worker.js'))
    const { calls, spawns, stderr } = await search(dsh, [NEEDLE, NEEDLE])
    expect([calls[0].text, spawns]).toEqual([FOUND, 2])
    expect(stderr.match(/^winnow: .*/gm)).toEqual([expect.stringContaining('search fell back to ripgrep')])
  })
})
