import { readdirSync, symlinkSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { recallFolders } from '../../../src/store/recall.js'
import { WINNOW_BIN, winnow } from '../../support/cli.js'
import { tempDir } from '../../support/files.js'
import {
  claudeEvent,
  claudeOutput,
  commandIn,
  hook,
  inBareShell,
  LOG,
  newHome,
  shellEvent,
} from '../../support/hooks.js'
import { LOG_ERROR, serviceLog } from '../../support/logs.js'
import { ON_WINDOWS } from '../../support/platform.js'

describe('winnow hook claude', () => {
  test('condenses a result, and its last line is a command that prints the original', async () => {
    const env = newHome()
    const answer = await hook('claude', claudeEvent({ stdout: LOG, stderr: 'Shell cwd was reset to /a' }), env)
    const { stdout } = answer.hookSpecificOutput.updatedToolOutput
    expect(answer).toEqual({
      hookSpecificOutput: {
        hookEventName: 'PostToolUse',
        updatedToolOutput: { stdout, stderr: 'Shell cwd was reset to /a', interrupted: false },
      },
    })
    expect(stdout).toContain(LOG_ERROR)
    expect(inBareShell(commandIn(stdout), env)).toBe(LOG)
    expect(await hook('claude', claudeEvent({ stdout: LOG }, commandIn(stdout)), env)).toBeUndefined()
  })

  test.skipIf(ON_WINDOWS)('names plain winnow only if the one on PATH is this copy', async () => {
    const [own, other] = [tempDir(), tempDir({ winnow: '' })]
    symlinkSync(WINNOW_BIN, join(own, 'winnow'))
    const named = async (PATH) =>
      commandIn((await claudeOutput(claudeEvent({ stdout: LOG }), { PATH, WINNOW_HOME: '', HOME: other })).stdout)
    expect(await named(own)).toMatch(/^winnow recall [0-9a-f]{16}$/)
    expect(await named(`${other}:${own}`)).toContain(`${WINNOW_BIN} recall`)
  })

  test('says that the output was cut if the saved result has gone', async () => {
    const gone = claudeEvent({ stdout: LOG, persistedOutputPath: join(tempDir(), 'gone.txt') })
    expect((await claudeOutput(gone)).stdout).toContain('had already cut')
  })

  test.skipIf(ON_WINDOWS)("after PowerShell, the last line is in PowerShell's syntax", async () => {
    const { stdout } = await claudeOutput({ ...claudeEvent({ stdout: LOG }), tool_name: 'PowerShell' })
    expect(commandIn(stdout)).toMatch(/^\$env:WINNOW_HOME='.*it''s a home'; & '[^']+' '.+winnow\.js' recall \w{16}$/)
  })

  test('condenses PowerShell and MCP results, each in its own shape', async () => {
    const powershell = { ...claudeEvent({ stdout: LOG }), tool_name: 'PowerShell' }
    expect((await claudeOutput(powershell)).stdout).toContain(LOG_ERROR)
    const image = { type: 'image', source: {} }
    const mcp = shellEvent([image, { type: 'text', text: serviceLog(45_000) }], '', {
      tool_name: 'mcp__logs__fetch',
      tool_input: {},
    })
    expect(await claudeOutput(mcp)).toEqual([image, { type: 'text', text: expect.stringContaining('[winnow] cut') }])
  })

  test.each([
    ['an interrupted command', claudeEvent({ stdout: LOG, interrupted: true })],
    ['an image', claudeEvent({ stdout: LOG, isImage: true })],
    ['another tool', { ...claudeEvent({ stdout: LOG }), tool_name: 'WebFetch' }],
    ['a read that is no text', shellEvent({ type: 'file_unchanged', file: {} }, '', { tool_name: 'Read' })],
    ['a command that has not run', { ...claudeEvent({ stdout: LOG }), hook_event_name: 'PreToolUse' }],
    ['a permission request', { ...claudeEvent({ stdout: LOG }), hook_event_name: 'PermissionRequest' }],
    ['a failure', { ...claudeEvent({ stdout: LOG }), hook_event_name: 'PostToolUseFailure' }],
    ['no input', ''],
    ['half an event', '{"hook_event_name":'],
    ['null', 'null'],
    ['fields of other types', shellEvent([1], 5, { session_id: {}, tool_input: null })],
  ])('says nothing about %s', async (_, event) => {
    expect(await hook('claude', event)).toBeUndefined()
  })

  test('says nothing if it is called wrongly', async () => {
    expect(await hook('--claude', claudeEvent({ stdout: LOG }))).toBeUndefined()
  })
})

test('a session that is resumed counts as live, so its originals are spared', async () => {
  const env = newHome()
  const { stdout } = await claudeOutput(claudeEvent({ stdout: LOG }), env)
  const { conversations } = recallFolders(env.WINNOW_HOME)
  for (const name of readdirSync(conversations)) utimesSync(join(conversations, name), 0, 0)
  await hook('claude', { hook_event_name: 'SessionStart', source: 'resume', session_id: 's1', cwd: tempDir() }, env)
  await winnow(['purge'], { env })
  expect(inBareShell(commandIn(stdout), env)).toBe(LOG)
})
