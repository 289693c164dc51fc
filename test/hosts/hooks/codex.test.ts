import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { codex } from '../../../src/hosts/hooks/codex.js'
import { ledgerFile } from '../../../src/store/ledger/record.js'
import { tempDir } from '../../support/files.js'
import { commandIn, hook, inBareShell, LOG, newHome, shellEvent, statsOf, transcript } from '../../support/hooks.js'
import { LOG_ERROR } from '../../support/logs.js'

describe('winnow hook codex', () => {
  const cut = `Warning: truncated output\n${LOG.slice(0, 4000)}…12000 chars truncated…${LOG.slice(-4000)}`

  test('takes the exit code and the uncut output from the transcript', async () => {
    const record = (id, exit_code) =>
      JSON.stringify({ payload: { item: { type: 'CommandExecution', id, aggregated_output: LOG, exit_code } } })
    const transcript_path = join(tempDir({ log: `${record('call_1', 3)}\n${record('call_10', 0)}\n` }), 'log')
    const env = newHome()
    const answer = await hook('codex', shellEvent(cut, './serve', { transcript_path }), env)
    expect(answer).toEqual({ continue: false, stopReason: expect.stringMatching(/^Process exited with code 3\n/) })
    expect(answer.stopReason).toContain(LOG_ERROR)
    expect(inBareShell(commandIn(answer.stopReason), env)).toBe(LOG)
  })

  test('without a transcript, says what it does not know', async () => {
    const { stopReason } = await hook('codex', shellEvent(cut, './serve', { transcript_path: null }))
    expect(stopReason).toContain('did not report the exit code')
    expect(stopReason).toContain('had already cut')
  })

  test('a recall is counted once, whether or not a sandbox kept it from the ledger', async () => {
    const env = newHome()
    const saved = async () => (await statsOf(env)).savedTokens
    const command = commandIn((await hook('codex', shellEvent(LOG), env)).stopReason)
    const atFirst = await saved()
    await hook('codex', shellEvent(LOG, command), env)
    const cost = atFirst - (await saved())
    expect(cost).toBeGreaterThan(5000)
    await hook('codex', shellEvent(inBareShell(command, env), command), env)
    expect(await saved()).toBe(atFirst - 2 * cost)
  })

  test('a recall in a sandbox is counted although the user has made the same one earlier', async () => {
    const env = newHome()
    const command = commandIn((await hook('codex', shellEvent(LOG), env)).stopReason)
    inBareShell(command, env)
    const file = ledgerFile(env.WINNOW_HOME, new Date())
    writeFileSync(file, readFileSync(file, 'utf8').replace(/"at":\d+/g, `"at":${Date.now() - 600_000}`))
    await hook('codex', shellEvent(LOG, command), env)
    expect((await statsOf(env)).recalls).toBe(2)
  })
})

test('a call that a script made is neither answered nor counted', async () => {
  const env = newHome()
  expect(await hook('codex', shellEvent(LOG, './serve', { tool_use_id: 'exec-bc4c9571' }), env)).toBeUndefined()
  expect(await statsOf(env)).toMatchObject({ calls: 0, savedTokens: 0 })
})

test('an answer is not cut to fit a hook, even one that Codex has cut', async () => {
  const hits = Array.from(
    { length: 300 },
    (_, n) => `src/f${n}.ts:${n}:  const value${n} = lookUp(${n * 7919}, options)\n`,
  )
  expect(await hook('codex', shellEvent(hits.join(''), 'rg -n lookUp'))).toBeUndefined()
  const cut = `${hits.join('')}…9000 tokens truncated…${hits.join('')}`
  expect(await hook('codex', shellEvent(cut, 'rg -n lookUp'))).toBeUndefined()
})

describe('what counts as seen', () => {
  const item = (payload) => ({ timestamp: '2026-12-26T09:39:21.880Z', type: 'response_item', payload })
  const call = (call_id) => item({ type: 'function_call', name: 'exec_command', arguments: '{"cmd":"ls"}', call_id })
  const ran = (call_id) => [
    call(call_id),
    item({ type: 'function_call_output', call_id, output: `Chunk ID: 1\nWall time: 0 seconds\nOutput:\n${call_id}` }),
  ]

  test.each([
    ['earlier results, without their heading', [...ran('a'), ...ran('b'), call('call_1')], ['a', 'b']],
    ['nothing from before a compaction', [...ran('a'), { type: 'compacted' }, ...ran('b'), call('call_1')], ['b']],
    ['nothing from before a rollback', [...ran('a'), { payload: { type: 'thread_rolled_back' } }, call('call_1')], []],
    ["nothing from another agent's transcript", ran('a'), []],
  ])('%s', (_, lines, seen) => {
    const step = codex(shellEvent(LOG, 'ls', { transcript_path: transcript(lines) }))
    expect(
      step
        .seam()
        .history()
        .flatMap((entry) => ('text' in entry ? [entry.text] : [])),
    ).toEqual(seen)
  })
})
