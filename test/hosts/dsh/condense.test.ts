import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { describe, expect, it } from 'vitest'
import { contentId } from '../../../src/base/content-id.js'
import { readText } from '../../../src/hosts/dsh/condense/shell.js'
import { WINNOW_BIN } from '../../support/cli.js'
import { call, mcpServer, plugin } from '../../support/defer.js'
import { bash, jobId, lastResult, PROFILES, play, testDsh } from '../../support/dsh.js'
import { writeTree } from '../../support/files.js'
import { LOG_ERROR, recallId, serviceLog } from '../../support/logs.js'
import { suiteSource } from '../../support/suite.js'

const LOG = serviceLog(1_000_000)
const SMALL_LOG = serviceLog(25_000)
const FILES = {
  'big.log': LOG,
  'small.log': SMALL_LOG,
  'build.sh': 'cat big.log; exit 3',
  'both.sh': 'cat small.log; cat big.log >&2; exit 1',
}

async function installed(options = {}) {
  const dsh = await testDsh(options)
  writeTree(dsh.cwd, FILES)
  return dsh
}

const stored = (dsh, text) => readFileSync(join(dsh.winnowHome, 'recall/v1/originals', recallId(text)), 'utf8')
const withoutPaths = (text) => text.replace(/\/\S*(?:dsh-subprocess|dsh-spill)\S*/g, 'PATH')

