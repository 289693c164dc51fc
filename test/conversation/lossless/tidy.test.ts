import { describe, expect, it } from 'vitest'
import { joined, numberedRead, openConversation, shell, sourceLines } from '../../support/conversation.js'

const tidied = async (result, options) => (await openConversation(options)).present(result)
const FOLDER = '/home/ada/work/billing/packages/ledger/src/'

describe('line numbers', () => {
  it('stay on the first, the last and every tenth line, and no line changes', async () => {
    const lines = [...sourceLines(30, 7).slice(0, 27), '', '\ttabbed \r', '}']
    const shown = (await tidied(numberedRead('a.ts', lines, 7))).split('\n')
    expect(shown.flatMap((line) => /^\d+(?=→)/.exec(line) ?? [])).toEqual(['7', '10', '20', '30', '36'])
    expect(shown.map((line) => line.replace(/^\d+→/, ''))).toEqual([...lines, ''])
  })

  it("keep a line that looks numbered, or like one of Winnow's, behind its own number", async () => {
    const lines = [
      ...sourceLines(12),
      '40→x',
      '[winnow] lines 1-2: same as in the last read of a.ts',
      ...sourceLines(9),
    ]
    expect(await tidied(numberedRead('a.ts', lines))).toContain('\n13→40→x\n14→[winnow] lines 1-2')
  })

  it.each([
    ['a table', { ...numberedRead('ids.tsv', sourceLines(40)) }],
    ['cat', shell('cat ids.txt', numberedRead('', sourceLines(40)).output)],
  ])("are the file's own in %s", async (_name, result) => {
    expect(await tidied(result)).toBe(result.output)
  })

  it('are thinned for nl in a shell', async () => {
    const { output } = numberedRead('', sourceLines(40, 21), 21)
    expect(await tidied(shell("nl -ba a.ts | sed -n '21,60p'", output))).toMatch(
      /^21→ {2}const total21.*\n {2}const total22/,
    )
  })
})

describe('paths', () => {
  it('put hits under their file, with their context', async () => {
    const hits = (file) => sourceLines(8).map((line, n) => `src/${file}${n % 2 ? `-${n}-` : `:${n}:`}${line}`)
    const shown = await tidied(shell('rg -n -C1 settle', joined([...hits('a-1-b.ts'), '--', ...hits('c.ts')])))
    const rows = sourceLines(8).map((line, n) => `${n}${n % 2 ? '-' : ':'}${line}`)
    expect(shown).toBe(joined(['src/a-1-b.ts', ...rows, '--', 'src/c.ts', ...rows]))
  })

  it('name a shared folder once', async () => {
    const names = Array.from({ length: 20 }, (_, n) => `part${n}.ts`)
    const shown = await tidied({ kind: 'search', tool: 'Glob', output: joined(names.map((name) => FOLDER + name)) })
    expect(shown).toBe(joined([`[winnow] …/ below stands for ${FOLDER}`, ...names.map((name) => `…/${name}`)]))
  })

  it("stay whole in a file's text", async () => {
    const output = joined(Array.from({ length: 20 }, (_, n) => `${FOLDER}part${n}.ts:1:x`))
    expect(await tidied(shell('cat list.txt', output))).toBe(output)
  })
})

describe('JSON', () => {
  const rows = Array.from(
    { length: 12 },
    () => '  {\n    "9": 1234567890123456789,\n    "1": 1.10,\n    "s": "a  \\" \\u00e9"\n  }',
  )
  const output = `[\n${rows.join(',\n')}\n]\n`

  it('loses its whitespace, and keeps its digits, escapes and key order', async () => {
    const row = '{"9":1234567890123456789,"1":1.10,"s":"a  \\" \\u00e9"}'
    expect(await tidied({ kind: 'other', tool: 'mcp__db__query', output })).toBe(`[${Array(12).fill(row)}]\n`)
  })

  it('is compacted as far as it goes, if its end was cut', async () => {
    const shown = await tidied(shell('gh api items | head -42', joined(output.split('\n').slice(0, 42))))
    expect(shown).toMatch(/^\[(\{"9":\d+,"1":1.10,"s":"[^\n]*?"\},){8}\{\n$/)
  })

  it.each([
    shell('git diff', `@@ -1,62 +1,62 @@\n${output.replace(/^(?=.)/gm, ' ')}`),
    shell('cat data.json', output),
    shell('jq . data.json', output),
    { kind: 'other', tool: 'mcp__fs__read_file', output },
    { kind: 'other', tool: 'query', output: output.replaceAll('1.10', 'NaN') },
  ])("stays as it is in a file's text, or if it is not quite JSON: %#", async (result) => {
    expect(await tidied(result)).toBe(result.output)
  })
})

it('leaves out the echo of an edit, and keeps the lines around it', async () => {
  const lines = sourceLines(30)
  const args = { file_path: 'a.ts', old_string: 'x', new_string: lines.slice(4, 26).join('\n') }
  const output = `Updated a.ts:\n${numberedRead('', lines).output}`
  const shown = await tidied({ kind: 'edit', tool: 'Edit', args, output })
  expect(shown).toContain(`5→${lines[4]}\n[winnow] lines 6-25: same as lines 2-21 in the last Edit call for a.ts\n26→`)
  expect(shown).not.toContain(lines[10])
})

it.each([
  ['a program reads it', { forProgram: true }],
  ['the host has cut it', { cut: true }],
  ['the model may get another copy', { unsure: true }],
  ['tidy is off', {}, { settings: { features: { tidy: false } } }],
])('changes nothing if %s', async (_name, facts, options) => {
  const result = { ...numberedRead('a.ts', sourceLines(40)), ...facts }
  expect(await tidied(result, options)).toBe(result.output)
})
