import { join } from 'node:path'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { describe, expect, it } from 'vitest'
import { lostFacts, readCorpus, withoutMarkers } from '../../bench/condense/corpus.js'
import { ROOT } from '../../scripts/paths.js'
import { condense } from '../../src/condense/index.js'
import { purposeOf } from '../../src/condense/purpose/index.js'
import { condenseFor } from '../../src/condense/tailor.js'
import { condensed, times, word } from '../support/condense.js'

const spaced = (text) => text.replace(/\s+/g, ' ')

it.each(readCorpus(join(ROOT, 'test/data/answers')))('$name gives what it was run for', (wanted) => {
  const { output, command = '', exitCode, mustKeep, whole, maxTokens = Infinity, pairs = [] } = wanted
  const result = condensed(output, command, exitCode)
  const text = spaced(withoutMarkers(result))
  if (whole) expect(result).toBe(output)
  expect(lostFacts(text, mustKeep.map(spaced))).toEqual([])
  expect(countTokens(result)).toBeLessThanOrEqual(maxTokens)
  for (const [header, detail] of pairs) {
    const others = pairs.map(([other]) => other).filter((other) => other !== header)
    const own = (rest) => others.reduce((part, other) => part.split(other)[0], rest)
    expect(text.split(header).slice(1).map(own).join('\n')).toContain(spaced(detail))
  }
})

describe('the purpose of a command', () => {
  const COMMANDS = {
    exact: [
      'timeout -s KILL 5 cat a.yaml',
      'sudo -u app cat /etc/app.conf',
      'bash -lc "sed -n 1,90p a.py"',
      'ssh -p 22 box "cd /srv && head -n 90 a.py"',
      'docker exec -u app web cat a.conf',
      'kubectl exec -n shop web -- cat a.conf',
      'find . -name "*.md" -exec cat {} +',
      'git ls-files | xargs cat',
      'git status --porcelain',
      'git diff --numstat | sort -n',
      'git log --format="%h %s"',
      'docker ps --format "{{.ID}}"',
      'eslint --format json src',
      'for f in a.c b.c; do echo "== $f"; cat "$f"; done',
      'cat <<END > a.py\nmake\nEND\ncat < a.py',
      'Get-Content a.cs | Select-Object -First 90',
    ],
    answer: [
      'grep -C3 timeout app.log',
      'git log -9 --stat',
      'npm test 2>&1 | grep -E "FAIL|Error"',
      'make -n install',
      'npm publish --dry-run',
      'pytest --collect-only -q',
      'mvn dependency:tree',
      'terraform plan',
      'curl -s localhost/items | jq .',
      'cat rows.csv',
      'gh pr diff 39',
      'gcc -dM -E a.c',
      'black --diff .',
      'prettier a.js',
      'go test -list . ./...',
    ],
    log: ['tail -n 60 app.log', 'npm test | tail -80', 'docker compose logs web', 'git status && cargo test'],
    unknown: ['', 'python report.py', 'cargo run', 'make && ./demo', '"unclosed | ) ('],
    tailored: ['python -c "import sim; sim.run()"', 'npm run check:rows -- --limit 150'],
    task: ['npm run report', 'npm run list-tests', 'make print-vars', './gradlew -q run', 'mvn -q exec:java'],
    noise: [
      'make -j8 CC=clang',
      'mvn -B clean verify',
      'prettier --check .',
      'cd app && npm ci && npm run test:unit 2>&1 | tee out.log',
      'npx eslint --format stylish src',
      'ruff check --output-format full',
      'env -u NO_COLOR pnpm --filter web build',
      'uv run python -m pytest -x',
      'docker compose run --rm web bundle exec rspec',
      './gradlew test',
      'go test $(go list ./... | grep -v e2e)',
      'git diff > a.patch; cargo clippy',
      'gh run view 7 --log-failed',
    ],
  }
  it.each(Object.entries(COMMANDS))('%s', (purpose, commands) => {
    for (const command of commands) expect(purposeOf(command, ''), command).toBe(purpose)
  })
})

