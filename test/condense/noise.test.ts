// What a long failing log must keep, and what it must not spend its budget on.
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { describe, expect, it } from 'vitest'
import { condense } from '../../src/condense/index.js'
import { estimateTokens } from '../../src/tokens/estimate.js'
import { condensed, times, word } from '../support/condense.js'

const prose = (n) => `${word(n)} ${word(n * 3 + 1)} ${word(n * 7 + 2)} ${word(n * 11 + 3)}`
const alarming = (from) => times(500, (n) => `${word(from + n)} cannot ${prose(from + n)}, invalid`)
const passes = times(150, (n) => `  ✓ ${word(n)} works`)

describe('keeps the cause when it is', () => {
  it.each([
    'Segmentation fault (core dumped)',
    'worker 3 timed out after 600 s',
    './run.sh: line 4:  911 Killed  ./load',
  ])('in mid-log among harmless alarming words: %s', (crash) => {
    expect(condensed(`${alarming(0)}loading shard 7\n${crash}\n${alarming(500)}`, 'make', 2)).toContain(
      `loading shard 7\n${crash}`,
    )
  })

  it('a rare fatal message among frequent ones', () => {
    const fatal = (n) =>
      `FATAL: ${n === 900 ? 'could not write block 7: No space left' : `password check failed for user "${word(n)}"`}`
    expect(condensed(times(3000, fatal), 'make', 2)).toContain('could not write block 7')
  })

  it('an error whose excerpt a parallel job has parted from it', () => {
    const warning = (n) =>
      `src/${word(n)}.c:${n + 1}:3: warning: unused variable ‘x’\n  ${n + 1} |   int x;\n      |       ^`
    const error = `src/pay.c:412:9: error: too few arguments\n${times(9, warning)}  412 |   charge(card);\n      |   ^~~~~~\n`
    expect(condensed(times(200, warning) + error + times(200, warning), 'make -j8', 2)).toContain(
      '412 |   charge(card);\n      |   ^~~~~~',
    )
  })

  it('an error whose place a parallel job has parted from it', () => {
    const compiling = (from) => times(12, (n) => `   Compiling ${word(from + n)} v1.0.${n}`)
    const rest = '  --> src/pay.rs:41:9\n   |\n41 |     total\n   |     ^^^^^ expected `u32`, found `i64`\n'
    const output = `${times(9, compiling)}error[E0308]: mismatched types\n${compiling(200)}${rest}${times(9, compiling)}`
    expect(condensed(output, 'cargo build', 101)).toContain(rest)
  })

  const frame = (place, n) => `  File "/venv/lib/python3.11/site-packages/${place}.py", line ${n}`

  it('in the innermost frames of a project that is installed like a library', () => {
    const frames = times(40, (n) => `${frame(`${n < 37 ? 'click' : 'shop'}/${word(n)}`, n)}, in run\n    step()`)
    const text = condensed(
      `Traceback (most recent call last):\n  File "/venv/bin/shop", line 8, in <module>\n${frames}KeyError: 7\n`,
    )
    for (const n of [37, 38, 39]) expect(text).toContain(`shop/${word(n)}.py`)
    expect(text).not.toContain(word(20))
  })

  it("at the top of a dump of Python's faulthandler", () => {
    const frames = times(60, (n) => `${frame(`${n < 3 ? 'shop' : 'click'}/${word(n)}`, n)} in run`)
    const text = condensed(`Fatal Python error: Aborted\n\nThread 0x7f (most recent call first):\n${frames}`)
    for (const n of [0, 1, 2]) expect(text).toContain(`shop/${word(n)}.py`)
    expect(text).not.toContain(word(30))
  })

  it.each([
    [(name) => `| ${name} | pass | 3ms |`, '| ledger | differs | 3ms |'],
    [(name) => `[ OK ] ${name}`, '[ NO ] ledger'],
    [(name) => `${name}      passed`, 'ledger      regressed'],
    [(name) => `good ${name.replaceAll(' ', '_')}`, 'stale ledger'],
  ])('a verdict without an error word, among passes in an unfamiliar format (%#)', (pass, verdict) => {
    const text = condensed(
      times(400, (n) => (n === 170 ? verdict : pass(`invalid ${prose(n)}`))),
      'make check',
      1,
    )
    expect(text).toContain(verdict)
    expect(countTokens(text)).toBeLessThan(1500)
  })

  it('in the lines of a diff between expected and actual', () => {
    const diff = times(120, (n) =>
      n % 10 ? `        "row${n}": ${n},` : `    -   "row${n}": ${n},\n    +   "row${n}": ${n + 1},`,
    )
    const text = condensed(
      `${passes}  ● rows match\n\n    - Expected\n    + Received\n\n${diff}\nTests: 1 failed, 150 passed\n`,
      'jest',
      1,
    )
    for (let n = 0; n < 120; n += 10) expect(text).toContain(`-   "row${n}": ${n},\n    +   "row${n}": ${n + 1},`)
  })

  it.each([
    [
      'go test -v ./...',
      (n) => `    sum_test.go:9: week ${n} carried ${n * 7}`,
      (n) => `=== RUN   Test${word(n)}\n--- PASS: Test${word(n)} (0.00s)`,
    ],
    ['cargo test -- --nocapture', (n) => `week ${n} carried ${n * 7}`, (n) => `test ${word(n)} ... ok`],
    [
      'npx jest',
      (n) => `  console.log\n    week ${n} carried ${n * 7}\n\n      at log (sum.test.js:9:3)\n`,
      (n) => `  ✓ ${word(n)} works`,
    ],
  ])('in what one test printed: %s', (command, print, pass) => {
    const text = condensed(times(90, pass) + times(24, print) + times(90, pass), command, 0)
    for (let n = 0; n < 24; n++) expect(text).toContain(`week ${n} carried ${n * 7}`)
    expect(text).not.toContain(word(50))
  })
})

