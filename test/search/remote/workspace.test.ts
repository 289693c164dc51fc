import { chmodSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { rgPath } from '@vscode/ripgrep'
import { expect, it } from 'vitest'
import { createSearchTools, openWorkspace } from '../../../src/index.js'
import fuzzRemoteFraming from '../../fuzz/remote-framing.fuzz.js'
import { runOk } from '../../harness/process.js'
import { tempDir, writeTree } from '../../support/files.js'
import { busyboxPrograms, plainShell, sandboxEnv, which } from '../../support/workspaces/sandbox.js'

const root = tempDir({ 'a.txt': 'needle\nhay\n'.repeat(5000), 'minified.js': `pin ${'"\\\x01'.repeat(100_000)}\n` })
const env = sandboxEnv({ rg: rgPath })
const QUERY = { pattern: 'needle', limit: 2, offset: 4000, context: 1 }
const unavailable = (reason: RegExp) => ({ code: 'UNAVAILABLE', message: expect.stringMatching(reason) })

/** A warm workspace whose later commands go to `exec`, with the real one to call. */
async function warm(exec = (real, command) => real(command), options = {}) {
  const shell = plainShell(env)
  let isWarm = false
  const routed = { ...shell, exec: (command) => (isWarm ? exec(shell.exec, command) : shell.exec(command)) }
  const workspace = await openWorkspace({ root, shell: routed, ...options })
  await workspace.ready()
  shell.outputs.length = 0
  isWarm = true
  return { workspace, outputs: shell.outputs }
}

/** A sandbox whose ripgrep runs `script` in place of a search. */
function withRipgrep(script: string) {
  const rg = join(tempDir({ rg: `#!/bin/sh\n[ "$1" = --version ] && echo ripgrep 15.1.0 && exit\n${script}` }), 'rg')
  chmodSync(rg, 0o755)
  return plainShell(sandboxEnv({ rg }))
}

it('answers in one command, in which only the page leaves the sandbox', async () => {
  const { workspace, outputs } = await warm()
  expect(await workspace.grep(QUERY)).toMatchObject({
    total: 5000,
    matches: [{ lineNumber: 8001 }, { lineNumber: 8003 }],
  })
  const { text } = await createSearchTools(workspace)[0].execute({ pattern: 'pin' })
  expect(text).toContain(`minified.js:1: ${`pin ${'"\\\x01'.repeat(200)}`.slice(0, 500)}... [truncated]`)
  expect(outputs.map(({ length }) => length < 4000)).toEqual([true, true])
})

it.each([['awk', {}], ['no fold', { fold: undefined }], ...(which('busybox') ? [['BusyBox', busyboxPrograms()]] : [])])(
  'gives lines that are folded on the way whole, with %s',
  async (_, programs) => {
    // The lengths put the fold at each place in the JSON that follows the line.
    const near = Array.from({ length: 5 }, (_, i) => `pin${'x'.repeat(2 ** 19 - 72 - i * 6)}`)
    const lines = [...near, `${'"é'.repeat(400_000)}pin`, 'y'.repeat(2 ** 20), 'pin '.repeat(20_000), 'pin']
    const shell = plainShell(sandboxEnv({ rg: rgPath, ...programs }))
    const workspace = await openWorkspace({ root: tempDir({ a: lines.join('\n') }), shell })
    const { matches } = await workspace.grep({ pattern: 'pin', after: 1 })
    expect(matches.map(({ line, lineNumber }) => line === lines[lineNumber - 1])).toEqual(Array(8).fill(true))
    expect(matches[5].after[0] === lines[6]).toBe(true)
  },
)

it.each([
  [
    'a dropped connection',
    () => Promise.reject(new Error('socket hang up')),
    /could not run a command: socket hang up/,
  ],
  [
    'no answer',
    async () => ({ exitCode: 0, output: 'Sandbox is paused' }),
    /did not run the command: Sandbox is paused/,
  ],
  ['half an answer', async (real, command) => ({ output: (await real(command)).output.slice(0, -9) }), /cut short/],
  ['a hole', async (real, command) => ({ output: (await real(command)).output.replace('hay', '') }), /damaged/],
])('is unavailable after %s, though the files are here too, and then recovers', async (_, fault, reason) => {
  let broken = true
  const { workspace } = await warm((real, command) => (broken ? fault(real, command) : real(command)))
  await expect(workspace.grep(QUERY)).rejects.toMatchObject(unavailable(reason))
  broken = false
  expect((await workspace.grep(QUERY)).total).toBe(5000)
})

it('asks again if noise landed inside the answer', async () => {
  const { workspace, outputs } = await warm(async (real, command) => {
    const { output } = await real(command)
    return { output: outputs.length === 1 ? output.replace('hay', 'ha[motd]y') : output }
  })
  expect((await workspace.grep(QUERY)).matches[0].after).toEqual(['hay'])
})

it('gives up on a shell that never answers: at the timeout, an abort or close', async () => {
  const shell = { exec: () => new Promise(() => {}), upload: async () => {} }
  const impatient = await openWorkspace({ root, shell, timeoutMs: 50 })
  await expect(impatient.grep(QUERY)).rejects.toMatchObject(unavailable(/timed out after 0.05 s/))
  const workspace = await openWorkspace({ root, shell })
  const waiting = workspace.grep(QUERY).catch((error) => error)
  await expect(workspace.grep({ ...QUERY, signal: AbortSignal.timeout(20) })).rejects.toMatchObject({ code: 'ABORTED' })
  await workspace.close()
  expect(await waiting).toMatchObject({ code: 'ABORTED', message: expect.stringContaining('closed') })
})

it('stops a ripgrep that runs too long inside the sandbox too', async () => {
  const shell = withRipgrep('exec sleep 600')
  const workspace = await openWorkspace({ root, shell, timeoutMs: 3000 })
  await expect(workspace.grep(QUERY)).rejects.toMatchObject(unavailable(/timed out/))
  await expect.poll(() => shell.outputs.length, { timeout: 60_000 }).toBe(2)
})

it('never takes a ripgrep that died for one that found nothing', async () => {
  for (const script of [
    'kill -9 $$',
    'echo "rg: unrecognized flag" >&2; exit 2',
    'exit 127',
    `'${rgPath}' "$@" 2>/dev/null | '${rgPath}' -av summary`,
  ]) {
    const workspace = await openWorkspace({ root, shell: withRipgrep(script) })
    await expect(workspace.grep(QUERY), script).rejects.toMatchObject({ code: 'UNAVAILABLE' })
    await expect(workspace.find({ pattern: '*' }), script).rejects.toMatchObject({ code: 'UNAVAILABLE' })
  }
})

it('keeps the matches, and lists what could not be read', async () => {
  const denied = 'Permission denied (os error 13)'
  const errors = `rg: ./x: y.txt: ${denied}\nrg: ./dir: IO error for operation on ./dir: ${denied}\nrg: ./.env: ${denied}`
  const shell = withRipgrep(`'${rgPath}' "$@"; echo '${errors}' >&2; exit 2`)
  const workspace = await openWorkspace({ root, shell, deny: ['.env'] })
  const skipped = ['x: y.txt', 'dir'].map((path) => ({ path, reason: denied }))
  expect(await workspace.grep(QUERY)).toMatchObject({ total: 5000, skipped })
  expect(await workspace.find({ pattern: '*' })).toMatchObject({ total: 2, skipped })
})

it('takes a root from the home folder, names that are not UTF-8, and a FIFO', async () => {
  writeTree(env.HOME, { 'my app/a.txt': 'needle\n' })
  for (const name of ['caf\xe9.txt', 'caf\xe9.pem'])
    writeFileSync(Buffer.from(`${env.HOME}/my app/${name}`, 'latin1'), 'needle\n')
  await runOk('mkfifo', [join(env.HOME, 'my app/pipe')])
  const workspace = await openWorkspace({ root: '~/my app', shell: plainShell(env), deny: ['*.pem'] })
  expect(workspace.root).toBe(join(env.HOME, 'my app'))
  expect((await workspace.grep({ pattern: 'needle' })).matches.map(({ path }) => path)).toEqual([
    'a.txt',
    'caf\ufffd.txt',
  ])
  expect((await workspace.grep({ pattern: 'needle', path: 'pipe' })).skipped).toEqual([
    { path: 'pipe', reason: 'not a regular file' },
  ])
})

it('refuses what it cannot do', async () => {
  const shell = plainShell(env)
  await expect(openWorkspace({ root, shell: null })).rejects.toThrow('`shell` must be an object')
  await expect(openWorkspace({ root: 'nope', shell })).rejects.toMatchObject({ code: 'PATH_NOT_FOUND' })
  await expect((await openWorkspace({ root: `${root}/nope`, shell })).ready()).rejects.toMatchObject({
    code: 'PATH_NOT_FOUND',
  })
  const workspace = await openWorkspace({ root, shell })
  await expect(workspace.grep({ pattern: "'".repeat(40_000) })).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' })
  await expect(workspace.grep({ pattern: 'x', path: 'a\0b' })).rejects.toMatchObject({ code: 'PATH_NOT_FOUND' })
  expect((await workspace.grep({ pattern: [] })).total).toBe(0)
})

it.each([1, 2, 3, 4, 5, 6])('agrees with the local workspace on generated tree %i, through a hostile channel', (seed) =>
  fuzzRemoteFraming(seed),
)
