import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { contextOf } from '../../../src/hosts/hooks/claude/context.js'
import { transcript } from '../../support/hooks.js'

const at = (minutesAgo) => new Date(Date.now() - minutesAgo * 60_000).toISOString()
const row = (uuid, parentUuid, more = {}) => ({ parentUuid, uuid, timestamp: at(0), ...more })
const call = (id, parent, more = {}, message = id) =>
  row(`${id}?`, parent, {
    message: { id: message, content: [{ type: 'tool_use', id, name: 'Read', input: {} }] },
    ...more,
  })
const result = (id, more = {}) =>
  row(id, `${id}?`, { message: { content: [{ type: 'tool_result', tool_use_id: id, content: id }] }, ...more })
const ran = (id, parent, more = {}) => [call(id, parent, more), result(id, more)]
/** The rows, and after them the call that the hook is about. */
const upToNow = (rows) => [...rows, call('now', rows.at(-1).uuid)]
const asLines = (rows) => rows.map((line) => `${JSON.stringify(line)}\n`).join('')

const eventOn = (transcript_path, more = {}) => ({ transcript_path, tool_use_id: 'now', tool_name: 'Read', ...more })
const seen = (event) => (contextOf(event).history?.() ?? []).flatMap((item) => ('text' in item ? [item.text] : []))

test.each([
  ['a plain conversation', [...ran('a', null), ...ran('b', 'a')], ['a', 'b']],
  ['calls made together', [call('a', null, {}, 'm'), call('b', 'a?', {}, 'm'), result('b'), result('a')], ['b', 'a']],
  ['a rewind', [...ran('a', null), ...ran('b', 'a'), row('prompt', 'a')], ['a']],
  ['a compaction', [...ran('a', null), row('x', null, { subtype: 'compact_boundary' }), ...ran('b', 'x')], ['b']],
  ['a long pause earlier on', [...ran('a', null, { timestamp: at(70) }), ...ran('b', 'a')], ['b']],
  ['a long pause just now', ran('a', null, { timestamp: at(55) }), []],
  [
    'steady work for hours',
    [...ran('a', null, { timestamp: at(80) }), ...ran('b', 'a', { timestamp: at(40) })],
    ['a', 'b'],
  ],
  [
    'results that the API was asked to clear',
    [...ran('a', null), { type: 'api-request', params: { edit: 'clear_tool_uses_20250919' } }, ...ran('b', 'a')],
    ['b'],
  ],
  ['results that were replaced', [...ran('a', null), { type: 'content-replacement' }, ...ran('b', 'a')], ['b']],
  ['a row without a time', ran('a', null, { timestamp: undefined }), []],
  ['a transcript longer than is read', [...ran('a', null), { padding: 'x'.repeat(5 << 20) }, ...ran('b', 'a')], ['b']],
])('what is seen after %s', (_, lines, expected) => {
  expect(seen(eventOn(transcript(upToNow(lines))))).toEqual(expected)
})

test('nothing is seen in a transcript that never reaches the call, since a compaction may be missing too', () => {
  expect(seen(eventOn(transcript(ran('a', null))))).toEqual([])
})

/** Has `rows` written to `file` while the hook waits. */
function writeLate(file, rows) {
  const wait = vi.spyOn(Atomics, 'wait').mockImplementation(() => {
    mkdirSync(dirname(file), { recursive: true })
    appendFileSync(file, asLines(rows))
    return 'timed-out'
  })
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => wait.mock.calls.length * 100)
  onTestFinished(() => {
    for (const spy of [wait, clock]) spy.mockRestore()
  })
}

test.each([
  ['a result', ran('b', 'a'), ['a', 'b']],
  ['a compaction', [row('x', null, { subtype: 'compact_boundary' }), ...ran('b', 'x')], ['b']],
  ['a rewind', ran('b', null), ['b']],
])('%s that is written late is waited for', (_, rows, expected) => {
  const file = transcript(ran('a', null))
  writeLate(file, upToNow(rows))
  expect(seen(eventOn(file))).toEqual(expected)
})

test('a subagent has seen only its own transcript', () => {
  const own = transcript(upToNow(ran('a', null)), 'session/subagents/agent-1.jsonl')
  const parent = own.replace(/[\\/]subagents.*/, '.jsonl')
  writeFileSync(parent, asLines(upToNow(ran('b', null))))
  expect([undefined, '1', '2'].map((agent_id) => seen(eventOn(parent, { agent_id })))).toEqual([['b'], ['a'], []])
})

test('a line that is being written is passed over, and a damaged one makes nothing count', () => {
  const file = transcript(upToNow(ran('a', null)))
  writeFileSync(file, '{"parentUuid":"a","uu', { flag: 'a' })
  expect(seen(eventOn(file))).toEqual(['a'])
  writeFileSync(file, '\n', { flag: 'a' })
  expect(seen(eventOn(file))).toEqual([])
})

const offering = (...names) =>
  upToNow([{ type: 'api-request-shape', shape: { tools: names.map((name) => ({ name })) } }])

test('an agent that has no shell cannot recall', () => {
  expect(contextOf(eventOn(transcript(offering('Read', 'Grep')))).canRecall).toBe(false)
  expect(contextOf(eventOn(transcript(offering('Read', 'Bash')))).canRecall).toBe(true)
})

test('nor can such a subagent at its first call, before its transcript exists', () => {
  const parent = transcript([])
  writeLate(parent.replace('.jsonl', '/subagents/agent-1.jsonl'), offering('Read'))
  expect(contextOf(eventOn(parent, { agent_id: '1' })).canRecall).toBe(false)
})
