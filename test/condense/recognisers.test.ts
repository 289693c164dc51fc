// Layouts and limits that the corpus of real outputs does not reach.
import { describe, expect, it } from 'vitest'
import { condensed, times, word } from '../support/condense.js'

describe('tests', () => {
  it.each([
    (name) => `# Subtest: ${name}\nok 1 - ${name}\n  ---\n  duration_ms: 0.4\n  ...`,
    (name) => `[ RUN      ] Suite.${name}\n[       OK ] Suite.${name} (0 ms)`,
    (name) => `CartTest > ${name}() PASSED`,
    (name) => `[INFO] Running a.${name}\n[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.1 s`,
    (name) => `  Passed Shop.${name} [< 1 ms]`,
  ])('cuts passes of the form %#', (pass) => {
    const output = times(150, (n) => (n === 70 ? 'an unknown remark' : pass(`${word(n)}_${word(n * 3)}`)))
    const text = condensed(output)
    expect(text).toContain('an unknown remark')
    expect(text.length).toBeLessThan(600)
  })

  it('keeps a test that started and never ended, and one that was slow', () => {
    const passes = times(90, (n) => `=== RUN   Test${word(n)}\n--- PASS: Test${word(n)} (${n === 40 ? 31 : 0}.00s)`)
    const text = condensed(`${passes}=== RUN   TestHangs\nsignal: killed\n`)
    expect(text).toContain('=== RUN   TestHangs')
    expect(text).toContain('(31.00s)')
  })

  it("keeps a build's ticks after a test run", () => {
    const build = '✓ 78 modules transformed.\n✓ built in 409ms\n'
    expect(condensed(times(150, (n) => `  ✓ ${word(n)} works`) + build)).toContain(build)
  })

  it('cuts the titles over TAP passes whatever their words, but not a lone remark', () => {
    expect(condensed(times(120, (n) => `# cannot ${word(n)}\nok ${n} throws`))).not.toContain(word(60))
    expect(condensed(times(300, (n) => (n === 99 ? '# cannot reach db' : `ok ${n} works`)))).toContain('reach db')
  })

  it.each(['  ✔ 150 tests passed', 'Result: 2 FAILED, 148 PASSED'])('keeps the summary "%s"', (summary) => {
    const passes = times(150, (n) => `  ✓ ${word(n)} works`)
    expect(condensed(`${passes}${summary}\n${passes}`)).toContain(summary)
  })

  it('does not take the remarks on a TAP failure for the heading of the next pass', () => {
    const passes = times(120, (n) => `ok ${n} ${word(n)} works`)
    expect(condensed(`${passes}not ok 121 sums\n# size is 99\n${passes}`)).toContain('# size is 99')
  })
})

describe('findings', () => {
  it('names each distinct particular of many errors of one kind', () => {
    const text = condensed(times(40, (n) => `src/a.ts(${n + 1},2): error TS2304: Cannot find name '${word(n)}'.`))
    for (let n = 1; n < 40; n++) expect(text).toContain(`src/a.ts:${n + 1} ('${word(n)}')`)
  })

  it('keeps every line of the project that led to an error in a library template', () => {
    const error = (n) =>
      `main.cpp:${n + 10}:3:   required from here\n/usr/include/c++/12/ops.h:45:2: error: no match for ‘operator<’\n` +
      times(20, (k) => `/usr/include/c++/12/pair.h:${k}:1: note: candidate: ‘${word(k)}’`).trimEnd()
    const text = condensed(times(6, error))
    for (let n = 0; n < 6; n++) expect(text).toContain(`main.cpp:${n + 10}:3`)
  })

  it("reads Maven's places", () => {
    const text = condensed(times(60, (n) => `[ERROR] /app/src/A${word(n % 3)}.java:[${n + 1},9] cannot find symbol`))
    expect(text).toContain(`A${word(2)}.java:3,6,9`)
  })

  it('leaves a log that prints its callers to the general path', () => {
    const log = times(300, (n) => `main.go:23: batch took ${n === 100 ? 9000 : n % 20} ms`)
    expect(condensed(log)).toContain('batch took 9000 ms')
  })

  it('names the files when there are too many kinds to show', () => {
    const text = condensed(times(2000, (n) => `src/f${n % 30}.c:${n}:1: error: ${word(n)} is ${word(n * 3)}`))
    expect(text).toMatch(/findings of other kinds: src\/f\d+\.c \(\d+\)/)
    expect(text.length).toBeLessThan(25_000)
  })
})

describe('diffs', () => {
  const file = (name, body) => `diff --git a/${name} b/${name}\n--- a/${name}\n+++ b/${name}\n${body}`

  it('shows a small change whole beside a huge one', () => {
    const huge = file('big.ts', `@@ -0,0 +1,9000 @@\n${times(9000, (n) => `+${word(n)}()`)}`)
    const text = condensed(huge + file('small.ts', '@@ -1 +1 @@\n-a <= b\n+a < b\n'))
    expect(text).toContain('@@ -1 +1 @@\n-a <= b\n+a < b\n')
    expect(text.length).toBeLessThan(34_000)
  })

  it('names every file of a mass edit, and shows the one that differs', () => {
    const edit = (n) =>
      `@@ -1,2 +1,2 @@\n // ${word(n)}\n-import old from 'old'\n+import old from '${n === 50 ? 'nwe' : 'new'}'`
    const text = condensed(times(80, (n) => file(`${word(n)}.ts`, edit(n))))
    for (let n = 0; n < 80; n++) expect(text).toContain(`b/${word(n)}.ts`)
    expect(text).toContain("+import old from 'nwe'")
  })
})