it.each(['@shop/core test: (pass) ', '[web] ✓ ', 'web:test: ✓ '])('cuts passing tests behind a label: %s', (label) => {
  const output = times(400, (n) => `${label}rejects invalid ${prose(n)} with an error`)
  expect(countTokens(condensed(output, 'bun run test'))).toBeLessThan(200)
})

it.each([
  ['  [+] ', '  [-] adds up', 'Tests Passed: 400, Failed: 1'],
  ['[info] - ', '[info] - adds up *** FAILED ***', '[info] Tests: succeeded 400, failed 1'],
])('tells passes with an unknown mark by their count: %s', (mark, failure, totals) => {
  const line = (n) => (n === 170 ? failure : `${mark}throws an error on ${prose(n)}`)
  const text = condensed(`${times(401, line)}${totals}\n`, 'make test', 1)
  expect(text).toContain(failure)
  expect(countTokens(text)).toBeLessThan(300)
})

it("keeps the rows that differ in a long diff of pytest's", () => {
  const row = (n) => (n % 25 === 7 ? `E   - ${word(n)} old\nE   + ${word(n)} new` : `E     ${word(n)} old`)
  const text = condensed(`____ test_rows ____\nE   AssertionError\n${times(900, row)}1 failed in 1s\n`, 'pytest -vv', 1)
  for (let n = 7; n < 900; n += 25) expect(text).toContain(row(n))
})

it('cuts command lines whatever their options say', () => {
  const step = (n) => `     Running \`rustc --crate-name ${word(n)} src/lib.rs --cap-lints warn\``
  const text = condensed(`${times(200, step)}error: linker not found\n`, 'cargo build -v', 101)
  expect(countTokens(text)).toBeLessThan(300)
})

it("keeps Perl's account of a failure where it lands among later passes", () => {
  const account = "#   Failed test 'rates'\n#          got: '2'\n#     expected: '5'\n"
  const pass = (n) => `ok ${n + 2} - ${word(n)}\n# connecting to ${word(n)}`
  const output = `not ok 1 - rates\n${times(9, pass)}${account}${times(200, pass)}`
  expect(condensed(output, 'prove -v', 1)).toContain(account)
})

