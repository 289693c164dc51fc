import { describe, expect, it } from 'vitest'
import { severityOf } from '../../src/condense/alarm.js'
import { condensed, times, word } from '../support/condense.js'

/** `count` usual lines with `odd` a third of the way in. Checks that it is kept and that most else is not. */
function expectFound(count, usual, odd, command?) {
  const output = times(count, (n) => (n === Math.floor(count / 3) ? odd : usual(n)))
  const text = condensed(output, command)
  expect(text).toContain(odd)
  expect(text.length).toBeLessThan(output.length / 4)
  return text
}

describe('the general path finds', () => {
  const pick = (n, ...choices) => choices[(n * 7 + (n >> 2)) % choices.length]

  it.each([
    ['a rare word', (n) => `node-${n} zone=${pick(n, 'a', 'b')} state=ready`, 'node-7 zone=a state=draining'],
    ['a rare status', (n) => `GET /${word(n)} ${pick(n, 200, 200, 304)} ${n % 50}ms`, 'GET /cart 418 3ms'],
    ['a large number', (n) => `job ${n} took ${20 + (n % 30)} ms`, 'job 9 took 4100 ms'],
    ['a small number', (n) => `shard ${n} hit rate ${90 + (n % 9)}%`, 'shard 9 hit rate 12%'],
    ['a negative number', (n) => `account ${n} balance ${n * 3}`, 'account 9 balance -4'],
    ['one among ids in base 36', (n) => `req-${n.toString(36)} accepted`, 'req-7 shed'],
    ['a NaN', (n) => `epoch ${n} loss ${(1 / (n + 1)).toFixed(4)}`, 'epoch 133 loss nan'],
    ['another unit', (n) => `sent part ${n} in ${100 + n}ms`, 'sent part 9 in 12s'],
    ['a rare file type', (n) => `copied assets/${word(n)}.png`, 'copied assets/backup.sql'],
    ['a short CSV row', (n) => `${n},${word(n)},EUR,${n % 90}.50,paid`, '133,kalo,EUR,paid'],
    ['a rare JSON field', (n) => `{"n":${n},"user":"${word(n)}","ok":true}`, '{"n":1,"user":"x","ok":true,"sudo":1}'],
    ['a line in Russian', (n) => `строка ${n} записана в ${pick(n, 'Омск', 'Тверь')}`, 'строка 9 пропущена'],
    ['a line in Japanese', (n) => `${n}件目を処理しました`, '133件目は重複のため保留しました'],
    [
      'one among UUIDs',
      (n) => `saved ${word(n)} as ${n + 1000}abcd-dead-beef-${n + 1000}-abcdefabcdef`,
      'saved nothing',
    ],
  ])('%s', (_name, usual, odd) => {
    expectFound(400, usual, odd)
  })

  it('the one route of many that is always slow, or always says something else', () => {
    const outcome = (route) => (route === 7 ? 'served in 2400ms' : route === 11 ? 'queued in 9ms' : 'served in 12ms')
    const text = condensed(times(2000, (n) => `${n} GET /${word(n % 20)} ${outcome(n % 20)}`))
    expect(text).toContain(`/${word(7)} served in 2400ms`)
    expect(text).toContain(`/${word(11)} queued`)
    expect(text.length).toBeLessThan(800)
  })

  it('every line of an event that happens a few times', () => {
    const text = condensed(times(3000, (n) => (n % 400 === 9 ? `evicted pod ${n}` : `tick ${n}`)))
    expect(text.match(/evicted pod/g)).toHaveLength(8)
  })

  it('a new word and a large number after free text', () => {
    const text = (n) => Array.from({ length: 2 + (n % 4) }, (_, k) => word(((n * n) % (17 + k)) + 20 * k)).join(' ')
    const usual = (n) => `${n}|${word(n % 23)}|${text(n)}|${n % 90}|${['paid', 'open', 'sent'][n % 3]}`
    expectFound(900, usual, `7|${word(3)}|${text(5)}|40|chargeback`)
    expectFound(900, usual, `7|${word(3)}|${text(5)}|91000|paid`)
  })

  it("each of a logger's one-off messages", () => {
    const messages = times(12, (n) => `2026-01-01 10:00:00 INFO main ${word(n)} ${word(n + 50)}`)
    expect(condensed(messages + times(70, (n) => `2026-01-01 10:00:01 INFO main polled ${n} queues`))).toContain(
      messages,
    )
  })

  it('the record around an odd value', () => {
    const record = (name, state) => `- name: ${name}\n  kind: disk\n  size: 10\n  state: ${state}`
    expectFound(300, (n) => record(word(n), 'attached'), record('scratch', 'lost'))
  })

  it('each failure of a runner that it has never seen, with its values', () => {
    const failure = (n) => `[bad] ${word(n)} failed\n  wanted: ${n}01\n  found: ${n}02\n  in spec/a.zig:${n}`
    const text = condensed(times(600, (n) => (n % 50 === 7 ? failure(n) : `[good] ${word(n)} took ${n % 9}ms`)))
    for (let n = 7; n < 600; n += 50) expect(text).toContain(failure(n))
    expect(text.length).toBeLessThan(3000)
  })

  it('the files behind one traceback that repeats', () => {
    const block = (n) => `-- t/${word(n)}.lua --\nloading\nmodule 'db' not found\nno field db\nno file db.lua\nstopped`
    const text = condensed(times(60, block), 'busted', 1)
    for (let n = 0; n < 60; n++) expect(text).toContain(`t/${word(n)}.lua`)
    expect(text.match(/no field db/g)).toHaveLength(1)
  })

  it('the names in a list of results, but not in a list of steps', () => {
    const [results, steps] = ['would reformat', 'Rendering page'].map((verb) => times(120, (n) => `${verb} ${word(n)}`))
    expect(condensed(results, 'fmt --check', 1)).toContain(word(60))
    expect(condensed(steps, 'make docs', 0)).not.toContain(word(60))
  })

  it('the line about what the command names', () => {
    expectFound(300, (n) => `Fetching ${word(n)} 1.${n}`, 'Fetching left-pad 1.3', 'gem install left-pad')
  })

  it('where a count stopped', () => {
    expect(condensed(`${times(300, (n) => `row ${n} merged`)}a\nb\nKilled\n`)).toContain('row 299 merged')
  })

  it('nothing to cut in prose', () => {
    const prose = times(150, (n) => `The ${word(n)} ${word(n * 3)} of ${word(n * 7)} ${word(n * 11)} ${word(n * 13)}.`)
    expect(condensed(prose)).toBe(prose)
  })
})

describe('severityOf', () => {
  it.each([
    ['3 failed, 0 errors', 'error'],
    ['TypeError: x', 'error'],
    ['"GET /a HTTP/1.1" 502 17', 'error'],
    ['订单无法解析', 'error'],
    ['DeprecationWarning: old', 'warning'],
    ['0 failed, errors: 0', 'none'],
    ['{"error":null}', 'none'],
    ['cc -Wno-error src/error.c on_fail', 'none'],
  ])('%s is %s', (text, severity) => {
    expect(severityOf(text)).toBe(severity)
  })
})
