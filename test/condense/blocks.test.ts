import fc from 'fast-check'
import { expect, it } from 'vitest'
import { condense } from '../../src/condense/index.js'
import { condensed, times, word } from '../support/condense.js'

/** For each runner: what comes before its failures, a header, the indent of details, and its totals. */
const RUNNERS = {
  pytest: [
    '===== FAILURES =====',
    (name) => `____ test_sum[data/${name}.txt] ____`,
    '',
    '===== 9 failed in 1.2s =====',
  ],
  Jest: ['FAIL a.test.js', (name) => `  ● sums › data/${name}.txt`, '    ', 'Tests: 9 failed, 9 total'],
  Mocha: ['  9 failing', (name, n) => `  ${n + 1}) sums data/${name}.txt:`, '     ', '  3 passing'],
  cargo: ['failures:', (name) => `---- sums::${name} stdout ----`, '', 'test result: FAILED. 9 failed'],
  go: ['', (name) => `--- FAIL: TestSum/data/${name}.txt (0.00s)`, '    ', 'FAIL'],
  unittest: ['', (name) => `FAIL: test_${name} (sums.Sums)`, '', 'Ran 9 tests in 0.1s'],
  TAP: ['TAP version 13', (name, n) => `not ok ${n + 1} data/${name}.txt`, '  ', '1..9'],
  Maven: ['', (name) => `[ERROR] Sums.${name} -- Time elapsed: 0 s <<< FAILURE!`, '', '[INFO] BUILD FAILURE'],
}
const DETAILS = [
  (n) => `E   assert ${n}01 == ${n}02`,
  (n) => `ticket = 'data/${word(n)}.txt'`,
  (n) => `Error: wanted ${n} rows`,
  (n) => `    at sum (/app/src/sum.js:${n}:3)`,
  (n) => `tests/sum.py:${n}: got ${n * 3}`,
  (n) => `- "total": ${n},`,
  () => 'with open(ticket) as file:',
  () => 'computed = total_grams(ticket)',
  () => 'assert computed > 0 and computed < limit',
  (n) => times(30, (k) => `INFO read row ${k} of ${n}`).trimEnd(),
]

it("shows under a failure's header only lines of that failure's block, whatever the budget", () => {
  const shape = fc.array(fc.nat(DETAILS.length - 1), { minLength: 2, maxLength: 12 })
  const blocks = fc.array(fc.tuple(fc.nat(1), fc.nat(40)), { minLength: 6, maxLength: 40 })
  const runner = fc.constantFrom(...Object.values(RUNNERS))
  const property = fc.property(
    runner,
    fc.tuple(shape, shape),
    blocks,
    fc.integer({ min: 300, max: 4000 }),
    (parts, shapes, failures, noiseTokens) => {
      const [opening, header, indent, totals] = parts
      const all = failures.map(([which, value], n) => [
        header(word(n), n),
        ...shapes[which].flatMap((detail) => DETAILS[detail](value).split('\n')).map((line) => indent + line),
      ])
      const output = `${opening}\n${all.flat().join('\n')}\n${totals}\n`
      let block
      for (const line of condense({ command: 'make test', exitCode: 1, output }, { noiseTokens }).text.split('\n')) {
        block = all.find(([first]) => first === line) ?? block
        if (line === totals) break
        if (block && line && !line.startsWith('[winnow]')) expect(block).toContain(line)
      }
      // Equal text in two blocks could hide a splice, so the lines are followed by their numbers too.
      const owners = [-1, ...all.flatMap((lines, n) => lines.map(() => n))]
      const revise = (lines) => {
        const shown = lines.filter(({ fate, number }) => fate === 'keep' && owners[number - 1] >= 0)
        for (const { number } of shown) expect(lines[owners.indexOf(owners[number - 1])].fate).toBe('keep')
      }
      condense({ command: 'make test', exitCode: 1, output }, { noiseTokens, revise })
    },
  )
  fc.assert(property, { seed: 16, numRuns: 120 })
})

it.each(Object.entries(RUNNERS))('%s: 30 failures that differ only in numbers each keep their own', (_name, parts) => {
  const [opening, header, indent, totals] = parts
  const source = times(8, (k) => `${indent}    ${word(k)} = load(${word(k + 20)}, strict=True)`)
  const block = (n) => `${header(`case${n}`, n)}\n${source}${indent}AssertionError: ${n}01 != ${n}02\n`
  const text = condensed(`${opening}\n${times(30, block)}${totals}\n`, 'make test', 1)
  for (let n = 0; n < 30; n++)
    expect(text.split(header(`case${n}`, n))[1].match(/\d+01 != \d+/)[0]).toBe(`${n}01 != ${n}02`)
  expect(text.split(word(24)).length).toBeLessThan(4)
})

it('names each of many failures that are folded for being the same', () => {
  const block = (n) => `____ test_${word(n)} ____\n\n    db = connect()\nE   ConnectionError: no database\n`
  const text = condensed(times(120, block), 'pytest', 1)
  for (let n = 0; n < 120; n++) expect(text).toContain(`test_${word(n)}`)
  expect(text).toContain('114 more fail the same way')
})

it.each([
  ['for p in $(ls); do echo "== $p"; make -C $p; done', (name) => `== ${name}`],
  ['for p in */; do echo "package $p"; make -C $p; done', (name) => `package ${name}`],
  ['for p in */; do make -C $p; done', (name) => `entering packages/${name}/main.mk`],
])('shows a record of a loop under its own title: %s', (command, title) => {
  const record = (n) =>
    `${title(word(n))}\n${times(6, (k) => `${word(k + 70)} is up to date`)}${n % 9 === 4 ? `error: ${n} is odd` : 'built'}`
  const text = condensed(times(40, record), command, 2)
  for (const n of [4, 13, 22, 31]) {
    const above = text.split(`error: ${n} is odd`)[0].split('\n')
    expect(above.findLast((line) => line.startsWith(title('').slice(0, 3)))).toBe(title(word(n)))
  }
})

it.each([
  ['There were 150 skipped tests:\n', (n) => `${n + 1}) Shop::${word(n)}\nNo ${word(n + 1)} driver\n`],
  ['Pending: (expected)\n', (n) => `  ${n + 1}) Shop ${word(n)}\n     # Not yet implemented\n`],
  ['', (n) => `  ${n + 2}) Skipped:\nShop#${word(n)}\n`],
])('does not take numbered skips for failures (%#)', (title, skip) => {
  const output = `Failures:\n\n  1) Shop adds\n     expected 5\n\n${title}${times(150, skip)}151 tests, 1 failure\n`
  const headers = []
  const revise = (lines) => headers.push(...lines.filter((line) => line.opensBlock).map((line) => line.text))
  condense({ command: 'make test', exitCode: 1, output }, { revise })
  expect(headers).toEqual(['  1) Shop adds'])
})

it("shows the compiler's error in each round of a loop under that round's title", () => {
  const warning = (n) => `a.c:${n + 1}:1: warning: unused variable ‘u${n}’`
  const round = (n) => `## ${word(n)}\n${times(9, warning)}a.c:12:1: error: static assertion failed: "depth ${n}"`
  const text = condensed(times(12, round), 'for d in */; do echo "## $d"; make -C $d; done', 2)
  for (let n = 0; n < 12; n++) expect(text.split(`## ${word(n)}\n`)[1].split('## ')[0]).toContain(`"depth ${n}"`)
})
