// The trap for failed commands, in real shells that are started as Claude Code starts them.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, describe, expect, test } from 'vitest'
import { tempDir } from '../../support/files.js'
import { claudeEvent, claudeOutput, claudeShell, commandIn, hook, LOG, newHome, statsOf } from '../../support/hooks.js'
import { LOG_ERROR } from '../../support/logs.js'

const SHELLS = ['bash', 'zsh'].filter((shell) => process.platform === 'linux' && existsSync(`/bin/${shell}`))

describe.each(SHELLS)('in %s', (shell) => {
  let cwd: string
  let env: { WINNOW_HOME: string; CLAUDE_CONFIG_DIR: string; CLAUDE_ENV_FILE: string }
  const start = () => hook('claude', { hook_event_name: 'SessionStart', session_id: 's1', cwd }, env)

  beforeEach(async () => {
    cwd = tempDir({ 'tasks/.keep': '', 'session-env/s1/hook.sh': 'export A=1', serve: `cat log; exit $1`, log: LOG })
    env = { ...newHome(), CLAUDE_CONFIG_DIR: cwd, CLAUDE_ENV_FILE: join(cwd, 'session-env/s1/hook.sh') }
    await start()
  })

  const run = (command, setUp = readFileSync(env.CLAUDE_ENV_FILE, 'utf8')) =>
    claudeShell(shell, command, setUp, cwd, join(cwd, 'tasks/b1.output'))

  test('a failure is condensed whatever it did to its shell, and is recalled by the short command', async () => {
    const { status, text } = run('set -eux; export HOME=/none NODE_OPTIONS=--bad PATH=/bin; : "it\'s"; sh ./serve 3')
    expect(status).toBe(3)
    expect(text).toContain(LOG_ERROR)
    const recall = commandIn(text.trimEnd())
    expect(recall).toMatch(/^winnow recall [0-9a-f]{16}$/)
    expect(run(`\\${recall}`).text).toContain(LOG)
    expect(commandIn((await claudeOutput(claudeEvent({ stdout: LOG }), env)).stdout)).toMatch(/^winnow recall/)
  })

  test('other commands come out as without the trap, and nothing is saved', async () => {
    const commands = [
      'sh ./serve 0',
      'set -x; false',
      'echo a; kill $$',
      'trap "echo mine" EXIT; sh ./serve 3',
      'exec sh ./serve 3',
      'diff log serve',
      'WINNOW_DISABLE=condense sh ./serve 3',
      'exec > mine; sh ./serve 3',
    ]
    for (const command of commands) expect(run(command), command).toEqual(run(command, 'export A=1\n\n'))
    run(commands.at(-1))
    expect(readFileSync(join(cwd, 'mine'), 'utf8')).toBe(LOG)
    expect((await statsOf(env)).savedTokens).toBe(0)
  })

  test("a background job's file stays whole, and so does any once Winnow has gone", async () => {
    const gone = readFileSync(env.CLAUDE_ENV_FILE, 'utf8').replaceAll('winnow.js', 'gone.js')
    expect(run('sh ./serve 3', gone)).toEqual({ status: 3, signal: null, text: LOG })
    const backgroundOutputPath = join(cwd, 'tasks/b1.output')
    await hook('claude', claudeEvent({ stdout: '', backgroundTaskId: 'b1', backgroundOutputPath }), env)
    expect(run('sh ./serve 3').text).toBe(LOG)
  })

  test('a second start adds nothing', async () => {
    const before = readFileSync(env.CLAUDE_ENV_FILE, 'utf8')
    await start()
    expect(readFileSync(env.CLAUDE_ENV_FILE, 'utf8')).toBe(before)
  })
})
