import { createHash } from 'node:crypto'
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { winnow } from '../support/cli.js'
import { bash, lastResult, play, testDsh } from '../support/dsh.js'
import { tempDir, writeTree } from '../support/files.js'
import { LOG_ERROR, recallId, serviceLog } from '../support/logs.js'

const LOG = serviceLog(25_000)
const NOISE = Buffer.concat(Array.from({ length: 128 }, (_, n) => createHash('sha256').update(`${n}`).digest()))

const DAMAGE = {
  'cut short': (path) => writeFileSync(path, readFileSync(path).subarray(0, -9)),
  zeroed: (path) => writeFileSync(path, Buffer.alloc(readFileSync(path).length)),
  'overwritten with noise': (path) => writeFileSync(path, NOISE),
  'replaced by folders': (path) => {
    rmSync(path)
    mkdirSync(path)
  },
}

/** Gives `home` an original, a ledger, settings and a rule, and then damages all but the original. */
async function damagedHome(home, damage) {
  const cwd = tempDir()
  const cli = (args, input?) => winnow(args, { cwd, input, env: { WINNOW_HOME: home } })
  const [{ stdout }] = await Promise.all([cli(['condense'], LOG), cli(['on', 'ls']), cli(['rule', 'Never push'])])
  const filesIn = (folder) => readdirSync(join(home, folder)).map((name) => join(home, folder, name))
  for (const path of [join(home, 'config.json'), ...filesIn('ledger'), ...filesIn('rules')]) damage(path)
  return { cli, id: recallId(stdout) }
}

it.each(Object.keys(DAMAGE))('with the ledger, settings and rules %s, the commands still answer', async (kind) => {
  const { cli, id } = await damagedHome(tempDir(), DAMAGE[kind])
  const later = serviceLog(30_000)
  const [recalled, condensed, doctor, switched, pinned] = await Promise.all([
    cli(['recall', id]),
    cli(['condense'], later),
    cli(['doctor']),
    cli(['off', 'ls']),
    cli(['rule', 'Run the linter', '--json']),
  ])
  const [again, stats] = await Promise.all([cli(['recall', recallId(condensed.stdout)]), cli(['stats', '--json'])])

  expect([recalled.stdout, again.stdout]).toEqual([LOG, later])
  expect(condensed.stdout).toContain(LOG_ERROR)
  expect(doctor.stdout).toContain('config.json')
  expect(switched.stdout + switched.stderr).toContain('config.json was left as it is')
  if (kind === 'replaced by folders') {
    expect(pinned.exitCode).toBeGreaterThan(0)
    expect(pinned.stderr).toMatch(/rules.\w+\.jsonl/)
    expect(stats.stdout + stats.stderr).not.toMatch(/^\s+at /m)
  } else {
    expect(JSON.parse(pinned.stdout).rules.map(({ text }) => text)).toEqual(['Run the linter'])
    expect(JSON.parse(stats.stdout).features.condense.calls).toBeGreaterThan(0)
  }
})

it.each(['overwritten with noise', 'replaced by folders'])('with them %s, DSH works on its defaults', async (kind) => {
  const dsh = await testDsh()
  const { id } = await damagedHome(dsh.winnowHome, DAMAGE[kind])
  writeTree(dsh.cwd, { 'log.sh': `cat <<'END'\n${serviceLog(30_000)}END` })
  const { results, commands } = await play(dsh, {
    turns: ['go', '/winnow status'],
    steps: [
      bash('sh log.sh'),
      (request) => ({ tool: 'recall', args: { id: recallId(lastResult(request)), grep: 'ERROR' } }),
      { tool: 'recall', args: { id, grep: 'ERROR' } },
      { tool: 'grep', args: { pattern: 'ERROR' } },
    ],
  })
  expect(results).toEqual(Array(4).fill(expect.stringContaining(LOG_ERROR)))
  expect(commands[0]).toMatchObject({ kind: 'success', text: expect.stringContaining('config.json') })
})
