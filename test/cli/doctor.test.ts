import { chmodSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { TESTED } from '../../src/hosts/tested.js'
import { run } from '../harness/process.js'
import { WINNOW_BIN } from '../support/cli.js'
import { tempDir } from '../support/files.js'
import { noSmallDisk, smallDisk } from '../support/small-disk.js'

const rowsOf = ({ stdout }, name) => JSON.parse(stdout).checks.filter((check) => check.name === name)

describe.skipIf(process.platform === 'win32')('the hosts', () => {
  /** A home, and a PATH with a stand-in for each host that prints `versions`. */
  function setUp(versions) {
    const env = { HOME: tempDir(), PATH: tempDir() }
    for (const [program, version] of Object.entries(versions)) {
      writeFileSync(join(env.PATH, program), `#!/bin/sh\necho '${version}'\n`)
      chmodSync(join(env.PATH, program), 0o755)
    }
    const winnow = (...args) => run(process.execPath, [WINNOW_BIN, ...args], { env })
    return { home: env.HOME, winnow, hosts: async () => rowsOf(await winnow('doctor', '--json'), 'host') }
  }

  it('are those on PATH that have Winnow, each with its version', async () => {
    const versions = {
      claude: `${TESTED.claude[0]} (Claude Code)`,
      codex: 'codex-cli 9.0.0-alpha.1',
      pi: '?',
      gemini: '1.0.0',
    }
    const { winnow, hosts } = setUp(versions)
    expect(await hosts()).toMatchObject([{ status: 'ok', detail: expect.stringContaining('winnow install HOST') }])
    for (const host of ['pi', 'claude', 'codex', 'opencode']) await winnow('install', host)
    expect(await hosts()).toMatchObject([
      { status: 'warn', detail: expect.stringMatching(/^Pi of an unknown version/) },
      { status: 'ok', detail: `Claude Code ${TESTED.claude[0]}, a tested version` },
      { status: 'warn', detail: `Codex 9.0.0-alpha.1, which is not a tested version (tested: ${TESTED.codex})` },
    ])
  })

  it('get a warning if their entries name a Node that has gone', async () => {
    const { home, winnow, hosts } = setUp({ claude: TESTED.claude[0] })
    await winnow('install', 'claude')
    const file = join(home, '.claude/settings.json')
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll(process.execPath, '/gone/node'))
    expect(await hosts()).toMatchObject([
      { status: 'ok' },
      { status: 'warn', fix: expect.stringContaining('winnow install claude') },
    ])
  })
})

it.skipIf(noSmallDisk())('fails a store that has no room for a log', async () => {
  const disk = await smallDisk()
  await disk.fill(8192)
  const env = { HOME: tempDir(), PATH: process.env.PATH, WINNOW_HOME: disk.path }
  const result = await run(disk.inside(process.execPath), [WINNOW_BIN, 'doctor', '--json'], { env })
  expect(rowsOf(result, 'store')).toMatchObject([{ status: 'fail', detail: expect.stringContaining('ENOSPC') }])
})