describe('a CI job', () => {
  const setUp = times(300, (n) => `fetched ${prose(n)}`)
  const cause = times(40, (n) => `src/${word(n)}.go differs from its formatted form`)
  const work = `${passes}${cause}`
  const github = (label, esc) =>
    `##[group]Run ./setup\nshell: bash\n##[endgroup]\n${setUp}##[group]Run ./check\nshell: bash\nenv:\n  CI: true\n${times(9, (n) => `  ${word(n)}: on`)}##[endgroup]\n${esc}[31mchecking${esc}[0m\n${work}##[error]Process completed with exit code 1.\nPost job cleanup.\n${setUp}`.replace(
      /^(?=.)/gm,
      `${label}2026-03-02T09:14:00.1234567Z `,
    )
  const travis = (command, output, code) =>
    `travis_time:start:0a\r\x1b[0K$ ${command}\n${output}travis_time:end:0a:start=1,finish=2\r\x1b[0K\nThe command "${command}" exited with ${code}.\n`
  const JOBS = {
    'GitHub Actions': github('', '\x1b'),
    'gh run view': github('test\tUNKNOWN STEP\t', '^['),
    Travis:
      `${travis('./setup', setUp, 0)}${travis('./check', work, 1)}${travis('./docs', setUp, 0)}Done. Your build exited with 1.\n`.replaceAll(
        '\n',
        '\r\n',
      ),
    GitLab: `section_start:1:step_script\r\x1b[0K\n$ ./setup\n${setUp}$ ./check\n${work}section_end:2:step_script\r\x1b[0K\nCleaning up project directory\nERROR: Job failed: exit code 1\n`,
  }

  it.each(Object.entries(JOBS))(
    'of %s shows the end of the failed step unbroken, and nothing of the service',
    (_name, output) => {
      for (const command of ['', 'cat job.txt', 'gh run view 7 --log', 'curl -s localhost/jobs/7/log']) {
        const text = condensed(output, command, 0, { answerTokens: 3000 })
        expect(text).toContain(cause)
        expect(text).toContain('./check')
        expect(text).not.toMatch(/fetched|09:14|travis_|section_|##\[(?:end)?group|\^\[|\x1b|CI: true|lomimi works/)
      }
    },
  )

  it('shows a report unbroken, past the usual budget if that is all it takes', () => {
    const failure = (n) => `  ${n + 1}) ${word(n)}\n${times(9, (k) => `     ${prose(k)}`)}     Error: ${n} is odd\n`
    const report = `  24 failing\n${times(24, failure)}`
    const logged = times(200, (n) => `ERROR ${prose(n)}\n  ✓ ${word(n)} works`)
    const text = condensed(travis('npm test', logged + report + setUp, 1), '')
    expect(text).toContain(report.trimEnd())
    expect([estimateTokens(text) > 4000, estimateTokens(text) <= 8000]).toEqual([true, true])
  })

  it('shows the report of each step that failed', () => {
    const findings = (from) => times(30, (n) => `src/${word(from + n)}.go:3:9: undefined: total\n\treturn total`)
    const steps = [0, 50].map((from) => travis('./vet', alarming(from) + passes + findings(from) + setUp, 1))
    for (const from of [0, 50]) expect(condensed(steps.join(''), '')).toContain(findings(from))
  })

  it('looks at the step before one that only passes on a verdict', () => {
    const output = JOBS['GitHub Actions'].replace(/.*##\[error\]/, '##[group]Run exit 1\n##[endgroup]\n$&')
    expect(condensed(output, '')).toContain(cause)
  })
})

describe('the budget', () => {
  const errors = (count) => times(count, (n) => `error: ${prose(n)}\n  ${prose(n + 5000)}`)
  const tokensOf = (output, limits?) => estimateTokens(condense({ command: 'make', exitCode: 2, output }, limits).text)

  it('holds, markers and footer included, and follows the setting', () => {
    for (const noiseTokens of [500, 1500, 4000])
      expect(tokensOf(errors(600), { noiseTokens })).toBeLessThanOrEqual(noiseTokens)
  })

  it('grows for many distinct failures, but not past twice its size', () => {
    const tokens = tokensOf(times(900, (n) => `--- FAIL: Test${word(n)} (0.00s)\n    got ${prose(n)}`))
    expect([tokens > 6000, tokens <= 8000]).toEqual([true, true])
  })

  it('goes to errors before warnings, and to a rare warning before a common one', () => {
    const line = (n) =>
      n === 300 ? 'error: no licence' : n === 200 ? 'warning: clock skew' : `warning: ${word(n)} is old`
    const { text } = condense({ command: 'make', output: times(900, line) + times(300, prose) }, { noiseTokens: 1500 })
    expect(text).toContain('error: no licence')
    expect(text).toContain('warning: clock skew')
  })

  it('never puts a marker for a gap that is shorter than the marker', () => {
    const output = errors(600).replaceAll('\n  ', '\nx\n\n  ')
    const original = output.split('\n')
    for (const [marker, first, last] of condensed(output).matchAll(/.* cut lines (\d+)-(\d+).*/g)) {
      expect(original.slice(first - 1, last).join('\n').length).toBeGreaterThan(marker.length)
    }
  })
})
