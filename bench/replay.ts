// Replays recorded conversations through Winnow and prices them against stock, with the code that `winnow audit` uses.
// Usage: npm run bench -- replay FILE [--hosts NAME,…] [--losses] [--json] [--check]
// The first table has every lever, by the agent that was recorded. The second has the levers of each host, on all the
// conversations. `--check` fails if a figure in it is worse than docs/benchmarks.md states.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { ROOT } from '../scripts/paths.js'
import { type Outcome, replay } from '../src/audit/replay/replay.js'
import { presenterFor, replayRuntime, SEAMS, type SeamName } from '../src/audit/replay/seams.js'
import { withScratchFolder } from '../src/audit/scratch.js'
import { type Recorded, readRecorded, tokens } from './replay/data.js'
import { figuresOf, type HostFigures, ROW_NAMES, regressions, tableOf } from './replay/figures.js'

const PAGE = 'docs/benchmarks.md'

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    hosts: { type: 'string' },
    losses: { type: 'boolean' },
    json: { type: 'boolean' },
    check: { type: 'boolean' },
  },
})
const names = [...new Set(['library', ...(flags.hosts?.split(',') ?? Object.keys(ROW_NAMES))])] as SeamName[]
if (positionals.length !== 1 || names.some((name) => !Object.hasOwn(SEAMS, name))) {
  console.error(`Usage: npm run bench -- replay FILE [--hosts ${Object.keys(SEAMS)}] [--losses] [--json] [--check]`)
  process.exit(2)
}

/** Hosts with the same levers share one replay. */
const replays = new Map<object, Outcome[]>()

async function replayAll(conversations: Recorded[], home: string, name: SeamName): Promise<Outcome[]> {
  if (!replays.has(SEAMS[name])) {
    const runtime = replayRuntime(home)
    const outcomes: Outcome[] = []
    for (const { id, recording, scale } of conversations) {
      outcomes.push(await replay(recording, presenterFor(runtime, name, id), { tokens, scale }))
    }
    replays.set(SEAMS[name], outcomes)
  }
  return replays.get(SEAMS[name])!
}

function printLosses(conversations: Recorded[], outcomes: Outcome[], name: SeamName): void {
  for (const [index, { losses }] of outcomes.entries()) {
    for (const { result, fact } of losses) {
      const call = (result.command ?? result.tool).slice(0, 100).replace(/\s+/g, ' ')
      console.log(`${name} ${conversations[index]!.id.slice(0, 8)} ${call} => ${fact.slice(0, 100)}`)
    }
  }
}

const conversations = readRecorded(positionals[0]!)
const hosts: HostFigures = {}
await withScratchFolder(async (home) => {
  for (const name of names) {
    const outcomes = await replayAll(conversations, home, name)
    hosts[name] = figuresOf(outcomes)
    if (flags.losses && (flags.hosts || name === 'library')) printLosses(conversations, outcomes, name)
  }
})
const byAgent = [...new Set(conversations.map(({ agent }) => agent))].map((agent) => {
  const outcomes = replays.get(SEAMS.library)!.filter((_, index) => conversations[index]!.agent === agent)
  return [agent, figuresOf(outcomes)]
})
const agents = { all: hosts.library, ...Object.fromEntries(byAgent) }
if (flags.json) console.log(JSON.stringify({ ...agents, hosts }))
else {
  console.table(agents)
  console.log(`\n${tableOf(hosts)}\n`)
}
if (flags.check) {
  const faults = regressions(hosts, readFileSync(join(ROOT, PAGE), 'utf8'))
  console.error(
    faults.length > 0
      ? `The replay is not as ${PAGE} says.\n${faults.join('\n')}`
      : `No figure is worse than ${PAGE} states.`,
  )
  if (faults.length > 0) process.exitCode = 1
}
