import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { FEATURES } from '../../src/base/features.js'
import { loadSettings } from '../../src/config/load.js'
import { settingsSchema } from '../../src/config/schema.js'
import { tempDir } from '../support/files.js'

const DEFAULTS = settingsSchema.parse({})
const emptyHome = tempDir()

function load(file, { hostConfig, env = {} } = {}) {
  const content = typeof file === 'string' || file instanceof Uint8Array ? file : JSON.stringify(file)
  return loadSettings({ home: tempDir({ 'config.json': content }), hostConfig, env })
}

describe('the file', () => {
  const text =
    '// 设置\r\n{\r\n  /* why */ "features": {"find": true,},\r\n  "store": {"maxAgeDays": 7}, // a week\r\n}\r\n'
  it.each([
    ['UTF-8', Buffer.from(text)],
    ['UTF-8 with a BOM', Buffer.from(`\uFEFF${text}`)],
    ['UTF-16 LE', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['UTF-16 BE', Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
    ['UTF-16 without a BOM', Buffer.from(text, 'utf16le')],
    ['a legacy code page', Buffer.from(text.replace('设置', 'réglages'), 'latin1')],
  ])('reads in %s, with CRLF, comments and trailing commas', (_name, bytes) => {
    expect(load(bytes)).toMatchObject({
      settings: { features: { find: true }, store: { maxAgeDays: 7 } },
      problems: [],
    })
  })

  it.each(['', ' \n', '// nothing yet\n', '{"$schema": "x", "search": null}'])('may be %j', (content) => {
    expect(load(content)).toEqual({ settings: DEFAULTS, problems: [], setBy: {} })
  })

  it('names the place of a syntax error, and applies what can be read', () => {
    const { settings, problems } = load('{\n  "find": true\n  "ls": true\n}')
    expect(problems).toEqual([expect.stringMatching(/config\.json: line 3, column 3: comma expected/)])
    expect(settings.features).toMatchObject({ find: true, ls: true })
  })

  it.each(['[1]', '"x"', 'find: true', '['.repeat(100_000)])('is reported if unusable (%#)', (bad) => {
    expect(load(bad)).toMatchObject({ settings: DEFAULTS, problems: [expect.stringContaining('config.json')] })
  })

  it('names the place of bytes that do not decode, but may hold U+FFFD itself', () => {
    const text = (word) => `{\n"condense": {"exclude": ["${word}"]}}`
    expect(load(Buffer.from(text('é'), 'latin1')).problems[0]).toMatch(
      /config\.json: line 2, column 27: bytes that are not valid text/,
    )
    expect(load(text('\uFFFD')).problems).toEqual([])
  })
})

describe('a guard', () => {
  const guards = ({ settings }) => [settings.remote.provision, settings.memory.trustedSkillSources]

  it.each([
    ['not a regular file', (path) => mkdirSync(path)],
    ['a link to a file that does not exist', (path) => symlinkSync('unmounted/config.json', path)],
    ['larger than 4 MB', (path) => writeFileSync(path, ' '.repeat(5 << 20))],
    ['not valid text', (path) => writeFileSync(path, Buffer.from('\xff{}', 'latin1'))],
    ['invalid symbol', (path) => writeFileSync(path, Buffer.alloc(64))],
  ])('is closed by a file that is reported as "%s"', (reason, make) => {
    const home = tempDir()
    make(join(home, 'config.json'))
    const loaded = loadSettings({ home, env: {} })
    expect(guards(loaded)).toEqual([false, []])
    expect(loaded.problems).toEqual(
      [reason, 'config.json: until "remote.provision"', 'no source of skills'].map((part) =>
        expect.stringContaining(part),
      ),
    )
  })

  it.each(['{"remote": {"provision": "no"}}', '{"provision": false}', '{"remote": {provision: false}, "设置": 1}'])(
    'is closed by %s, and the other is not',
    (content) => expect(guards(load(content))).toEqual([false, DEFAULTS.memory.trustedSkillSources]),
  )

  it('keeps a value that could be read, from the file or from the host', () => {
    const hostConfig = { memory: { trustedSkillSources: ['bundled'] } }
    expect(guards(load('{"remote": {"provision": true} é', { hostConfig }))).toEqual([true, ['bundled']])
  })
})

describe('a mistake', () => {
  it.each([
    [{ featurs: { ui: false } }, '"featurs" is not a setting', 'Did you mean "features"?'],
    [{ features: { condence: false } }, '"features.condence"', 'Did you mean "features.condense"?'],
    [{ evcit: true }, '"evcit"', 'Did you mean "evict"?'],
    [{ store: { max_age_days: 3 } }, '"store.max_age_days"', 'Did you mean "store.maxAgeDays"?'],
    [{ freshness: 'strict' }, '"freshness"', 'Did you mean "search.freshness"?'],
    [{ 'search.index': false }, '"search.index"', 'Write it as nested objects'],
    [{ search: { enabled: false } }, '"search.enabled"', 'Did you mean "features.search"?'],
    [{ store: { zzzzzz: 1 } }, '"store.zzzzzz"', 'the choices are maxAgeDays'],
    [{ search: { freshness: 'strcit' } }, '"strcit" is ignored', 'Did you mean "strict"?'],
    [{ features: { ui: 'flase' } }, '"features.ui" must be true or false', 'Did you mean false?'],
    [{ condense: 'off' }, '"condense" must be an object, true or false', 'Did you mean false?'],
    [{ evict: 'yes' }, 'must be true or false', 'Did you mean true?'],
    [{ store: { maxAgeDays: '7' } }, 'must be a number', 'Did you mean 7?'],
    [{ store: { maxAgeDays: -1 } }, '"store.maxAgeDays" must be more than 0', '-1 is ignored'],
    [{ search: { freshness: 'ｓｔｒｉｃｔ' } }, 'must be "auto" or "strict"', 'Did you mean "strict"?'],
    [
      { memory: { trustedSkillFolders: ['skills'] } },
      '"memory.trustedSkillFolders[0]" must be an absolute path',
      '"skills"',
    ],
    [{ condense: { exclude: 'make' } }, 'must be a list', 'Did you mean ["make"]?'],
    [{ condense: { filters: { mine: { drop: ['x'] } } } }, '"condense.filters.mine" has no valid "command"', 'ignored'],
    [{ features: ['ui'] }, '"features" must be an object', '["ui"]'],
    [{ constructor: 1 }, '"constructor" is not a setting', 'the choices are'],
  ])('in %j names itself and costs nothing else', (bad, ...phrases) => {
    const { settings, problems } = load({ ...bad, ls: true })
    expect(problems).toHaveLength(1)
    for (const phrase of phrases) expect(problems[0]).toContain(phrase)
    expect(settings).toEqual({ ...DEFAULTS, features: { ...DEFAULTS.features, ls: true } })
  })

  it('in a list costs only its own item', () => {
    const { settings, problems } = load({ condense: { exclude: ['make', 7, '', 'just', {}] } })
    expect(settings.condense.exclude).toEqual(['make', 'just'])
    expect(problems).toHaveLength(3)
  })

  it('never throws, whatever the host passes', () => {
    const key = fc.constantFrom('features', 'search', 'condense', 'filters', 'exclude', 'find', 'index', '__proto__')
    fc.assert(
      fc.property(fc.anything({ key, withBigInt: true }), (hostConfig) => {
        const { settings } = loadSettings({ home: emptyHome, hostConfig, env: {} })
        expect(settingsSchema.safeParse(settings).success).toBe(true)
      }),
      { seed: 1, numRuns: 500 },
    )
  })
})

describe('layers', () => {
  it('merge key by key, in either form of a switch', () => {
    const { settings, setBy } = load(
      { find: true, features: { ls: true }, search: { index: false }, evict: true },
      { hostConfig: { search: false, features: { rtk: true } }, env: { WINNOW_DISABLE: 'evict' } },
    )
    expect(settings.features).toMatchObject({ find: true, ls: true, search: false, rtk: true, evict: false })
    expect(settings.search.index).toBe(false)
    expect(setBy).toMatchObject({ search: "the host's plugin config", evict: 'WINNOW_DISABLE' })
  })

  it('fall back to the lower one where the higher one is wrong', () => {
    const hostConfig = Object.freeze({ store: Object.freeze({ maxAgeDays: 'long' }) })
    const { settings, problems } = load({ store: { maxAgeDays: 7 } }, { hostConfig })
    expect(settings.store.maxAgeDays).toBe(7)
    expect(problems).toEqual([expect.stringMatching(/^the host's plugin config: "store.maxAgeDays"/)])
  })

  it('end with WINNOW_DISABLE, where a mistyped name spares the others', () => {
    const { settings, problems } = load({}, { env: { WINNOW_DISABLE: ' Search, condnse,,ui ' } })
    expect(settings.features).toMatchObject({ search: false, condense: true, ui: false })
    expect(problems).toEqual(['WINNOW_DISABLE: "condnse" is not a feature, so it is ignored. Did you mean "condense"?'])
    const all = load({ find: true }, { env: { WINNOW_DISABLE: 'all' } }).settings.features
    expect(FEATURES.filter((name) => all[name])).toEqual([])
  })
})
