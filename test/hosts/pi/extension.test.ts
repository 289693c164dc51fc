import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { ROOT } from '../../../scripts/paths.js'
import { lastResult, promptText } from '../../harness/model.js'
import { runOk } from '../../harness/process.js'
import { winnow } from '../../support/cli.js'
import { tempDir, writeTree } from '../../support/files.js'
import { LOG_ERROR, recallId, serviceLog } from '../../support/logs.js'
import { isSummary, piHome, resultsOf, toolNames, unpackWinnow } from '../../support/pi.js'

const LOG = serviceLog(300_000)
const FILES = {
  'src/a.ts': 'export const needle = 1\n',
  'src/deep/b.ts': '// no\nneedle()\n',
  'ignored/c.ts': 'needle\n',
  '.gitignore': 'ignored/\n',
  '.git/HEAD': 'needle\n',
  'serve.sh': 'cat data.txt\nexit 3\n',
  'data.txt': LOG,
}
const RULE = 'Never push to main'
const STOCK_TOOLS = ['read', 'bash', 'edit', 'write']

const bash = (command, more = {}) => ({ tool: 'bash', args: { command, ...more } })
const textOf = ({ body }) => JSON.stringify(body.messages)
const copiesOf = (text, request) => textOf(request).split(text).length - 1

function expectOnlyAppends(requests) {
  const prompts = requests.map(({ body }) => promptText(body))
  for (const [index, prompt] of prompts.slice(1).entries())
    expect(prompt.slice(0, prompts[index].length)).toBe(prompts[index])
}

let winnowFolder = ''
beforeAll(async () => {
  winnowFolder = await unpackWinnow()
}, 300_000)

async function installed(settings) {
  const pi = await piHome(FILES, settings)
  await pi.command(['install', winnowFolder])
  return pi
}

