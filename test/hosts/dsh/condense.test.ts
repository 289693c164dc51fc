import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { bash, lastResult, PROFILES, play, testDsh } from '../../support/dsh.js'
import { writeTree } from '../../support/files.js'
import { LOG_ERROR, recallId, serviceLog } from '../../support/logs.js'

const LOG = serviceLog(1_000_000)
const SMALL_LOG = serviceLog(20_000)
const PAGE_END = /\n\[winnow\] Page full.* lines "(.*)"\.$/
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

/** Steps that call `recall` until the last page. */
function paging(id) {
  const next = (request) => {
    const lines = PAGE_END.exec(lastResult(request))?.[1]
    return lines ? { tool: 'recall', args: { id, lines } } : { text: 'done' }
  }
  return [{ tool: 'recall', args: { id } }, ...Array(40).fill(next)]
}

describe.each(PROFILES)('shell output in %s', (profile) => {
  it('keeps the error of a 1 MB log and the exit code, and recall has every byte after a restart', async () => {
    const dsh = await installed({ profile })
    const first = await play(dsh, {
      steps: [
        bash('sh build.sh'),
        (request) => ({ tool: 'recall', args: { id: recallId(lastResult(request)), grep: 'ERROR' } }),
        bash('sh both.sh'),
        bash('echo small; exit 2'),
        bash('cat small.log; kill -TERM $$'),
        { tool: 'bash', args: { command: 'cat small.log; sleep 9', description: 'Wait', timeoutMs: 700 } },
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
    expect(killed).toMatch(/recall [0-9a-f]{16}\n\[killed by signal: SIGTERM\]$/)
    expect(timedOut).toMatch(/recall [0-9a-f]{16}\n\[timed out after 700ms\]/)
    expect(read).not.toContain('[winnow]')
    expect(first.stderr).not.toContain('winnow:')

    const later = await play(dsh, { resume: first.sessionId, steps: paging(recallId(log)) })
    expect(later.results.map((page) => page.replace(PAGE_END, '')).join('') === LOG).toBe(true)
  })

  it('is what stock gives if the store cannot be written or the condenser throws', async () => {
    const dsh = await installed({ profile })
    const steps = [bash('sh build.sh'), bash('cat small.log')]
    const stock = await play(dsh, { steps, patch: [{ id: 'winnow', disabled: true }] })
    const expected = stock.results.map(withoutPaths)
    expect(expected[0]).not.toContain(LOG_ERROR)

    writeFileSync(join(dsh.winnowHome, 'recall'), 'a file where the folder should be')
    const unwritable = await play(dsh, { steps })
    expect(unwritable.results.map(withoutPaths)).toEqual(expected)
    expect(unwritable.stderr.match(/output was left whole/g)).toHaveLength(1)

    rmSync(join(dsh.winnowHome, 'recall'))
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
    expect(throwing.stderr).toContain('planted fault')
  })
})
