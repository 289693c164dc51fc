import { execSync, spawnSync } from 'node:child_process'
import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { quote } from '../../src/base/quote.js'
import { winnow } from './cli.js'
import { tempDir } from './files.js'
import { serviceLog } from './logs.js'
import { ON_WINDOWS } from './platform.js'

export const LOG = serviceLog(20_000)
export const newHome = () => ({ WINNOW_HOME: join(tempDir(), "it's a home") })
export const shellEvent = (tool_response, command = './serve', more = {}) => ({
  hook_event_name: 'PostToolUse',
  session_id: 's1',
  tool_name: 'Bash',
  tool_use_id: 'call_1',
  tool_input: { command },
  tool_response,
  ...more,
})
export const claudeEvent = (response, command) => shellEvent({ stderr: '', interrupted: false, ...response }, command)

export async function hook(client, event, env = newHome()) {
  const input = typeof event === 'string' ? event : JSON.stringify(event)
  const { exitCode, stdout, stderr } = await winnow(['hook', client], { input, env })
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' })
  return stdout ? JSON.parse(stdout) : undefined
}

export const claudeOutput = async (event, env) =>
  (await hook('claude', event, env)).hookSpecificOutput.updatedToolOutput
export const commandIn = (text) =>
  text
    .split('\n')
    .at(-1)
    .replace(/^.*?: /, '')
/** With no PATH and no WINNOW_HOME, as a client's shell may have. On Windows the command relies on both. */
export const inBareShell = (command, env) =>
  execSync(command, {
    env: ON_WINDOWS ? { ...process.env, ...env } : { PATH: '' },
    encoding: 'utf8',
    maxBuffer: Infinity,
  })
export const statsOf = async (env) => JSON.parse((await winnow(['stats', '--json'], { env })).stdout)

/** A transcript file with these lines. */
export function transcript(lines, name = 'session.jsonl') {
  return join(tempDir({ [name]: lines.map((line) => `${JSON.stringify(line)}\n`).join('') }), name)
}

/** Runs a command as Claude Code does: after the `setUp` script, with both streams going to `file`. */
export function claudeShell(shell, command, setUp, cwd, file) {
  writeFileSync(file, '')
  const fd = openSync(file, 'a')
  const script = `alias winnow=false\n${setUp}\n: && eval ${quote(command)} < /dev/null && pwd -P >| ${file}.cwd`
  const options = { cwd, env: { PATH: '/usr/bin:/bin', HOME: cwd }, stdio: ['ignore', fd, fd] }
  const { status, signal } = spawnSync(`/bin/${shell}`, ['-c', script], options as object)
  closeSync(fd)
  return { status, signal, text: readFileSync(file, 'utf8') }
}
