import { describe, expect, test } from 'vitest'
import { winnow } from '../../support/cli.js'
import { tempDir } from '../../support/files.js'
import { commandIn, hook, inBareShell, newHome } from '../../support/hooks.js'

describe.each(['claude', 'codex'])('rules in %s', (client) => {
  const start = (cwd) => ({ hook_event_name: 'SessionStart', source: 'compact', session_id: 's1', cwd })

  test('come back in their own project only, while pins are on', async () => {
    const [env, cwd] = [newHome(), tempDir()]
    await winnow(['rule', 'Never push to main'], { env, cwd })
    expect(await hook(client, start(cwd), env)).toEqual({
      hookSpecificOutput: {
        hookEventName: 'SessionStart',
        additionalContext: expect.stringContaining('1. [user] Never push to main'),
      },
    })
    const subagent = await hook(client, { ...start(cwd), hook_event_name: 'SubagentStart', agent_id: 'a1' }, env)
    expect(subagent.hookSpecificOutput).toEqual({
      hookEventName: 'SubagentStart',
      additionalContext: expect.stringContaining('Never push'),
    })
    expect(await hook(client, start(tempDir()), env)).toBeUndefined()
    expect(await hook(client, start(cwd), { ...env, WINNOW_DISABLE: 'pins' })).toBeUndefined()
  })

  test('those past the cap on added context are one command away', async () => {
    const [env, cwd] = [newHome(), tempDir()]
    const rules = ['é', 'ü', 'ß'].map((letter) => letter.repeat(3000))
    for (const rule of rules) await winnow(['rule', rule], { env, cwd })
    const text = (await hook(client, start(cwd), env)).hookSpecificOutput.additionalContext
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(10_000)
    const rest = inBareShell(commandIn(text), env)
    expect(rules.map((rule) => [text.includes(rule), rest.includes(rule)])).toEqual([
      [true, false],
      [false, true],
      [false, true],
    ])
  })
})
