import { spawnSync } from 'node:child_process'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { condenseFor } from '../../src/condense/tailor.js'
import { tempDir, writeTree } from '../support/files.js'
import { suiteSource } from '../support/suite.js'

/** What a model would see of each output in turn. `forget` drops the oldest results before the last run. */
function conversation(outputs, forget = 0) {
  const results = []
  for (const [at, output] of outputs.entries()) {
    const visible = results.slice(at === outputs.length - 1 ? forget : 0)
    const earlier = at > 0 ? { output: outputs[at - 1], visible } : undefined
    results.push(condenseFor({ command: 'make check', exitCode: 1, output }, { filters: [], earlier }).text)
  }
  return results
}

const listed = (text, label) =>
  [...text.matchAll(new RegExp(`^\\[winnow\\] ${label}: (.*)`, 'gm'))].map(([, name]) => name)
const noise = Array.from({ length: 150 }, (_, n) => `checking module ${n} of 150\n`).join('')

describe.each(['spec', 'tap'])("a repeated run of node:test's %s reporter", (reporter) => {
  const cwd = tempDir()
  const run = (failing) => {
    writeTree(cwd, { 'suite.mjs': suiteSource(failing) })
    return spawnSync(process.execPath, [`--test-reporter=${reporter}`, 'suite.mjs'], { cwd, encoding: 'utf8' }).stdout
  }
  const [first, second, third] = [
    { 7: 555, 30: 666 },
    { 30: 666, 90: 777 },
    { 30: 888, 90: 777 },
  ].map(run)

  it('names what is new, fixed and still failing, and shows details only where they changed', () => {
    const [, two, three] = conversation([first, second, third])
    expect(['new', 'fixed', 'still failing'].map((label) => listed(two, label))).toEqual(
      [90, 7, 30].map((n) => [`invoice ${n} adds up`]),
    )
    expect([two.includes('777 !== 1090'), two.includes('666 !== 1030')]).toEqual([true, false])
    expect([three.includes('777 !== 1090'), three.includes('888 !== 1030')]).toEqual([false, true])
    expect(three).toMatch(/fail 2/)
  })

  it('shows details again once the result that held them is gone', () => {
    expect(conversation([first, second, second], 0)[2]).not.toContain('666 !== 1030')
    expect(conversation([first, second, second], 1)[2]).toContain('666 !== 1030')
  })

  it('does not call a test fixed that never ran', () => {
    const [, crashed] = conversation([first, `${noise}SyntaxError: Unexpected token\n`])
    expect(listed(crashed, 'fixed')).toEqual([])
    expect(listed(crashed, 'fixed or not reached')).toHaveLength(2)
    expect(crashed).toContain('SyntaxError')
  })
})

it('knows a diagnostic that has moved, and shows its new place', () => {
  const error = (line) => `${noise}src/a.ts(${line},3): error TS2304: Cannot find name 'total'.\n${noise}`
  const [, second] = conversation([error(10), error(14)])
  expect(listed(second, 'new')).toEqual([])
  expect(listed(second, 'still failing')[0]).toContain('src/a.ts(14,3)')
})

it('never hides a failure that the reader has not seen', () => {
  const names = ['parser', 'ledger', 'mailer', 'router', 'cache']
  const run = fc.uniqueArray(fc.tuple(fc.constantFrom(...names), fc.nat(2)), { selector: ([name]) => name })
  const block = ([name, got]) => `FAIL ${name} works\n    expected the ${name} to give 9, received ${got}\n`
  fc.assert(
    fc.property(fc.array(run, { minLength: 2, maxLength: 4 }), fc.nat(2), (runs, forget) => {
      const outputs = runs.map((failures) => `${noise}${failures.map(block).join('\n')}\n${failures.length} failed\n`)
      const context = conversation(outputs, forget).slice(Math.min(forget, runs.length - 1))
      for (const failure of runs.at(-1)) {
        expect(context.join('')).toContain(block(failure))
        expect(context.at(-1)).toContain(`${failure[0]} works`)
      }
    }),
    { seed: 4, numRuns: 60 },
  )
})

it('does not take the titles of passing TAP tests for failures', () => {
  const test = (n, passes) =>
    `# throws an error for input ${n}\n${passes ? 'ok' : 'not ok'} ${n} input ${n} is refused\n`
  const suite = (failing) => Array.from({ length: 80 }, (_, n) => test(n + 1, n + 1 !== failing)).join('')
  const [, green, red] = conversation([suite(40), suite(), suite(50)])
  expect([listed(green, 'new'), listed(green, 'fixed')]).toEqual([[], ['input 40 is refused']])
  expect([listed(red, 'new'), listed(red, 'fixed or not reached')]).toEqual([['input 50 is refused'], []])
})

it.each([
  (run, msg) =>
    JSON.stringify({ level: 50, time: 1798195270788 + run, pid: 400 + run, msg, stack: 'at f '.repeat(300) }),
  (run, msg) => `time="2026-01-01T00:00:0${run}Z" level=error msg="${msg}"`,
])('knows a structured log record again, whenever it was written (%#)', (record) => {
  const output = (run, ...messages) => `${noise}${messages.map((msg) => record(run, msg)).join('\n')}\n`
  const [, second] = conversation([output(1, 'disk failed'), output(2, 'disk failed', 'payment failed')])
  expect(listed(second, 'new')).toEqual([expect.stringContaining('payment failed')])
  expect(listed(second, 'fixed or not reached')).toEqual([])
})

describe('a repeated build', () => {
  const again = (command, before, output, exitCode = 0) => {
    const visible = [condenseFor({ command, exitCode: 1, output: before }, { filters: [] }).text]
    return condenseFor({ command, exitCode, output }, { filters: [], earlier: { output: before, visible } }).text
  }
  const rows = Array.from({ length: 212 }, (_, n) => n * 10 + 1)

  it.each([
    [
      'make',
      '',
      (row, name) => `src/a.c:${row}:3: warning: ‘log’ is deprecated\n ${row} |   log(${name});\n     |   ^~~\n`,
    ],
    ['eslint', '/app/a.js\n', (row) => `  ${row}:3  warning  Unexpected console statement  no-console\n`],
  ])('of %s shows the one new warning, although an edit has moved the old ones', (command, heading, warning) => {
    const before = heading + rows.map((row) => warning(row, `x${row}`)).join('')
    const moved = rows.map((row) => warning(row > 1000 ? row + 3 : row, `x${row}`))
    const text = again(command, before, heading + moved.toSpliced(100, 0, warning(996, 'added')).join(''))
    expect(text).toContain('[winnow] 1 new warning, 212 as before\n')
    expect(text).toContain(warning(996, 'added'))
    expect(text).toContain(heading)
    expect(text.length).toBeLessThan(700)
  })

  it('says in one line that it has turned green', () => {
    const text = again(
      'npm test',
      `${noise}FAIL sums\n  expected 3\n1 failed\n`,
      `${noise}Error: logged on purpose\n9 passed\n`,
    )
    expect(text.match(/^\[winnow\] (?!cut|full).*/gm)).toEqual([
      "[winnow] passes now: the last run's failures are gone",
    ])
  })

  it('does not say so if a pipe has hidden the exit code', () => {
    const output = `${noise}FAIL sums\n  expected 3\n1 failed\n`
    expect(again('npm test | cat', output, output)).not.toContain('passes now')
  })
})
