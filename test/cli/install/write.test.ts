import { describe, expect, test } from 'vitest'
import { run } from '../../harness/process.js'
import { WINNOW_BIN } from '../../support/cli.js'
import { noSmallDisk, smallDisk } from '../../support/small-disk.js'

/** Just under one block, so that Winnow's entries need another. */
const SAVED = JSON.stringify({ note: 'x'.repeat(4050) })

describe.skipIf(noSmallDisk())('a settings file', () => {
  async function setUp(script) {
    const disk = await smallDisk()
    const env = { ...process.env, CLAUDE_CONFIG_DIR: disk.path }
    const sh = (line, input?) => run(disk.inside('sh'), ['-c', `cd "$0" && ${line}`, disk.path], { input })
    expect(await sh(script, SAVED)).toMatchObject({ exitCode: 0 })
    return {
      disk,
      winnow: (action) => run(disk.inside(process.execPath), [WINNOW_BIN, action, 'claude'], { env }),
      read: async () => (await sh('cat settings.json')).stdout,
    }
  }

  test.each([
    ['that is replaced', 'cat > settings.json'],
    ['that is written in place', 'cat > settings.json && ln settings.json copy'],
  ])('%s is whole after the disk ran full', async (_, script) => {
    const { disk, winnow, read } = await setUp(script)
    await disk.fill()
    expect(await winnow('install')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('ENOSPC') })
    expect(await read()).toBe(SAVED)
  })

  test('that is mounted by itself, as in a container, is changed and restored', async () => {
    const { winnow, read } = await setUp('cat > outside && touch settings.json && mount --bind outside settings.json')
    expect(await winnow('install')).toMatchObject({ exitCode: 0 })
    expect(JSON.parse(await read())).toHaveProperty('hooks')
    await winnow('uninstall')
    expect(await read()).toBe(SAVED)
  })
})
