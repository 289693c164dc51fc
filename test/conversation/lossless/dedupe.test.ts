import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { createRuntime } from '../../../src/conversation/runtime.js'
import { estimateTokens } from '../../../src/tokens/estimate.js'
import { winnow as cli } from '../../support/cli.js'
import { joined, numberedRead, openConversation, shell, sourceLines } from '../../support/conversation.js'
import { tempDir } from '../../support/files.js'
import { recallId } from '../../support/logs.js'

const LINES = sourceLines(100)
const READ = numberedRead('src/a.ts', LINES)
const pointersIn = (text) => text.split('\n').filter((line) => line.includes(': same as '))

it('shows a changed line with its neighbours and true numbers, and recalls the rest', async () => {
  const { present, conversation } = await openConversation()
  await present(READ)
  const changed = numberedRead('src/a.ts', LINES.toSpliced(43, 0, '  audit(order)'))
  const shown = await present(changed)
  expect(shown.split('\n')).toEqual([
    '[winnow] lines 1-42: same as in the last read of src/a.ts',
    `43→${LINES[42]}`,
    '  audit(order)',
    `45→${LINES[43]}`,
    '[winnow] lines 46-101: same as lines 45-100 in the last read of src/a.ts',
    `[winnow] full output: recall ${recallId(shown)}`,
    '',
  ])
  expect(await conversation.call('recall', { id: recallId(shown) })).toContain(changed.output.trimEnd())
})

it.each([
  ['an overlapping range', numberedRead('src/a.ts', sourceLines(60, 71), 71), 'lines 71-99: same as in the last read'],
  ['sed', shell("sed -n '21,60p' src/a.ts", joined(LINES.slice(20, 60))), 'lines 21-60: same as in the last read'],
  ['cat', shell('cd /app && cat src/a.ts', joined(LINES)), 'lines 1-100: same as in the last read of src/a.ts'],
])('points from %s to a read', async (_name, result, pointer) => {
  const { present } = await openConversation()
  await present(READ)
  expect(pointersIn(await present(result))).toEqual([expect.stringContaining(pointer)])
})

it("points to the agent's own write, and to a repeated result of any tool", async () => {
  const { present } = await openConversation()
  await present({ kind: 'edit', tool: 'Write', args: { file_path: 'src/a.ts', content: joined(LINES) }, output: 'ok' })
  expect(await present(READ)).toContain('[winnow] lines 1-100: same as in the last Write call for src/a.ts')
  const issue = { kind: 'other', tool: 'get_issue', output: joined(sourceLines(20, 500)) }
  expect(await present(issue)).toBe(issue.output)
  expect(await present(issue)).toContain('[winnow] output lines 1-20: same as in the last get_issue result')
})

it("points from a diff's lines to the file's, but not from those of a file that holds a patch", async () => {
  const { present } = await openConversation()
  await present(READ)
  const patch = joined(['@@ -1,100 +0,0 @@', ...LINES.map((line) => `-${line}`)])
  expect(await present(shell('git diff', patch))).toContain('last read of src/a.ts, but each with the sign "-"')
  expect(await present(shell('cat fix.patch', patch))).toContain(`-${LINES[50]}`)
})

it('gives the text whole when it is asked for again at once, and never points at a pointer', async () => {
  const { present } = await openConversation()
  const whole = await present(READ)
  expect(pointersIn(await present(READ))).toHaveLength(1)
  expect(await present(READ)).toBe(whole)
  await present(READ)
  await present(shell('true', ''))
  expect(pointersIn(await present(READ))).toEqual(['[winnow] lines 1-100: same as in the 2nd last read of src/a.ts'])
})

it('sends a result whole that would be mostly fragments', async () => {
  const { present } = await openConversation()
  await present(READ)
  const patchy = LINES.map((line, n) => (n % 9 === 0 ? `  changed(${n})` : line))
  expect(pointersIn(await present(numberedRead('src/a.ts', patchy)))).toEqual([])
})