describe('a plain diff', () => {
  it('shows every changed line, however alike', () => {
    const diff = `3,4c3,80\n< a = 1\n< b = 2\n---\n${times(78, (n) => `> ${word(n)} = ${n}`)}`
    expect(condensed(times(300, (n) => `compared ${n} files`) + diff, './compare')).toContain(diff)
  })
})

describe('a plan', () => {
  it('names every resource that is to be destroyed, among many that read alike', () => {
    const resource = (n) =>
      `  # disk.data["${word(n)}"] will be destroyed\n  - resource "disk" "data" {\n${times(6, (k) => `      - ${word(k)} = ${n} -> null`)}    }\n`
    const text = condensed(times(90, resource))
    expect(text.match(/will be destroyed/g)).toHaveLength(90)
    expect(text.match(/-> null/g).length).toBeLessThan(60)
  })
})

describe('JSON', () => {
  const items = Array.from({ length: 300 }, (_, n) => ({ id: n, ms: n === 200 ? 90_000 : n % 30, ok: n !== 100 }))

  it('keeps odd items of one line in their own digits', () => {
    const text = condensed(`{"cursor":12345678901234567890,"items":${JSON.stringify(items)}}`)
    expect(text).toContain('{"cursor":12345678901234567890,')
    expect(text).toContain('…99 more…,{"id":100,"ms":10,"ok":false},…99 more…,{"id":200,"ms":90000,"ok":true}')
  })

  it('reads documents in a row as a list, after other output', () => {
    const text = condensed(`HTTP/1.1 200 OK\n\n${times(300, (n) => JSON.stringify(items[n], null, 2))}`)
    expect(text).toContain(JSON.stringify(items[100], null, 2))
    expect(text.length).toBeLessThan(800)
  })

  it('treats a document with too many values as one long line', () => {
    const text = condensed(`[${'1,'.repeat(700_000)}2]`)
    expect(text).toMatch(/ … [1,]+2\]\n\[winnow\] shortened lines 1-1/)
  })

  it('survives a document that is cut off or nested without end', () => {
    expect(condensed(JSON.stringify(items, null, 1).slice(0, -40))).toContain('"id": 100')
    condensed('[\n'.repeat(20_000))
    condensed('{"a":'.repeat(20_000))
  })
})

describe('listings', () => {
  it('shows every match in one file', () => {
    const matches = times(150, (n) => `${n * 3}:    ${word(n)} = limit(${n})`)
    for (const command of ['grep -n limit app.py', 'cd a && rg -n -A0 limit src/app.py 2>&1 | head -150']) {
      expect(condensed(matches, command)).toBe(matches)
    }
  })

  it('reads matches under a drive letter', () => {
    const matches = times(120, (n) => `C:\\app\\src\\a.py:${n}:    limit(${n})`)
    expect(condensed(matches, 'rg -n limit C:/app')).toBe(matches)
  })

  it('names every file of a long search, and shows the match that is unlike the others', () => {
    const match = (n) => `src/${word(n % 40)}.ts:${n}:${n === 333 ? 'export function total(rows) {' : `  total(${n})`}`
    const text = condensed(times(900, match), 'rg -n total')
    for (let n = 0; n < 40; n++) expect(text).toContain(`src/${word(n)}.ts`)
    expect(text).toContain(match(333))
  })

  it('rolls thousands of folders up to their parents', () => {
    const text = condensed(
      times(20_000, (n) => `./${word(n % 12)}/${word(n % 3000)}/${word(n)}.js`),
      'find .',
    )
    for (let n = 0; n < 12; n++) expect(text).toContain(`./${word(n)}/: `)
  })

  it('keeps the way to a problem deep in a dependency tree', () => {
    const deep = (n) => (n === 33 ? '│   └── zod@3.0.0 invalid: "^4" from app' : `│   └── ${word(n)}@1.0.0`)
    const text = condensed(`├─┬ top@1.0.0\n${times(300, (n) => `│ ├─┬ mid-${word(n)}@2.0.0\n${deep(n)}`)}`)
    expect(text).toContain(`│ ├─┬ mid-${word(33)}@2.0.0\n${deep(33)}`)
  })
})

describe('stacks', () => {
  it("keeps a Go panic's own frames", () => {
    const runtime = times(60, (n) => `runtime.${word(n)}(0x1)\n\t/usr/local/go/src/runtime/proc.go:${n} +0x1d`)
    const own = 'shop.Refund(0x0)\n\t/app/refund.go:42 +0x2f\n'
    const text = condensed(`panic: nil map\n\ngoroutine 1 [running]:\n${runtime}${own}${runtime}`)
    expect(text).toContain(own)
    expect(text.length).toBeLessThan(600)
  })
})
