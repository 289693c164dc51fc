import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { decompress } from 'fzstd'
import { expect, it, onTestFinished } from 'vitest'
import { runningDsh } from '../../src/hosts/dsh/logs/running.js'
import { winnow } from '../support/cli.js'
import { addOldConversation } from '../support/dsh-logs.js'
import { tempDir, writeTree } from '../support/files.js'

const onLinux = process.platform === 'linux'

function oldHome() {
  const home = join(tempDir(), 'My DSH 家')
  const log = addOldConversation(home)
  const run = (...args) => winnow(args, { env: { DSH_HOME: home } })
  // Only Linux tells which home a process uses, and other tests run DSH.
  const repair = (...args) => run('repair', ...args, ...(onLinux ? [] : ['--force']))
  return { home, log, original: readFileSync(log), run, repair }
}

/** A process with DSH's name, which stays until the test ends. */
async function namesake(env, cwd) {
  const script = join(tempDir({ dsh: 'console.log("up"); setInterval(() => {}, 1000)' }), 'dsh')
  const host = spawn(process.execPath, [script, 'web'], { env, cwd })
  onTestFinished(() => void host.kill())
  await once(host.stdout, 'data')
  return host
}

it('is asked for by doctor, shows its plan, keeps a backup, and changes nothing the second time', async () => {
  const { log, original, run, repair } = oldHome()
  const finding = async () =>
    JSON.parse((await run('doctor', '--json')).stdout).checks.find(({ name }) => name === 'dsh logs')
  expect(await finding()).toMatchObject({ status: 'fail', fix: expect.stringContaining('winnow repair') })
  expect((await repair('--dry-run')).stdout).toContain(`${log} (5 records)\nNothing was changed.`)
  expect(readdirSync(dirname(log))).toHaveLength(1)

  chmodSync(log, 0o640)
  const { mode, mtimeMs } = statSync(log)
  writeFileSync(`${log}.1.winnow-tmp`, 'what a killed repair left')
  expect(await repair()).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Mended 1 conversation.') })
  const [, backup, ...others] = readdirSync(dirname(log)).sort()
  expect(others).toEqual([])
  expect(readFileSync(join(dirname(log), backup))).toEqual(original)
  expect(statSync(log)).toMatchObject({ mode, mtimeMs: expect.closeTo(mtimeMs, -1) })

  const mended = readFileSync(log)
  expect((await repair()).stdout).toMatch(/^No conversation in .* needs a repair/)
  expect(readFileSync(log)).toEqual(mended)
  expect(await finding()).toBeUndefined()
})

it('mends plain and later logs, leaves migrated ones, and goes on past a damaged one', async () => {
  const { home, log, original, repair } = oldHome()
  const text = Buffer.from(decompress(original))
  writeTree(join(home, 'sessions/other'), {
    'plain/session.jsonl': text,
    'second/session.jsonl': text,
    'second/session.v2.jsonl': text,
    'migrated/session.jsonl': text,
    'migrated/session.v4.jsonl': text,
    'empty/session.jsonl.zstd': '',
  })
  appendFileSync(log, 'not a frame')
  const { exitCode, stdout } = await repair('--json')
  const { logs, failed } = JSON.parse(stdout)
  expect(logs.map(({ path }) => path)).toEqual(
    ['plain/session.jsonl', 'second/session.v2.jsonl'].map((name) => join(home, 'sessions/other', name)),
  )
  expect(failed).toEqual([{ path: log, reason: `it is damaged at byte ${original.length}` }])
  expect(exitCode).toBe(1)
  expect((await repair(log)).stderr).toContain('is not a folder')
})

it.skipIf(!onLinux)('refuses while DSH runs in that home, and not for a DSH in another', async () => {
  const [busy, idle] = [oldHome(), oldHome()]
  const host = await namesake({ DSH_HOME: busy.home })
  expect(await busy.repair()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(`(process ${host.pid})`) })
  expect(readFileSync(busy.log)).toEqual(busy.original)
  expect((await idle.repair()).exitCode).toBe(0)
})

it.skipIf(!onLinux)('knows a home however it is spelt, and ignores a DSH whose home does not exist', async () => {
  const user = tempDir({ '.dsh/sessions/kept': '' })
  const hosts = await Promise.all([
    namesake({ HOME: user }),
    namesake({ HOME: user, DSH_HOME: '~/.dsh/' }),
    namesake({ DSH_HOME: '.dsh' }, user),
    namesake({ DSH_HOME: join(user, 'absent') }),
  ])
  const pids = hosts.map(({ pid }) => pid)
  expect(new Set(await runningDsh(join(user, '.dsh')))).toEqual(new Set(pids.slice(0, 3)))
})

it.skipIf(!onLinux)('is not stopped by a DSH in another home that ends while it looks', async () => {
  const [home, other] = [tempDir(), tempDir()]
  const hosts = await Promise.all(Array.from({ length: 8 }, () => namesake({ DSH_HOME: other })))
  for (const [at, host] of hosts.entries()) {
    setTimeout(() => host.kill('SIGKILL'), at)
    expect(await runningDsh(home)).toEqual([])
  }
})
