import { describe, expect, it } from 'vitest'
import { condenseFor } from '../../src/condense/tailor.js'
import { condensed, times, word } from '../support/condense.js'

const routine = times(200, (n) => JSON.stringify({ level: 'info', n, msg: 'served' }))
const frames = (frame) => times(12, frame).trimEnd()

describe('a stack trace in a string', () => {
  const traces = {
    JavaScript: [
      `TypeError: no rate\n    at convert (/app/src/money.js:6:11)\n${frames((n) => `    at ${word(n)} (/app/node_modules/web/lib/${word(n)}.js:${n}:1)`)}`,
      'at convert (/app/src/money.js:6:11)',
    ],
    'Java on Windows': [
      `java.io.IOException: no rate\r\n\tat shop.Money.convert(Money.java:6)\r\n${frames((n) => `\tat org.springframework.web.${word(n)}.run(Filter.java:${n})\r`)}\nCaused by: java.net.BindException: port taken`,
      'Money.java:6',
      'Caused by: java.net.BindException: port taken',
    ],
    Python: [
      `Traceback (most recent call last):\n${frames((n) => `  File "/venv/site-packages/web/${word(n)}.py", line ${n}, in run\n    return step()`)}\n  File "C:\\new\\money.py", line 6, in convert\n    rates[code]\nKeyError: no rate`,
      String.raw`C:\\new\\money.py\", line 6, in convert\n    rates[code]`,
    ],
    Go: [
      `shop/money.Convert\n\t/app/money/convert.go:6\n${frames((n) => `web.(*Router).${word(n)}\n\t/root/go/pkg/mod/web@v1.2.0/${word(n)}.go:${n}`)}\nno rate`,
      '/app/money/convert.go:6',
    ],
  }

  it.each(Object.entries(traces))('from %s loses its library frames and nothing else', (_name, [stack, ...facts]) => {
    const text = condensed(`${routine}${JSON.stringify({ level: 'error', stack, order: 'A-4411' })}\n`)
    for (const fact of [...facts, 'no rate', '"order":"A-4411"}']) expect(text).toContain(fact)
    expect(text).not.toContain(word(5))
    expect(text).toMatch(/…\d+ more…/)
    expect(text).toContain('shortened lines 201-201')
  })

  it('is the same failure in the next run, if only its library frames differ', () => {
    const [stack] = traces.JavaScript
    const [before, output] = [stack, `${stack}\n    at next (node:events:1:1)`].map(
      (trace) => `${routine}${JSON.stringify({ level: 'error', stack: trace })}\n${routine}`,
    )
    const { text } = condenseFor(
      { command: 'make', output },
      { filters: [], earlier: { output: before, visible: [condensed(before)] } },
    )
    expect(text.match(/(?<=^\[winnow\] )(?:new|fixed|still failing)/gm)).toEqual(['still failing'])
  })

  it('is whole in a diff, where an edit may depend on it', () => {
    const added = `+${JSON.stringify({ stack: traces.JavaScript[0] })}`
    expect(condensed(`${routine}--- a/x.json\n+++ b/x.json\n@@ -0,0 +1 @@\n${added}\n`)).toContain(added)
  })

  it('is not seen in other text with line breaks', () => {
    const record = JSON.stringify({ level: 'error', query: frames((n) => `  JOIN ${word(n)} USING (id)`) })
    expect(condensed(`${routine}${record}\n`)).toContain(record)
  })
})

describe('records that repeat an earlier one', () => {
  const detail = (subject) => `${subject} was refused: ${frames(word).replaceAll('\n', ' and then ')}, and so it ended`
  const json = (n, subject = 'The card', level = 'error') =>
    JSON.stringify({ level, id: `${word(n)}`, route: '/pay', detail: detail(subject), ms: 100 + n })
  const logfmt = (n) => `api-1 | level=error id=${word(n)} route=/pay detail="${detail('The card')}" ms=${100 + n}`
  const shown = (output, tailoring) => condenseFor({ command: 'make', output }, { filters: [], ...tailoring }).text

  it.each([json, logfmt])('keep what is their own (%#)', (record) => {
    const output = times(12, (n) => record(20 + n))
    const text = condensed(output)
    expect(text.split('\n')[0]).toBe(record(20))
    for (let n = 21; n < 32; n++) expect(text).toMatch(RegExp(`${word(n)}"? …as in line 1… +\\W*ms\\W+${100 + n}`))
    expect(text.length).toBeLessThan(output.length / 2)
  })

  it('each name the line of their own kind', () => {
    const text = condensed(times(12, (n) => json(n, n % 2 ? 'The card' : 'The voucher')))
    expect(text.match(/(?<=as in line )\d+/g).join('')).toBe('1212121212')
  })

  it('never name a line that a filter dropped', () => {
    const output = routine + times(3, (n) => json(20 + n, 'A note', 'notice').replace('refused', 'filed'))
    const text = shown(output, { filters: [{ keep: [], drop: [word(20)] }] })
    expect(text).toContain('A note was filed')
    expect(text.match(/as in line \d+/g)).toEqual(['as in line 202'])
  })

  it('are not shown again by a run that repeats them', () => {
    const output = times(12, (n) => json(20 + n)) + routine
    const again = shown(output, { earlier: { output, visible: [shown(output)] } })
    expect(again.split('\n').filter((line) => line.startsWith('{"level":"error"'))).toEqual([])
  })

  it('do not include the two sides of a failed comparison', () => {
    const side = (name, total) => `  ${name}: ${JSON.stringify({ detail: detail('The card'), total })}`
    const sides = `not ok 1 pays\n${side('expected', 5)}\n${side('actual', 6)}\n`
    expect(condensed(routine + sides)).toContain(sides)
  })
})
