import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { guessTools } from '../../src/catalog/guess.js'
import { createToolIndex } from '../../src/catalog/index.js'
import { translate } from '../../src/catalog/rank/thesaurus.js'
import { GLOSSARY, TRADITIONAL } from '../../src/catalog/vocabulary/glossary.js'
import { names, TOOLS, tool } from '../support/catalog.js'

const index = createToolIndex(TOOLS)
const found = (query, limit?) => names(index.search(query, { limit }))

describe('names', () => {
  it("puts a tool first for its own name, whatever the name, and returns the caller's object", () => {
    const catalog = fc.uniqueArray(fc.string({ unit: 'grapheme', minLength: 1 }), { maxLength: 20 })
    fc.assert(
      fc.property(catalog, (extra) => {
        const tools = [...TOOLS, ...extra.map((name) => tool(name, 'Create an issue.'))]
        const some = createToolIndex(tools)
        for (const each of tools) expect(some.search(each.name)[0]).toBe(each)
      }),
      { seed: 5, numRuns: 100 },
    )
  })

  it.each([
    'list_issues',
    'forge__list_issues',
    'forge.list-issues',
    'LIST_ISSUES',
    'select:list_issues',
    'tools.list_issues',
    '用list_issues看看类型',
    'types? Use `list_issues`.',
  ])('reads %s as a name', (query) =>
    expect(index.rank(query)[0]).toMatchObject({ named: true, tool: { name: 'mcp__forge__list_issues' } }),
  )

  it('returns every tool that a query names, in its order and past the limit', () => {
    const wanted = ['mcp__browser__takeScreenshot', 'geometry.circle_area', 'mcp__forge__search', 'mcp__rail__piao']
    for (const glue of [' ', ', ', ' and ', '\n']) {
      expect(found(['takeScreenshot', 'circle_area', 'search', 'mcp__rail__piao'].join(glue), 1)).toEqual(wanted)
    }
    expect(found('create_issue', 1).sort()).toEqual(['mcp__forge__create_issue', 'mcp__tracker__create_issue'])
  })

  it('takes a plain word in a sentence for a word', () => {
    expect(index.rank('search for a way to merge a pull request')[0]).toMatchObject({
      named: false,
      tool: { name: 'mcp__forge__merge_pull_request' },
    })
  })
})

it.each([
  ['stems', 'listing issue', 'list_issues'],
  ['a server', 'tracker create issue', 'tracker__create_issue'],
  ['camel case', 'take screenshot', 'takeScreenshot'],
  ['a split word', 'screen shot', 'takeScreenshot'],
  ['parameters', 'radius', 'circle_area'],
  ['a kind of value', 'https://example.com', 'open'],
  ['the words outside a path', 'delete /home/forge/issues/list', 'delete_directory'],
  ['typos', 'dleete direcotry', 'delete_directory'],
  ['synonyms', 'remove folder', 'delete_directory'],
  ['an abbreviation', 'land the PR', 'merge_pull_request'],
  ['Chinese for an English tool', '帮我删除这个文件夹', 'delete_directory'],
  ['traditional Chinese', '網頁截圖', 'takeScreenshot'],
  ['English for a Chinese tool', 'train tickets', 'piao'],
  ['Chinese', '余票', 'piao'],
  ['Japanese', 'てんき', 'tenki'],
  ['Russian, inflected', 'сообщение пользователю', 'otpravit'],
  ['Korean', '이메일 보내기', 'mail'],
  ['missing accents', 'previsions', 'meteo'],
  ['full-width letters', 'ｒａｄｉｕｓ', 'circle_area'],
])('finds a tool by %s', (_, query, name) => {
  expect(found(query)[0]).toMatch(new RegExp(`${name}$`))
})

it('keeps to the limit, and returns nothing where nothing matches', () => {
  expect(found('issue', 2)).toHaveLength(2)
  expect(found('forge browser', Infinity)).toHaveLength(7)
  expect(found('issue', 0)).toEqual([])
  for (const query of ['', '  ', '?!', 'the', 'zebra', 'constructor __proto__']) expect(found(query)).toEqual([])
  expect(createToolIndex([]).search('issue')).toEqual([])
})

it('takes tools with missing, circular or huge parts, and says what is wrong with bad input', () => {
  const circular = { properties: {} }
  circular.properties.again = circular
  const odd = createToolIndex([
    { name: 'bare' },
    { name: 'b', description: null, inputSchema: circular },
    tool('c', 'word '.repeat(1e6)),
  ])
  expect(names(odd.search(`word ${'x'.repeat(1e6)}`))).toEqual(['c'])
  expect(() => createToolIndex([TOOLS[0], {}])).toThrow('tools[1] has no name')
  expect(() => createToolIndex(Array(50_001).fill(TOOLS[0]))).toThrow('may hold 50000 tools')
  expect(() => index.search(undefined)).toThrow('query must be a string')
  expect(() => found('issue', -1)).toThrow('limit must be')
})

it('can reach every word of the glossary', () => {
  for (const entry of GLOSSARY.trim().split(/\s+/)) {
    const [words, english] = entry.split('=')
    for (const word of words.split(',')) expect(translate(word), word).toHaveLength(english ? 1 : 0)
  }
  for (const line of TRADITIONAL.trim().split('\n')) expect(line.length % 2).toBe(0)
})

it.each([
  ['Please merge the pull request', ['mcp__forge__merge_pull_request']],
  ['Run takeScreenshot, then circle_area.', ['mcp__browser__takeScreenshot', 'geometry.circle_area']],
  ['Use the search tool to see who calls it', ['mcp__forge__search']],
  ['Use search to see who calls it', ['mcp__forge__search']],
  ['Open the config and search for the flag', []],
  ['Fix the failing test in list_issues.ts', []],
  [`${'The build log goes on. '.repeat(40)}merge pull request`, []],
])('guesses only where the need is plain (%#)', (message, tools) => {
  expect(names(guessTools(index, message))).toEqual(tools)
})
