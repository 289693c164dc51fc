// Mixed calls with edits in between, in one process of the real DSH. Fails if an answer is wrong or a resource grows.
// npm run bench -- soak [CALLS]
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { transformSync } from 'esbuild'
import { installDsh } from '../test/harness/dsh/installation.js'
import { play } from '../test/harness/dsh/play.js'
import { ensureFixture } from '../test/harness/fixtures.js'
import { copyCode } from './e2e/repository.js'
import type { Sample } from './soak/plugin.js'
import { CALLS_PER_ROUND, ROUNDS_PER_CONVERSATION, soakSteps } from './soak/rounds.js'
import { printTable, whole } from './tools/table.js'

const MIB = 1 << 20
const CALLS_PER_CONVERSATION = CALLS_PER_ROUND * ROUNDS_PER_CONVERSATION
/** The run is cut into this many parts. The first is the warm-up, and the last is compared with the second. */
const PARTS = 5
const TIMEOUT_MS = 3_600_000

/** `slack` is the growth that counts as noise. The allocator returns pages late, so resident memory gets the most. */
const RESOURCES: { key: keyof Sample; name: string; unit: number; slack: number }[] = [
  { key: 'heap', name: 'Heap after a collection, MiB', unit: MIB, slack: 4 },
  { key: 'buffers', name: 'Buffers, MiB', unit: MIB, slack: 2 },
  { key: 'workers', name: "Workers' heaps and buffers, MiB", unit: MIB, slack: 32 },
  { key: 'resident', name: 'Resident memory, MiB', unit: MIB, slack: 32 },
  { key: 'threads', name: 'Threads', unit: 1, slack: 0 },
  { key: 'watches', name: 'inotify watches', unit: 1, slack: 0 },
  { key: 'descriptors', name: 'File descriptors', unit: 1, slack: 0 },
]

async function soak(conversations: number): Promise<Sample[]> {
  const dsh = await installDsh({ settings: { features: { find: true } } })
  try {
    copyCode(join(await ensureFixture('dsh'), 'node_modules/@deepseek-ai'), join(dsh.cwd, 'packages'))
    const source = readFileSync(new URL('./soak/plugin.ts', import.meta.url), 'utf8')
    const { commands, agentRequests } = await play(dsh, {
      plugins: { soak: transformSync(source, { loader: 'ts' }).code },
      turns: [`/soak ${conversations}`],
      steps: soakSteps(dsh.cwd, conversations),
      timeoutMs: TIMEOUT_MS,
    })
    if (commands[0]?.kind !== 'success' || agentRequests.length !== conversations * (ROUNDS_PER_CONVERSATION + 1)) {
      throw new Error(`The soak stopped after ${agentRequests.length} requests: ${commands[0]?.text}`)
    }
    return JSON.parse(commands[0].text!)
  } finally {
    dsh.dispose()
  }
}

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]!

const calls = Number(process.argv[2] ?? 10_000)
const perPart = calls / CALLS_PER_CONVERSATION / PARTS
if (process.platform !== 'linux') throw new Error('The soak reads /proc, so it needs Linux.')
if (!Number.isInteger(perPart) || perPart < 1) {
  throw new Error(`Give a number of calls that is a multiple of ${CALLS_PER_CONVERSATION * PARTS}.`)
}

const samples = await soak(perPart * PARTS)
const rows = RESOURCES.map(({ key, name, unit, slack }) => {
  const values = samples.map((sample) => sample[key] / unit)
  const medians = Array.from({ length: PARTS }, (_, part) => median(values.slice(part * perPart, (part + 1) * perPart)))
  const grows = medians.at(-1)! - medians[1]! > slack
  if (grows) process.exitCode = 1
  const cells = medians.map((value, part) => [
    `To ${whole(((part + 1) * calls) / PARTS)}`,
    value.toFixed(unit > 1 ? 1 : 0),
  ])
  return { Resource: name, ...Object.fromEntries(cells), Verdict: grows ? 'GROWS' : 'flat' }
})
printTable(`${whole(calls)} calls in one DSH process, each answer checked. Medians of each part of the run:`, rows)
