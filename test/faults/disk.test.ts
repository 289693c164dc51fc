import { describe, expect, it } from 'vitest'
import { run } from '../harness/process.js'
import { WINNOW_BIN } from '../support/cli.js'
import { bash, play, testDsh } from '../support/dsh.js'
import { tempDir, writeTree } from '../support/files.js'
import { LOG_ERROR, recallId, serviceLog } from '../support/logs.js'
import { noSmallDisk, smallDisk } from '../support/small-disk.js'

const [EARLIER, LATER] = [serviceLog(25_000), serviceLog(30_000)]
const obstacle = noSmallDisk()
if (obstacle) console.warn(`The disk fault tests are skipped. Each ${obstacle}`)

describe.skipIf(obstacle).each([
  // A write then starts well and fails half way, which a disk with no room at all would not show.
  ['nearly full', 'ENOSPC', (disk) => disk.fill(8192)],
  ['read-only', 'EROFS', (disk) => disk.freeze()],
])('a %s disk', (_, code, spoil) => {
  it('makes DSH show whole output, still search, recall and pin, and condense again once repaired', async () => {
    const [disk, dsh] = [await smallDisk(), await testDsh()]
    writeTree(dsh.cwd, { 'earlier.sh': `cat <<'END'\n${EARLIER}END`, 'later.sh': `cat <<'END'\n${LATER}END` })
    let id: string
    const { results, agentRequests, commands } = await play(
      { ...dsh, node: disk.inside(dsh.node) },
      {
        env: { WINNOW_HOME: disk.path },
        turns: ['go', '/rule Never push', 'go on', '/winnow doctor'],
        steps: [
          bash('sh earlier.sh'),
          async ({ body }) => {
            id = recallId(body.messages.at(-1).content)
            await spoil(disk)
            return { text: 'ok' }
          },
          bash('sh later.sh'),
          () => ({ tool: 'recall', args: { id, grep: 'ERROR' } }),
          { tool: 'grep', args: { pattern: 'ERROR' } },
          { tool: 'tool_search', args: { query: 'workflow' } },
          () => disk.repair().then(() => bash('sh ./later.sh')),
        ],
      },
    )
    const [, whole, recalled, found, tools, condensed] = results
    expect(whole).toBe(LATER)
    expect(recalled).toContain(LOG_ERROR)
    expect(found).toMatch(/^Found 2 matches/)
    expect(tools).toContain('## workflow')
    expect(JSON.stringify(agentRequests.at(-1).body)).toContain('Never push')
    expect(commands[1].text).toContain(code)
    expect(await disk.files()).toContain(`./recall/v1/originals/${recallId(condensed)}`)
  })
})

describe.skipIf(obstacle).each([
  ['full', /ENOSPC/, (disk) => disk.fill()],
  ['read-only', /EROFS/, (disk) => disk.freeze()],
])('a %s disk', (_, code, spoil) => {
  it('makes the command line pass output through, refuse changes, and keep what it had', async () => {
    const [disk, cwd] = [await smallDisk(), tempDir({ 'a.txt': 'needle\n' })]
    const [node, env] = [disk.inside(process.execPath), { ...process.env, WINNOW_HOME: disk.path }]
    const winnow = (args, input?) => run(node, [WINNOW_BIN, ...args], { cwd, env, input })
    const id = recallId((await winnow(['condense'], EARLIER)).stdout)
    await winnow(['on', 'find'])
    const before = await disk.files()
    await spoil(disk)

    const passed = await winnow(['run', '--', 'sh', '-c', 'tr x x; exit 3'], LATER)
    expect(passed).toMatchObject({ exitCode: 3, stdout: LATER, stderr: expect.stringMatching(code) })
    // Storing an original a second time must not harm the first copy.
    await winnow(['condense'], EARLIER)
    expect((await winnow(['recall', id])).stdout).toBe(EARLIER)
    expect(await winnow(['grep', 'needle'])).toMatchObject({ exitCode: 0, stdout: 'a.txt:needle\n' })
    for (const change of [
      ['off', 'find'],
      ['rule', 'Never push'],
    ]) {
      const { exitCode, stdout, stderr } = await winnow(change)
      expect(exitCode).toBeGreaterThan(0)
      expect(stdout + stderr).toMatch(change[0] === 'rule' ? /not saved.*writable and has room/ : code)
      expect(stderr).not.toMatch(/^\s+at /m)
    }

    await disk.repair()
    expect(await disk.files()).toEqual(expect.arrayContaining(before))
    expect((await disk.files()).filter((file) => /\.(tmp|lock)$/.test(file))).toEqual([])
    expect((await winnow(['status'])).stdout).toMatch(/^On .*\bfind\b/m)
    expect(JSON.parse((await winnow(['rule', 'Never push', '--json'])).stdout).rules).toHaveLength(1)
  })
})
