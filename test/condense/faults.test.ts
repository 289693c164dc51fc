// The faults that users of other condensers report, as far as they concern the text.
import { describe, expect, it } from 'vitest'
import { condense } from '../../src/condense/index.js'
import { condensed, times, word } from '../support/condense.js'

const passes = times(120, (n) => ` ✓ test/${word(n)}.test.ts > ${word(n * 7)} works 2ms`)
const winnowLines = (text) => text.split('\n').filter((line) => line.startsWith('[winnow]'))
const source = times(200, (n) => `\texport const limit${n} = ${n};  \r`)

describe('reported faults', () => {
  it('false pass: keeps a suite that failed to load and an unhandled rejection', () => {
    const failure = " FAIL  test/export.test.ts\nError: Cannot find module './csv'\n\nUnhandled Rejection\nboom\n"
    const text = condensed(`${passes}${failure}${passes}\n Tests  240 passed (240)\n`, 'npm test', 1)
    expect(text).toContain(failure)
    expect(winnowLines(text).join()).not.toMatch(/pass|success|\bok\b/i)
  })

  it('hidden behind exit 0: reads the text', () => {
    const failure = ' × adds VAT 3ms\n   → expected 199 to be 200\n'
    expect(condensed(passes + failure + passes, 'npm test | tail -500', 0)).toContain(failure)
  })

  it('false failure: goes by the mark and not the name', () => {
    const output = `${passes} ✓ shows FAIL badge on error 1ms\n${passes}Tests  241 passed (241)\n`
    const failures = []
    const { text } = condense({ output }, { revise: (lines) => failures.push(...lines.filter((line) => line.failure)) })
    expect(text).not.toContain('FAIL')
    expect(failures).toEqual([])
  })

  it('invented counts: quotes the totals and adds none', () => {
    const totals = 'Test Suites: 4 failed, 10 passed, 14 total\n'
    const text = condensed(passes + times(4, (n) => `FAIL test/${word(n)}.js`) + passes + totals, 'jest', 1)
    expect(text).toContain(totals)
    expect(winnowLines(text).join()).not.toMatch(/fail|suite/i)
  })

  it.each([
    ['git status --porcelain', times(300, (n) => `?? tmp/file-${n}.tmp`)],
    ['git log --format=%H', times(300, (n) => `${n}`.padStart(40, 'a'))],
    ['git log --pretty=format:%h', times(900, (n) => `${n}`.padStart(7, 'a'))],
    ['git ls-files -z', times(300, (n) => `src/file-${n}.ts`).replaceAll('\n', '\0')],
  ])('machine format altered: leaves %s alone', (command, output) => {
    expect(condensed(output, command)).toBe(output)
  })

  it('locale: reads German dates, and keeps a line that it cannot read', () => {
    const rows = (from) => times(150, (n) => `-rw-r--r-- 1 dev dev ${900 + n}  3. Mär 14:05 bild-${from + n}.png`)
    const strange = '-????????? ? ?   ?      ?             ? kaputt.bin\n'
    const large = '-rw-r--r-- 1 dev dev 88123456 12. Okt 2024  archiv.png\n'
    const text = condensed(`insgesamt 1200\n${rows(0)}${strange}${large}${rows(150)}`, 'ls -l', 0, {
      answerTokens: 3000,
    })
    expect(text).toContain(strange + large)
    expect(text).toContain('301 *.png')
  })

  it('compound output: recognises each block by its content', () => {
    const matches = times(20, (n) => `src/${word(n)}.ts:${n + 1}:  const rate = 2`)
    const text = condensed(`${matches}${passes}check: quota is 17, wanted 20\n`, 'grep -rn rate src; npm test', 1, {
      answerTokens: 1000,
    })
    expect(text).toContain(matches)
    expect(text).toContain('check: quota is 17, wanted 20')
    expect(text).not.toContain(word(60))
  })

  it('silent loss: marks the commits that it leaves out', () => {
    const commit = (n) =>
      `commit ${`${n}`.padEnd(40, 'f')}\nAuthor: dev <dev@example.com>\nDate:   today\n\n    ${word(n)}\n`
    const text = condensed(times(600, commit), 'git log')
    expect(text).toMatch(/cut lines \d+-3600 /)
    expect(text).toContain('600 commits in all')
  })

  it('recall loop: leaves its own output alone, also with an exit code after it', () => {
    const failures = times(90, (n) => `not ok ${n} - ${word(n)} ${word(n * 3)} ${word(n * 5)}`)
    const once = `${condensed(failures + passes)}[exit code: 1]`
    expect(once.length).toBeGreaterThan(2048)
    expect(condense({ output: once })).toEqual({ text: once })
  })

  it.each([
    'cat src/limits.ts',
    'cd app && sed -n 1,200p "src/my limits.ts"',
    'head -n 200 Makefile 2>&1',
    'cat -n a.py | tail -200',
    'git show HEAD~1:src/limits.ts',
    'cat config.yaml; npm test',
    'curl -s localhost/limits.js',
  ])('edit anchors lost: leaves what %s read alone', (command) => {
    const output = command.startsWith('curl') ? source : times(200, (n) => `limit ${n} is ${n} units \r`)
    expect(condensed(output, command)).toBe(output)
  })

  it.each(['cat logs/app.log', 'tail -n 500 /var/log/syslog', 'cat build-output.txt', 'cat a.ts | node'])(
    'but condenses a flood that %s printed',
    (command) => {
      expect(
        condensed(
          times(3000, (n) => `step ${n} done`),
          command,
        ),
      ).toContain('[winnow]')
    },
  )

  it('edit anchors lost: keeps diff lines with their tabs, spaces and carriage returns', () => {
    const hunk = '@@ -1,2 +1,2 @@\n \tkeep \r\n-\told  \r\n+\tnew \x1b[0m \r\n'
    const lock = `diff --git a/yarn.lock b/yarn.lock\n@@ -0,0 +1,3000 @@\n${times(3000, (n) => `+${word(n)}@1`)}`
    const text = condensed(`${lock}diff --git a/a.c b/a.c\n${hunk}`, 'git diff')
    expect(text).toContain(hunk)
    expect(text).toContain('3000 lines added, 0 removed')
  })

  it('costs more: leaves alone what is small or would barely shrink', () => {
    const small = times(200, () => 'same')
    expect(condense({ output: small })).toEqual({ text: small })
    const varied = times(150, (n) => `${word(n)} ${word(n * 3)} ${word(n * 7)}`) + times(8, (n) => `step ${n}`)
    expect(condense({ output: varied })).toEqual({ text: varied })
  })
})
