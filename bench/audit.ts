// `npm run bench -- audit FILE [GIGABYTES]`: the built `winnow audit` beside ccusage, over the recorded conversations in
// FILE, written out as transcripts and repeated to that size. It fails if their totals differ. Needs GNU time.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { ROOT } from '../scripts/paths.js'
import { withScratchFolder } from '../src/audit/scratch.js'
import type { Json } from '../src/audit/transcript.js'
import { ensureFixture } from '../test/harness/fixtures.js'
import { run } from '../test/harness/process.js'
import { writeTranscripts } from './audit/transcripts.js'
import { readPublished } from './replay/data.js'

const [file, gigabytes = '1'] = process.argv.slice(2)
if (!file || !(Number(gigabytes) >= 0)) {
  console.error('Usage: npm run bench -- audit FILE [GIGABYTES]')
  process.exit(2)
}

const winnow = [join(ROOT, 'dist/winnow.js'), 'audit', '--json']
const ccusage = [
  join(await ensureFixture('ccusage'), 'node_modules/ccusage/src/cli.js'),
  'monthly',
  '--json',
  '--offline',
]

/** `megabytes` is the peak memory of the largest process. */
async function measure(home: string, args: string[], tokensIn: (report: Json) => object) {
  const timed = ['-f', '%e %U %S %M', process.execPath, ...args]
  const { stdout, stderr, exitCode } = await run('/usr/bin/time', timed, { cwd: home, env: { HOME: home } })
  assert.equal(exitCode, 0, stderr)
  const [seconds = 0, user = 0, system = 0, kilobytes = 0] = stderr.trim().split('\n').at(-1)!.split(' ').map(Number)
  return {
    seconds,
    cpu: Number((user + system).toFixed(1)),
    megabytes: Math.round((kilobytes * 1024) / 1e6),
    tokens: tokensIn(JSON.parse(stdout)),
  }
}

const ours = ({ tokens: { input, cached, output } }: Json): object => ({ input, cached, output })
const theirs = ({ totals }: Json): object => ({
  input: totals.inputTokens + totals.cacheCreationTokens + totals.cacheReadTokens,
  cached: totals.cacheReadTokens,
  output: totals.outputTokens,
})

await withScratchFolder(async (home) => {
  const bytes = writeTranscripts(home, readPublished(file), Number(gigabytes) * 1e9)
  const peer = await measure(home, ccusage, theirs)
  const runs = {
    'ccusage monthly': peer,
    'winnow audit --replay none': await measure(home, [...winnow, '--replay', 'none'], ours),
    'winnow audit': await measure(home, winnow, ours),
  }
  console.log(`${(bytes / 1e9).toFixed(2)} GB of transcripts`)
  const rows = Object.entries(runs).map(([name, { seconds, cpu, megabytes, tokens }]) => [
    name,
    { seconds, 'times ccusage': Number((seconds / peer.seconds).toFixed(1)), 'CPU seconds': cpu, megabytes, ...tokens },
  ])
  console.table(Object.fromEntries(rows))
  for (const { tokens } of Object.values(runs)) assert.deepEqual(tokens, peer.tokens)
})
