// `dedupe` in real hosts: read, edit, read again, edit a line that only the pointer covers,
// compact, and read again.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { lastResult, promptText } from '../harness/model.js'
import { joined, sourceLines } from '../support/conversation.js'
import { lacksWheel, play, testDsh } from '../support/dsh.js'
import { tempDir } from '../support/files.js'
import { isSummary, piHome, unpackWinnow } from '../support/pi.js'

const LINES = sourceLines(150)
const EDITS = [
  [LINES[39], '  audit(order)'],
  [LINES[119], '  close(order)'],
]
const EDITED = LINES.with(39, EDITS[0][1]).with(119, EDITS[1][1])

const FILES = { 'ledger.ts': joined(LINES) }

/** The steps up to the compaction. `read` is a step, and `edit(old, new)` makes one. */
const stepsBeforeCompaction = (read, edit) => [read, edit(...EDITS[0]), read, edit(...EDITS[1]), { text: 'ok' }]

/** `before` and `after` are the agent's requests on either side of the compaction. */
function expectSaidOnce(cwd, before, after) {
  const again = lastResult(before[3])
  expect(again).toContain('[winnow] lines 1-38: same as in the last read of ledger.ts')
  expect(again).toContain('audit(order)')
  expect(again).not.toContain(LINES[119])
  expect(readFileSync(join(cwd, 'ledger.ts'), 'utf8')).toBe(joined(EDITED))
  const last = lastResult(after.at(-1))
  expect(last.replace(/^\d+→/gm, '')).toContain(EDITED.join('\n'))
  expect(last).not.toContain('[winnow]')
  for (const requests of [before, after]) {
    const prompts = requests.map(({ body }) => promptText(body))
    for (const [at, prompt] of prompts.slice(1).entries()) expect(prompt.startsWith(prompts[at])).toBe(true)
  }
}

it.for(['0.1', '0.2'])('says a file once in DSH %s', async (release, { skip }) => {
  if (release === '0.2' && lacksWheel()) skip()
  const cwd = tempDir(FILES)
  const read = { tool: 'read', args: { file_path: 'ledger.ts' } }
  const edit = (old_string, new_string) => ({ tool: 'edit', args: { ...read.args, old_string, new_string } })
  const { agentRequests, commands } = await play(await testDsh({ cwd, release }), {
    turns: ['Go.', '/compact', 'Go on.'],
    steps: [...stepsBeforeCompaction(read, edit), read],
  })
  expect(commands[0].kind).toBe('success')
  expectSaidOnce(cwd, agentRequests.slice(0, 5), agentRequests.slice(5))
})

it('says a file once in Pi', async () => {
  const pi = await piHome(FILES, { compaction: { keepRecentTokens: 20, reserveTokens: 56_000 } })
  await pi.command(['install', await unpackWinnow()])
  const read = { tool: 'read', args: { path: 'ledger.ts' } }
  const edit = (oldText, newText) => ({ tool: 'edit', args: { ...read.args, edits: [{ oldText, newText }] } })
  // The long second prompt fills the window.
  const { all, requests } = await pi.play(
    ['Go.', 'Think of this. '.repeat(2000), 'Go on.'],
    [...stepsBeforeCompaction(read, edit), { text: 'I have thought about it at length. '.repeat(5) }, read],
  )
  expect(all.findIndex(isSummary)).toBeGreaterThan(4)
  expectSaidOnce(pi.cwd, requests.slice(0, 5), requests.slice(-2))
})
