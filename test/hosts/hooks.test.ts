import { execSync } from 'node:child_process'
import { readdirSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { MIN_BYTES } from '../../src/condense/index.js'
import { TESTED } from '../../src/hosts/tested.js'
import { ledgerFile } from '../../src/store/ledger/record.js'
import { recallFolders } from '../../src/store/recall.js'
import { WINNOW_BIN, winnow } from '../support/cli.js'
import { tempDir } from '../support/files.js'
import { LOG_ERROR, serviceLog } from '../support/logs.js'
import { ON_WINDOWS } from '../support/platform.js'

const LOG = serviceLog(20_000)
const newHome = () => ({ WINNOW_HOME: join(tempDir(), "it's a home") })
const shellEvent = (tool_response, command = './serve', more = {}) => ({
  hook_event_name: 'PostToolUse',
  session_id: 's1',
  tool_name: 'Bash',
  tool_use_id: 'call_1',
  tool_input: { command },
  tool_response,
  ...more,
})
const claudeEvent = (response, command) => shellEvent({ stderr: '', interrupted: false, ...response }, command)

async function hook(client, event, env = newHome()) {
  const input = typeof event === 'string' ? event : JSON.stringify(event)
  const { exitCode, stdout, stderr } = await winnow(['hook', client], { input, env })
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' })
  return stdout ? JSON.parse(stdout) : undefined
}

const claudeOutput = async (event, env) => (await hook('claude', event, env)).hookSpecificOutput.updatedToolOutput
const commandIn = (text) =>
  text
    .split('\n')
    .at(-1)
    .replace(/^.*?: /, '')
/** With no PATH and no WINNOW_HOME, as a client's shell may have. On Windows the command relies on both. */
const inBareShell = (command, env) =>
  execSync(command, {
    env: ON_WINDOWS ? { ...process.env, ...env } : { PATH: '' },
    encoding: 'utf8',
    maxBuffer: Infinity,
  })
const statsOf = async (env) => JSON.parse((await winnow(['stats', '--json'], { env })).stdout)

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

  test('reads a saved result whole, and counts against the preview that would have been shown', async () => {
    const [env, whole] = [newHome(), serviceLog(300_000)]
    const persistedOutputPath = join(tempDir({ 'out.txt': whole }), 'out.txt')
    const output = await claudeOutput(claudeEvent({ stdout: whole.slice(0, 30_000), persistedOutputPath }), env)
    expect(output).not.toHaveProperty('persistedOutputPath')
    expect(output.stdout).toContain(LOG_ERROR)
    expect((await statsOf(env)).features.condense.savedTokens).toBeLessThan(1000)
    expect(inBareShell(commandIn(output.stdout), env)).toBe(whole)

    const gone = claudeEvent({ stdout: whole.slice(0, 30_000), persistedOutputPath: `${persistedOutputPath}.gone` })
    expect((await claudeOutput(gone)).stdout).toContain('had already cut')
  })

  test('starts at the size at which the condenser does', async () => {
    const stdout = 'waiting for the lock\n'.repeat(200)
    expect(await hook('claude', claudeEvent({ stdout: stdout.slice(0, MIN_BYTES) }))).toBeDefined()
  })

  test.each([
    ['a small result', claudeEvent({ stdout: 'ok' })],
    ['an interrupted command', claudeEvent({ stdout: LOG, interrupted: true })],
    ['an image', claudeEvent({ stdout: LOG, isImage: true })],
    ['another tool', { ...claudeEvent({ stdout: LOG }), tool_name: 'Read' }],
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

  test('says nothing if it is switched off, cannot store, or is called wrongly', async () => {
    const event = claudeEvent({ stdout: LOG })
    expect(await hook('claude', event, { WINNOW_DISABLE: 'condense' })).toBeUndefined()
    expect(await hook('claude', event, { WINNOW_HOME: join(tempDir({ file: '' }), 'file') })).toBeUndefined()
    expect(await hook('--claude', event)).toBeUndefined()
  })
})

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

test('a session that is resumed counts as live, so its originals are spared', async () => {
  const env = newHome()
  const { stdout } = await claudeOutput(claudeEvent({ stdout: LOG }), env)
  const { conversations } = recallFolders(env.WINNOW_HOME)
  for (const name of readdirSync(conversations)) utimesSync(join(conversations, name), 0, 0)
  await hook('claude', { hook_event_name: 'SessionStart', source: 'resume', session_id: 's1', cwd: tempDir() }, env)
  await winnow(['purge'], { env })
  expect(inBareShell(commandIn(stdout), env)).toBe(LOG)
})

test('doctor calls tested the versions that the fixtures pin', () => {
  const pinned = ['pi', 'clients'].flatMap((name) => {
    const manifest = readFileSync(new URL(`../fixtures/${name}/package.json`, import.meta.url), 'utf8')
    return Object.values(JSON.parse(manifest).dependencies)
  })
  expect(Object.values(TESTED).flat().sort()).toEqual(pinned.sort())
})

test('the bytecode cache changes no answer, and a damaged one is replaced', async () => {
  const [env, event] = [newHome(), claudeEvent({ stdout: LOG })]
  const first = await hook('claude', event, env)
  const folder = join(env.WINNOW_HOME, 'cache')
  const cache = join(folder, readdirSync(folder)[0])
  const saved = readFileSync(cache)
  expect(await hook('claude', event, env)).toEqual(first)
  expect(readFileSync(cache).equals(saved)).toBe(true)
  const zeroed = (start, end?) => Buffer.from(saved).fill(0, start, end)
  for (const damaged of [saved.subarray(0, 5000), zeroed(4096, 8192), zeroed(4096)]) {
    writeFileSync(cache, damaged)
    expect(await hook('claude', event, env)).toEqual(first)
    expect(readFileSync(cache).equals(damaged)).toBe(false)
  }
})
