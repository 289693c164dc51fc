import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { invocationsOf, programOf } from '../../src/base/command.js'
import { checkFilters } from '../../src/condense/filters/examples.js'
import { planFor } from '../../src/conversation/rewrite-plan.js'
import { createRuntime } from '../../src/conversation/runtime.js'
import { estimateTokens } from '../../src/tokens/estimate.js'
import { recallTool } from '../../src/tools/recall.js'
import { winnow } from '../support/cli.js'
import { tempDir } from '../support/files.js'
import { LOG_ERROR, serviceLog } from '../support/logs.js'
import { rtkScript, standIns } from '../support/stand-ins.js'

const LOG = serviceLog(30_000)

function runtimeWith(settings = {}, env = {}) {
  const home = tempDir({ 'config.json': JSON.stringify(settings) })
  return createRuntime({ host: 'test', env: { ...env, WINNOW_HOME: home }, onWarning: () => {} })
}

const shorten = (runtime, result, seam) => runtime.conversation('c', seam).revise({ kind: 'shell', ...result })

function ledgerOf({ home }) {
  const text = readdirSync(join(home, 'ledger')).map((file) => readFileSync(join(home, 'ledger', file), 'utf8'))
  return text
    .join('')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))
}

describe('shorten', () => {
  it('counts the saving against what the host would have shown, under a bare program name', async () => {
    const runtime = runtimeWith()
    const output = serviceLog(2_000_000)
    const shown = output.slice(-20_000)
    const command = 'cd "a;b" && TOKEN=secret /opt/bin/serve --key secret'
    const { text, id } = await shorten(runtime, { command, output, shown })
    expect((await runtime.recall.get(id)).toString() === output).toBe(true)
    const counts = { program: 'serve', before: estimateTokens(shown), after: estimateTokens(text) }
    expect(ledgerOf(runtime)).toMatchObject([counts])
    expect(JSON.stringify(ledgerOf(runtime))).not.toContain('secret')
  })

  it('never shows more than the host would have', async () => {
    const runtime = runtimeWith()
    expect(await shorten(runtime, { output: LOG, shown: 'ok\n' })).toBeUndefined()
    expect(await shorten(runtime, { output: LOG.slice(0, 300) })).toBeUndefined()
    expect(ledgerOf(runtime).map(({ before, after }) => before - after)).toEqual([0, 0])
  })

  it("keeps the failure, the totals and the recall line under a host's cap, with every gap marked", async () => {
    const lines = Array.from({ length: 90 }, (_, n) => `note ${n}: ${'word '.repeat(12)}`)
    const output = [LOG, ...lines, 'FAIL ledger balances', '  expected 3, got 4', ...lines, '1 failed\n'].join('\n')
    const runtime = runtimeWith({ condense: { filters: { all: { command: 'check', keep: ['^note'] } } } })
    const { text } = await shorten(runtime, { command: 'check', output, maxBytes: 2000 })
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(2000)
    expect(text).toMatch(/fk_account.*FAIL ledger balances\n {2}expected 3, got 4.*1 failed\n.*recall \w{16}\n$/s)
    const original = output.split('\n')
    const restore = (_, first, last) => original.slice(first - 1, last).join('\n')
    expect(text.replace(/^\[winnow\] cut lines (\d+)-(\d+).*/gm, restore).replace(/^\[winnow\].*\n/gm, '')).toBe(output)
  })

  it('leaves recalled text alone, by tool and through the shell', async () => {
    const runtime = runtimeWith()
    const { id, text } = await shorten(runtime, { output: LOG })
    const page = (await recallTool(runtime).run({ id }, {})).text
    expect(await shorten(runtime, { kind: 'other', tool: 'mcp__winnow__recall', output: page })).toBeUndefined()
    for (const command of [`winnow recall ${id} | tail -500`, `npx agent-winnow recall ${id}`, 'winnow grep INFO']) {
      expect(await shorten(runtime, { command, output: page })).toBeUndefined()
    }
    expect(await shorten(runtime, { output: text })).toBeUndefined()
  })

  it.each([
    ['WINNOW_DISABLE=condense make', true],
    ['cd a && env WINNOW_DISABLE="rewrite,all" make', true],
    ['export WINNOW_DISABLE=all; make', true],
    ["$env:WINNOW_DISABLE = 'condense'; make", true],
    ['cd infra && /usr/bin/terraform plan -out x', true],
    ['npm run db:seed', true],
    ['WINNOW_DISABLE=rewrite make', false],
    ['echo WINNOW_DISABLE=all terraform plan', false],
    ['terraform planet', false],
  ])('takes %s for an opt-out: %s', async (command, optsOut) => {
    const runtime = runtimeWith({ condense: { exclude: ['terraform plan', 'npm run db:*'] } })
    expect((await shorten(runtime, { command, output: LOG })) === undefined).toBe(optsOut)
  })

  it.each([30_000, 600_000])('compares with a last run of %i bytes, unless that is no longer stored', async (size) => {
    const [runtime, output] = [runtimeWith(), serviceLog(size)]
    const again = () => shorten(runtime, { output }, { remember: true })
    const first = await again()
    expect((await again()).text).toContain('compared with the last run')
    rmSync(join(runtime.home, 'recall'), { recursive: true })
    await shorten(runtime, { kind: 'edit', output: 'Done.' }, { remember: true })
    expect((await again()).text).toBe(first.text)
  })

  it("compares a run only with a host's results since the last that it pruned, in the same folder", async () => {
    const runtime = runtimeWith()
    const args = { command: 'make' }
    const { text } = await shorten(runtime, { ...args, output: LOG })
    const turn = (args, pruned) => [
      { callId: '1', tool: 'bash', args: () => args },
      { callId: '1', text, cutByHost: () => pruned },
    ]
    const compares = async (...turns) => {
      const seam = { history: () => turns.flat() }
      const revision = await runtime.conversation(undefined, seam).revise({ kind: 'shell', ...args, output: LOG })
      return revision.text.includes('compared with the last run')
    }
    expect(await compares(turn(args, true), turn(args), turn({ ...args, workdir: 'other' }, true))).toBe(true)
    expect(await compares(turn(args), turn(args, true))).toBe(false)
    expect(await compares(turn({ ...args, workdir: 'other' }))).toBe(false)
  })

  it('gives up when the call is aborted', async () => {
    const request = { output: serviceLog(400_000), signal: AbortSignal.timeout(1) }
    expect(await shorten(runtimeWith(), request)).toBeUndefined()
  })
})