describe('an answer within the limit', () => {
  const rows = times(150, (n) => `${word(n)}  ${(n * 37) % 1000}  ready`)

  it.each(['./api.sh items', 'npm run export', ''])('may be one line of JSON, from "%s"', (command) => {
    const reply = JSON.stringify(Array.from({ length: 200 }, (_, id) => ({ id, level: 'info', name: word(id) })))
    expect(condensed(reply, command, 0)).toBe(reply)
  })

  it("may be a task's, unless that failed or built something", () => {
    expect(condensed(rows, 'make weekly', 0)).toBe(rows)
    expect(condensed(rows, 'make weekly', 2)).not.toBe(rows)
    const build = times(150, (n) => `cc -O2 -c ${word(n)}.c`) + rows
    expect(condensed(build, 'make firmware', 0)).not.toBe(build)
  })

  it.each([
    ['go test -v -run Tide', (prints) => `=== RUN   TestTide\n${prints}--- PASS: TestTide (0.00s)\nPASS\n`],
    ['mocha -g tide', (prints) => `${prints}  ✔ tide\n\n  1 passing (9ms)\n`],
    [
      'pytest a.py::tide',
      (prints) => `___ tide ___\nE  assert 0\n--- Captured stdout call ---\n${prints}1 failed in 1s\n`,
    ],
  ])('may be what a single test prints: %s', (command, around) => {
    const prints = times(120, (n) => `DEBUG hour ${n} height ${(n * n) % 97}`)
    expect(condensed(around(prints), command)).toContain(prints)
  })
})

describe('an answer past the limit', () => {
  const row = (n) => `${n} | ${word(n)} | ${n === 2500 ? 'refunded' : 'paid'} | ${(n * 37) % 500}.00`
  const [command, output] = ['psql -c "select * from orders"', `${times(3000, row)}(3000 rows)\n`]

  it('shows its start unbroken, what stands out, its total and the way to go on', () => {
    const text = condensed(output, command)
    expect(text.startsWith(times(300, row))).toBe(true)
    expect(text).toContain(row(2500))
    expect(text).toMatch(/\(3000 rows\)\n.*3001 lines in all; to go on, recall/)
    expect(countTokens(text)).toBeLessThan(8800)
  })

  it('is left whole in a format for programs', () => {
    const status = times(9000, (n) => ` M src/${word(n)}.ts`)
    expect(condensed(status, 'git status --porcelain', 0)).toBe(status)
  })

  it('follows the setting, and refuses one that is no size', () => {
    expect(condense({ command, output }, { answerTokens: 100_000 }).text).toBe(output)
    expect(countTokens(condense({ command, output }, { answerTokens: 1000 }).text)).toBeLessThan(1100)
    expect(() => condense({ command, output }, { answerTokens: Number.NaN })).toThrow(/"answerTokens" as a positive/)
  })

  it('is left whole if it is so little over that a recall would cost more than the cut saves', () => {
    const few = times(750, row)
    expect(countTokens(few)).toBeGreaterThan(8000)
    expect(condensed(few, command)).toBe(few)
  })

  it("starts lower where a host would cut it blindly, and fits that host's cap", () => {
    const { text, isAnswer } = condenseFor({ command, output: times(400, row) }, { filters: [], maxBytes: 5000 })
    expect([text.startsWith(times(60, row)), isAnswer, Buffer.byteLength(text) <= 5000]).toEqual([true, true, true])
  })

  it('of one line of JSON starts with whole items', () => {
    const items = Array.from({ length: 4000 }, (_, id) => ({ id, name: word(id) }))
    expect(condensed(JSON.stringify(items), '')).toContain(JSON.stringify(items.slice(0, 200)).slice(0, -1))
  })

  it('of a search gives the lines of the hits that it leaves out', () => {
    const hit = (n) => `src/${word(Math.floor(n / 20))}.ts:${n}:  const ${word(n * 7)} = total(rows, ${n}) // sums them`
    expect(condensed(times(800, hit), 'rg -n total')).toContain(`src/${word(39)}.ts:780,781,`)
  })

  it('of a diff still names its last file', () => {
    const file = (n) =>
      `diff --git a/${word(n)} b/${word(n)}\n@@ -0,0 +1,90 @@\n${times(90, (k) => `+${word(n * 90 + k)}(1, 2)`)}`
    expect(condensed(times(40, file), 'git diff')).toContain(`b/${word(39)}\n`)
  })
})

describe("a line of the command's own that looks like Winnow's", () => {
  const steps = times(400, (n) => `step ${n} done`)

  it('does not switch condensing off', () => {
    const quoted = condensed(steps)
    for (const ending of [`[winnow] full output: recall ${'a'.repeat(16)}\n`, quoted]) {
      expect(condensed(steps + ending)).toMatch(/\n\\\[winnow\] full output: .*\n\[winnow\] full output: .*\n$/)
    }
  })

  it('is folded like any other', () => {
    expect(condensed(times(400, (n) => `[winnow] note ${n}`)).length).toBeLessThan(400)
  })
})