it('knows nothing of another conversation, or of what came before a compaction', async () => {
  const { present, conversation, winnow } = await openConversation()
  const whole = await present(READ)
  expect(await winnow.conversation('subagent').present(READ)).toBe(whole)
  await conversation.compacted()
  expect(await present(READ)).toBe(whole)
})

it('keeps results in the order of the calls, when they are presented side by side', async () => {
  const { present } = await openConversation()
  const [first, second] = await Promise.all([present(READ), present(READ)])
  expect([pointersIn(first).length, pointersIn(second).length]).toEqual([0, 1])
})

it('forgets the start of a very long conversation', async () => {
  const { present } = await openConversation()
  const whole = await present(READ)
  for (let n = 0; n < 5; n++) await present({ kind: 'read', output: String(n).repeat(2 ** 20) })
  expect(await present(READ)).toBe(whole)
})

it('leaves nothing out if the original cannot be stored', async () => {
  const warnings = []
  const onWarning = (line) => {
    warnings.push(line)
    throw new Error('The listener is broken too.')
  }
  const { present, home } = await openConversation({ onWarning })
  await present(READ)
  rmSync(join(home, 'recall'), { recursive: true, force: true })
  writeFileSync(join(home, 'recall'), '')
  expect(await present(READ)).toBe(READ.output)
  expect(warnings).toEqual([expect.stringContaining('output was left whole')])
  rmSync(join(home, 'recall'))
  const part = numberedRead('src/a.ts', LINES.slice(0, 50))
  expect(await present(part)).toContain('same as in the last read')
  expect(await present(numberedRead('src/a.ts', LINES.slice(50), 51))).toContain('same as in the 2nd last read')
})

it('has its own switch and its own row, and the rows add up', async () => {
  const { present, home } = await openConversation()
  const shown = [await present(READ), await present(READ)]
  const { features } = JSON.parse((await cli(['stats', '--json'], { env: { WINNOW_HOME: home } })).stdout)
  expect(features.dedupe.savedTokens).toBe(estimateTokens(shown[0]) - estimateTokens(shown[1]))
  expect(features.tidy.savedTokens).toBe(2 * (estimateTokens(READ.output) - estimateTokens(shown[0])))

  const off = await openConversation({ settings: { features: { dedupe: false } } })
  expect([await off.present(READ), await off.present(READ)]).toEqual([shown[0], shown[0]])
})

it('leaves out only the ends of a read that the host numbers afterwards', async () => {
  const conversation = createRuntime({ host: 'test', home: tempDir() }).conversation('c', { remember: true })
  const read = (lines) => conversation.revise({ ...READ, firstLine: 1, output: joined(lines) })
  await read(LINES)
  const changed = LINES.with(19, 'one').with(79, 'two')
  expect(await read(changed)).toMatchObject({
    text: changed.slice(18, 81).join('\n'),
    firstLine: 19,
    note: expect.stringMatching(/^\[winnow\] lines 1-18: .*\n\[winnow\] lines 82-100: .*\n.*recall/),
  })
})

describe("with the host's history", () => {
  const exchange = (callId, text, cutByHost) => [
    { callId, tool: 'read', args: () => READ.args },
    { callId, text, cutByHost },
  ]
  const runtime = createRuntime({ host: 'test', home: tempDir() })
  const pointers = async (history) =>
    pointersIn((await runtime.conversation('c', { history: () => history }).revise(READ)).text)

  it('counts back past a read of the same file that runs beside this one', async () => {
    const call = (callId, offset) => ({ callId, tool: 'Read', args: () => ({ ...READ.args, offset }) })
    const batch = [call('before', 200), call('own', 1), call('after', 300)]
    expect(await pointers([...exchange('a', READ.output), ...batch])).toEqual([expect.stringContaining('2nd last')])
  })

  it('points only while the text is there: not after pruning, a rewind or a cut', async () => {
    expect(await pointers(exchange('a', READ.output))).toHaveLength(1)
    expect(await pointers(exchange('a', '[pruned]'))).toEqual([])
    expect(await pointers(exchange('a', READ.output))).toHaveLength(1)
    expect(await pointers([])).toEqual([])
    expect(await pointers(exchange('b', READ.output, () => true))).toEqual([])
  })
})