describe.each(PROFILES)('shell output in %s', (profile) => {
  it('keeps the error of a 1 MB log and the exit code, and stores every byte', async () => {
    const dsh = await installed({ profile })
    const first = await play(dsh, {
      steps: [
        bash('sh build.sh'),
        (request) => ({ tool: 'recall', args: { id: recallId(lastResult(request)), grep: 'ERROR' } }),
        bash('sh both.sh'),
        bash('echo small; exit 2'),
        bash('cat small.log; kill -TERM $$'),
        { tool: 'bash', args: { command: 'cat big.log; sleep 9', description: 'Wait', timeoutMs: 1500 } },
        { tool: 'read', args: { file_path: 'small.log' } },
      ],
    })
    const [log, found, both, small, killed, timedOut, read] = first.results
    expect(Buffer.byteLength(log)).toBeLessThan(5000)
    expect(log).toContain(LOG_ERROR)
    expect(log).toMatch(/recall [0-9a-f]{16}\n\[exit code: 3\]$/)
    expect(found).toContain(LOG_ERROR)
    expect(stored(dsh, both)).toBe(`${SMALL_LOG}[stderr]\n${LOG}`)
    expect(both).toContain('\n[stderr]\n')
    expect(small).toBe('small\n[exit code: 2]')
    // Bubblewrap turns the signal into an exit code.
    expect(killed).toMatch(/recall [0-9a-f]{16}\n\[(killed by signal: SIGTERM|exit code: 143)\]$/)
    expect(timedOut).toMatch(/recall [0-9a-f]{16}\n\[(timed out|still running) after 1500ms/)
    expect(stored(dsh, timedOut) === LOG).toBe(true)
    expect(read).not.toContain('[winnow]')
    expect(first.stderr).not.toContain('winnow:')
    expect(stored(dsh, log) === LOG).toBe(true)
  })
})

describe('a fault', () => {
  it('in the condenser leaves what stock gives, with one warning', async () => {
    const dsh = await installed()
    const steps = [bash('sh build.sh'), bash('cat small.log')]
    const stock = await play(dsh, { steps, patch: [{ id: 'winnow', disabled: true }] })
    const expected = stock.results.map(withoutPaths)
    expect(expected[0]).not.toContain(LOG_ERROR)

    const worker = join(dsh.profileDir, 'node_modules/agent-winnow/dist/shorten.worker.js')
    rmSync(worker) // It may be a hard link into pnpm's store.
    writeFileSync(worker, 'throw new Error("planted fault")')
    const fault = `export function apply() {
      const { split } = String.prototype
      String.prototype.split = function (...args) {
        if (this.includes('fk_account') && /agent-winnow/.test(new Error().stack)) throw new Error('planted fault')
        return split.apply(this, args)
      }
    }`
    const throwing = await play(dsh, { steps, plugins: { fault } })
    expect(throwing.results.map(withoutPaths)).toEqual(expected)
    expect(throwing.stderr.match(/output was left whole.*/g)).toEqual([expect.stringContaining('planted fault')])
  })
})

describe.each(PROFILES)('other results in %s', (profile) => {
  it('condenses job output and large MCP results, also through tool_call, and leaves the exact ones', async () => {
    const settings = { features: { dedupe: false }, condense: { exclude: ['sh both.sh'] } }
    const dsh = await installed({ profile, settings })
    const source = Array.from({ length: 400 }, (_, n) => `export const limit${n} = ${n}\n`).join('')
    const [early, late] = ['ERROR early trouble', 'ERROR late trouble'].map((error) => serviceLog(300_000, error))
    writeTree(dsh.cwd, { 'limits.ts': source, 'early.log': early, 'late.log': late })
    const job = 'cat early.log; touch half; until [ -e go ]; do sleep 0.05; done; cat late.log; exit 4'
    const path = (name) => ({ path: join(dsh.cwd, name) })
    const { results } = await play(dsh, {
      // Bubblewrap would hide this test's Winnow home, which lies in the folder for temporary files.
      env: { DSH_PERMISSION_MODE: 'danger-full-access' },
      patch: [mcpServer('logs', [fileURLToPath(new URL('../../support/log-server.mjs', import.meta.url))])],
      steps: [
        { tool: 'bash', args: { command: job, description: 'Start', run_in_background: true } },
        bash('until [ -e half ]; do sleep 0.05; done; sleep 0.2'),
        (request) => ({ tool: 'job_output', args: { job_id: jobId(request) } }),
        bash('touch go'),
        (request) => call('job_output', { job_id: jobId(request), wait: true }),
        { tool: 'mcp__logs__fetch_log', args: path('big.log') },
        call('mcp__logs__fetch_log', path('small.log')),
        call('mcp__logs__read_file', path('limits.ts')),
        bash('cat limits.ts'),
        bash('WINNOW_DISABLE=condense cat small.log'),
        bash('sh both.sh'),
        bash(`node ${WINNOW_BIN} recall ${contentId(SMALL_LOG)}`),
      ],
    })
    const [, , running, , finished, direct, dispatched, mcpRead, cat, optedOut, excluded, recalled] = results
    expect(running).toMatch(/early trouble.*\n\[status: running\]$/s)
    expect(finished).toMatch(/late trouble.*\n\[status: completed, exit code: 4\]$/s)
    expect([stored(dsh, running) === early, stored(dsh, finished) === late]).toEqual([true, true])
    for (const text of [direct, dispatched]) {
      expect(text).toContain(LOG_ERROR)
      expect(text.length).toBeLessThan(3000)
    }
    expect([mcpRead, cat, optedOut, recalled]).toEqual([source, source, SMALL_LOG, SMALL_LOG])
    expect(excluded).not.toContain('[winnow]')
  })

  it('says what changed in a repeated run, until the earlier one has left the context', async () => {
    const dsh = await installed({ profile })
    const runWith = (failing) => () => {
      writeTree(dsh.cwd, { 'suite.mjs': suiteSource(failing) })
      return bash('node --test --test-reporter=spec suite.mjs')
    }
    const done = { text: 'ok' }
    const first = await play(dsh, { steps: [runWith({ 7: 555, 30: 666 })] })
    const { results } = await play(dsh, {
      resume: first.sessionId,
      turns: ['again', 'wait', '/compact', 'once more'],
      steps: [runWith({ 30: 666, 90: 777 }), done, done, runWith({ 30: 666, 90: 777 })],
    })
    const [second, afterCompaction] = results
    expect(second).toContain(
      '[winnow] new: invoice 90 adds up\n[winnow] fixed: invoice 7 adds up\n[winnow] still failing: invoice 30 adds up\n',
    )
    expect(second).toContain('777 !== 1090')
    expect(second).not.toContain('666 !== 1030')
    expect(second).toMatch(/\[exit code: 1\]$/)
    expect(afterCompaction).toContain('666 !== 1030')
    expect(afterCompaction).not.toContain('last run')
  })
})

describe('where a result must stay as it is', () => {
  it('gives a Code Mode program the whole output', async () => {
    const dsh = await installed()
    const code = `const run = (command) => tools.bash({ command, description: 'Run' })
      await run('git init -q'); return [(await run('cat small.log')).stdout.text.length, (await run('git status')).stdout.text]`
    const program = await play(dsh, {
      env: { DSH_TOOLS_MODE: 'code' },
      steps: [{ tool: 'run_code', args: { code, description: 'Run' } }],
    })
    expect(program.results[0]).toContain(String(SMALL_LOG.length))
    expect(program.results[0]).toContain('to include in what will be committed')
  })

  it("keeps the sandbox's lines, another plugin's redaction and a lower cap, and labels what was already cut", async () => {
    const dsh = await installed()
    const meddler = plugin(`
      ctx.on('tools/execute', async (exec, next) => {
        const result = await next()
        const { stdout, sandbox } = result.value
        if (exec.arguments.command.endsWith('# lost')) (await import('node:fs')).rmSync(stdout.spillPath)
        if (exec.arguments.command.endsWith('# secret')) {
          return { ...result, value: { ...result.value, stdout: { text: stdout.text.replaceAll('handled', 'XXX'), truncated: false } } }
        }
        if (!exec.arguments.command.endsWith('# denied')) return result
        return { ...result, value: { ...result.value, sandbox: { ...sandbox, mode: 'workspace-write', denied: true } } }
      })`)
    const word = (n) => (n * 2654435761).toString(36).replace(/\d/g, (digit) => 'aeiouaeiou'[digit])
    writeTree(dsh.cwd, {
      'varied.log': Array.from(
        { length: 900 },
        (_, n) => `${word(n + 1)} ${word(n + 999)} error ${word(n + 5000)}\n`,
      ).join(''),
    })
    const { results } = await play(dsh, {
      plugins: { meddler },
      patch: [{ id: 'spill-policy', config: { maxInlineBytes: 1500 } }],
      steps: ['sh build.sh # denied', 'cat big.log # lost', 'cat small.log # secret', 'cat varied.log'].map(bash),
    })
    const [denied, lost, secret, capped] = results
    expect(denied).toMatch(/recall \w+\n\[sandbox: file access denied.*\n\[sandbox: .*\n\[exit code: 3\]$/)
    expect(lost).toMatch(/^\[winnow\] the host had already cut this output/)
    expect(stored(dsh, secret)).not.toContain('handled')
    expect(capped).toMatch(/recall [0-9a-f]{16}$/)
    expect(capped).not.toContain('Full formatted result')
  })
})

it("condenses for PowerShell's tool, and reads a persistent shell's plain text", async () => {
  const dsh = await installed()
  // Bash stands behind the tool here: the result's shape is the tool's, whichever shell ran.
  const { results } = await play(dsh, {
    patch: [{ id: 'tool-pwsh', disabled: false }],
    steps: [{ ...bash('sh build.sh'), tool: 'pwsh' }],
  })
  expect(results[0]).toMatch(/fk_account.*recall \w+\n\[exit code: 3\]$/s)
  expect(readText('a\nb<response clipped><NOTE>…</NOTE>\n[exit code: 2]')).toMatchObject({
    notices: '[exit code: 2]',
    exitCode: 2,
    cut: true,
  })
})