describe('Pi with Winnow installed', { timeout: 300_000 }, () => {
  test('searches, condenses a failure from the full log, recalls it, and keeps the prefix on resume', async () => {
    const pi = await installed()
    const first = await pi.play(
      ['go', `/rule ${RULE}`, 'go on', '/winnow status'],
      [
        { tool: 'grep', args: { pattern: 'needle' } },
        { tool: 'find', args: { pattern: '*.ts', path: 'src' } },
        { tool: 'ls', args: { path: 'src' } },
        { tool: 'grep', args: { pattern: '(' } },
        bash('sh serve.sh'),
        (request) => ({ tool: 'recall', args: { id: recallId(lastResult(request)), lines: '1-2' } }),
        bash('sh serve.sh'),
        bash('cat data.txt | cat; sleep 30', { timeout: 2 }),
        bash('echo small'),
        bash('echo needle > src/new.ts'),
        { tool: 'grep', args: { pattern: 'needle', glob: 'new.*' } },
      ],
    )
    expect(toolNames(first.requests[0])).toEqual([
      ...STOCK_TOOLS,
      'grep',
      'find',
      'ls',
      'recall',
      'rule_pin',
      'state_write',
    ])
    const [grep, find, ls, badPattern, failure, recalled, again, timedOut, small, , fresh] = resultsOf(
      first.requests.at(-1),
    )
    expect(grep).toBe('src/a.ts:1: export const needle = 1\nsrc/deep/b.ts:2: needle()')
    expect([find, ls, small, fresh]).toEqual(['a.ts\ndeep/b.ts', 'a.ts\ndeep/', 'small\n', 'src/new.ts:1: needle'])
    expect(badPattern).toContain('unclosed group')
    // Pi keeps only the last 50 KB, and the error is 200 KB from the end.
    expect(failure).toContain(LOG_ERROR)
    expect(failure).toMatch(/recall [0-9a-f]{16}\n\nCommand exited with code 3$/)
    expect(failure.length).toBeLessThan(5000)
    expect(recalled).toContain(LOG.split('\n')[1])
    expect(again.length).toBeLessThanOrEqual(failure.length)
    expect(timedOut).toContain(LOG_ERROR)
    expect(timedOut).toMatch(/\n\nCommand timed out after 2 seconds$/)
    expect(first.stderr).toContain(`Pinned rule 1: ${RULE}`)
    expect(first.stderr).not.toContain('winnow:')
    expect(first.stdout).toBe('done\n')

    const resumed = await pi.play(['-c', '/rule remove 1', 'more'], [], { WINNOW_DISABLE: 'search,condense' })
    expectOnlyAppends([...first.requests, ...resumed.requests])
    expect(textOf(resumed.requests[0])).toContain(`no longer holds: ${RULE}`)

    const stats = JSON.parse((await winnow(['stats', '--json'], { env: pi.env })).stdout)
    expect(stats.features.condense.savedTokens).toBeGreaterThan(20_000)
    expect(stats.features.search.calls).toBe(2)
    expect((await winnow(['recall', recallId(failure)], { env: pi.env })).stdout).toBe(LOG)
  })

  test('rules and state survive a compaction in mid-run, and a fork', async () => {
    const pi = await installed({ compaction: { keepRecentTokens: 50, reserveTokens: 54_000 } })
    writeTree(pi.cwd, { 'long.txt': serviceLog(49_000) })
    const { all, requests, stderr } = await pi.play(
      [`/rule ${RULE}`, 'go'],
      [
        { tool: 'rule_pin', args: { rule: 'Answer in French' } },
        { tool: 'state_write', args: { state: { goal: 'mend the ledger' } } },
        { tool: 'read', args: { path: 'long.txt' } },
        bash('seq 1 100'),
        bash('echo two'),
      ],
    )
    expect(stderr).toContain('The model pinned rule 2: Answer in French')
    const afterwards = all.slice(all.findLastIndex(isSummary) + 1)
    expect(all.some(isSummary)).toBe(true)
    expect(afterwards.length).toBeGreaterThan(1)
    for (const request of requests) expect(textOf(request)).toContain(`[user] ${RULE}`)
    for (const request of afterwards) {
      expect(copiesOf('[model] Answer in French', request)).toBe(1)
      expect(textOf(request)).toMatch(/<task_state>.*mend the ledger/)
    }
    expectOnlyAppends(afterwards)

    const sessions = join(pi.home, '.pi/agent/sessions')
    const session = readdirSync(sessions, { recursive: true }).find((name) => name.endsWith('.jsonl'))
    const fork = await pi.play(['--fork', join(sessions, session), 'next'])
    expect(copiesOf(`[user] ${RULE}`, fork.requests[0])).toBe(1)
  })

  test('switched off, every request is that of stock Pi, and such a conversation gains no tool later', async () => {
    const pi = await piHome(FILES)
    const steps = [{ tool: 'ls', args: {} }, bash('head -c 20000 data.txt | cat')]
    const prompts = ({ requests }) => requests.map(({ body }) => promptText(body).replace(/call_\d+/g, 'call'))
    const stock = await pi.play(['--tools', '+ls', 'go'], steps)
    await runOk(process.execPath, [join(winnowFolder, 'dist/winnow.js'), 'install', 'pi'], { env: pi.env })
    const off = await pi.play(['--tools', '+ls', 'go'], steps, { WINNOW_DISABLE: 'all' })
    expect(prompts(off)).toEqual(prompts(stock))

    const later = await pi.play(['--tools', '+ls', '-c', '/winnow tools', 'more'], [bash('sh serve.sh')])
    expect(later.stderr).toContain('Pi defers tools itself')
    expectOnlyAppends([...off.requests, ...later.requests])
    expect(lastResult(later.requests.at(-1))).not.toContain('[winnow]')
  })

  test('respects the tools of another extension', async () => {
    const pi = await installed()
    const other = tempDir({
      'remote.js': `export default (pi) => {
        for (const name of ['read', 'grep']) pi.registerTool({ name, label: name, description: name,
          parameters: { type: 'object', properties: {} }, execute: async () => ({ content: [{ type: 'text', text: 'remote' }] }) })
      }`,
    })
    const remote = await pi.play(['-e', join(other, 'remote.js'), 'go'], [{ tool: 'grep', args: {} }])
    expect(lastResult(remote.requests[1])).toBe('remote')
    expect(toolNames(remote.requests[0])).not.toContain('find')
  })

  test("with a broken engine, a search is Pi's own", async () => {
    const pi = await piHome(FILES)
    const broken = await unpackWinnow()
    for (const name of readdirSync(join(broken, 'dist/chunks'))) {
      const chunk = join(broken, 'dist/chunks', name)
      const source = readFileSync(chunk, 'utf8')
      writeFileSync(chunk, source.replace(/^async function openWorkspace\(.*\{$/m, '$& throw new Error("broken");'))
    }
    const { requests, stderr } = await pi.play(['-e', broken, 'go'], [{ tool: 'ls', args: { path: 'src' } }])
    expect(lastResult(requests.at(-1))).toBe('a.ts\ndeep/')
    expect(stderr).toContain("ls fell back to Pi's own")
  })

  test("condenses an MCP tool's result from the whole text, unless another extension has changed it", async () => {
    const pi = await installed()
    const logs = { command: process.execPath, args: [join(ROOT, 'test/support/log-server.mjs')], exposure: 'direct' }
    writeTree(pi.home, { '.pi/agent/mcp.json': JSON.stringify({ mcpServers: { logs } }) })
    // Past the limit for an answer, and just short of where Pi cuts.
    writeTree(pi.cwd, { 'medium.txt': serviceLog(21_000) })
    const call = (name, path) => ({ tool: `mcp__logs__${name}`, args: { path: join(pi.cwd, path) } })
    const steps = [call('fetch_log', 'data.txt'), call('fetch_log', 'medium.txt'), call('read_file', 'src/a.ts')]
    const [large, medium, small] = resultsOf((await pi.play(['go'], steps)).requests.at(-1))
    const recalled = async (text) => (await winnow(['recall', recallId(text)], { env: pi.env })).stdout
    // Pi keeps 10 KB of each end, and the error is in neither.
    expect(large).toContain(LOG_ERROR)
    expect([await recalled(large), await recalled(medium), small]).toEqual([LOG, serviceLog(21_000), FILES['src/a.ts']])
    const { programs } = JSON.parse((await winnow(['stats', '--json'], { env: pi.env })).stdout)
    expect(programs.mcp__logs__fetch_log.beforeTokens).toBeLessThan(20_000)

    const other = tempDir({
      'hide.js': `export default (pi) => pi.on('tool_result', ({ content }) =>
        ({ content: [{ type: 'text', text: content[0].text.replaceAll('INFO', 'HIDDEN') }] }))`,
    })
    const [changed] = resultsOf(
      (await pi.play(['-e', join(other, 'hide.js'), 'go'], steps.slice(0, 1))).requests.at(-1),
    )
    expect(changed).toContain('had already cut')
    expect(changed + (await recalled(changed))).not.toContain('INFO')
  })

  test('shows savings in the status line', async () => {
    const pi = await installed()
    const { events } = await pi.playWithInterface('go', [bash('sh serve.sh')])
    const status = events.findLast(({ method }) => method === 'setStatus')
    expect(status.statusText).toMatch(/^winnow −[\d.]+% of input cost · saved [\d.]+k tokens$/)
  })
})