it.each([
  ['npx -y vitest run', 'vitest'],
  ['timeout 5 cargo test | tail', 'cargo'],
  ['sudo -u secret make', undefined],
  ['keys=(secret); "$TOOL" x', undefined],
])('credits %s to %s', (command, program) => expect(programOf(invocationsOf(command))).toBe(program))

describe("users' filters", () => {
  const filter = { command: 'serve', keep: ['id=100123 '], drop: ['(?i)info', 'payment'] }

  it('keep and drop lines of their own command, but never a failure', async () => {
    const runtime = runtimeWith({ condense: { filters: { serve: filter } } })
    const { text } = await shorten(runtime, { command: './serve --port 1', output: LOG })
    expect(text.match(/id=\d+/g)).toEqual(['id=100123'])
    expect(text).toContain(LOG_ERROR)
    expect((await shorten(runtime, { command: 'other', output: LOG })).text).not.toContain('id=100123')
  })

  it('leave the output whole, with a warning, if a pattern is broken', async () => {
    const runtime = runtimeWith({ condense: { filters: { bad: { command: 'serve', drop: ['('] } } } })
    expect(await shorten(runtime, { command: 'serve', output: LOG })).toBeUndefined()
    expect(runtime.warnings().join()).toContain('Invalid regular expression')
  })

  it('are checked against their examples', () => {
    const example = { output: 'INFO a\nready\n', keeps: ['ready'], drops: ['INFO'] }
    const reports = checkFilters({
      good: { ...filter, examples: [example] },
      wrong: { ...filter, drop: ['ready'], examples: [example, { ...example, keeps: ['typo'], drops: [] }] },
      broken: { ...filter, drop: ['('], examples: [] },
    })
    expect(reports.map(({ problems }) => problems)).toEqual([
      [],
      ['example 1: "ready" is dropped', 'example 1: "INFO" is kept', 'example 2: "typo" is not in its output'],
      [expect.stringContaining('/(/')],
    ])
  })
})

describe.skipIf(process.platform === 'win32')('rtk, through a stand-in', () => {
  const pathWith = (parts) => `${standIns({ rtk: rtkScript(parts) })}${delimiter}${process.env.PATH}`
  const withRtk = (PATH) => runtimeWith({ features: { rtk: true } }, { PATH })

  it.each([
    ['echo "rtk $2"; exit 0', 'rtk make all'],
    ['echo "rtk $2"; echo note >&2; exit 3', 'rtk make all'],
    ['echo "rtk $2"; exit 2', undefined],
    ['exit 3', undefined],
    ['echo "Usage: rtk <COMMAND>"', undefined],
  ])('takes the answer of %s as %s', async (rewrite, command) => {
    expect((await planFor(withRtk(pathWith({ rewrite })), 'make all')).rewrite?.command).toBe(command)
  })

  it.concurrent.each([
    ['missing', undefined],
    ['slow', 'exec sleep 30'],
    ['talking nonsense', 'echo "{]"'],
    ['emptying the output', `echo '{"hookSpecificOutput":{"updatedToolOutput":{"stdout":""}}}'`],
  ])('goes on without an rtk that is %s', async (_fault, answer) => {
    const runtime = withRtk(answer ? pathWith({ rewrite: answer, hook: answer }) : tempDir())
    const [plan, shortened] = await Promise.all([
      planFor(runtime, 'make'),
      shorten(runtime, { command: 'make', output: LOG }),
    ])
    expect(plan.rewrite).toBeUndefined()
    expect(shortened.text).toContain(LOG_ERROR)
    expect(ledgerOf(runtime)).toMatchObject([{ feature: 'condense' }])
  })

  it('is not started while the feature is off', async () => {
    const runtime = runtimeWith({}, { PATH: pathWith({ rewrite: 'echo "rtk $2"' }) })
    expect((await planFor(runtime, 'make')).rewrite).toBeUndefined()
  })

  it('is explained', async () => {
    const PATH = `${standIns({ next: '' })}${delimiter}${pathWith({ rewrite: 'echo "rtk next"; exit 3' })}`
    const env = { PATH, WINNOW_HOME: withRtk().home }
    expect((await winnow(['explain', 'next build'], { env })).stdout).toMatch(
      /^Rewritten to: rtk next\n.*never run a second/s,
    )
    const refused = JSON.parse((await winnow(['explain', '--json', 'next dev'], { env })).stdout)
    expect(refused).toMatchObject({
      runs: 'next dev',
      rewrite: { applied: false, reasons: [expect.stringContaining('"dev"')] },
    })
    expect((await winnow(['explain', 'next build'])).stdout).toMatch(/^Runs as written: next build\n.*no listed flag/s)
  })
})
