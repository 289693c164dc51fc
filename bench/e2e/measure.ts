import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { SessionEvent } from '@deepseek-ai/dsh-session'
import { type Dsh, installDsh } from '../../test/harness/dsh/installation.js'
import { contextWindow, play } from '../../test/harness/dsh/play.js'
import type { Counter } from '../tokens/tokenizers.js'
import { scriptFor, type Transcript } from './agent.js'
import { type Usage, usageOf } from './cost.js'
import { GIT_ENV } from './repository.js'
import type { Task } from './task.js'

export interface Setup {
  name: string
  /** Winnow's switches. Without them, Winnow is not installed. */
  features?: Record<string, boolean>
  /** In tokens. Without it, the host's own. */
  window?: number
}

export interface Measured extends Usage, Transcript {
  facts: number
  compactions: number
  /** Old results that DSH cut down, which it tries before it compacts. */
  pruned: number
  toolMs: number
  /** The positions of the acts with a call that the host marked as an error, or that exited with a code. */
  failed: number[]
}

/** For each call in order, how long it took and whether it was an error. Pruning logs an old result a second time. */
function outcomesIn(events: SessionEvent[]): { ms: number; isError: boolean }[] {
  const results = events.filter((event) => event.type === 'tool/result')
  return events
    .filter((event) => event.type === 'tool/call')
    .map((call) => {
      const { time, data } = results.find((result) => result.data.message.content[0].toolCallId === call.data.callId)!
      return { ms: time - call.time, isError: data.message.content[0].isError === true }
    })
}

function serverRow(serverName: string, command: string, args: string[]): object {
  const config = { transport: 'stdio', serverName, command, args }
  return { insert: [{ id: `mcp-${serverName}`, name: '@deepseek-ai/dsh-mcp-client', config }] }
}

async function playIn(dsh: Dsh, scratch: string, task: Task, { window }: Setup, count: Counter): Promise<Measured> {
  const servers = await task.prepare(scratch)
  writeFileSync(join(dsh.env.HOME!, '.npmrc'), 'offline=true\nupdate-notifier=false\n')

  const patch = Object.entries(servers).map(([name, args]) => serverRow(name, dsh.node, args))
  if (window) patch.push(contextWindow(window))
  const acts = task.acts(scratch)
  const { steps, transcript } = scriptFor(acts)
  const { requests, events } = await play(dsh, { turns: [task.request], steps, patch, env: GIT_ENV })

  const outcomes = outcomesIn(events)
  const failures = transcript.turns.filter(
    ({ result }, n) => outcomes[n]!.isError || /^\[exit code: \d+\]$/m.test(result),
  )
  const countOf = (type: string): number => events.filter((event) => event.type === type).length
  const bodies = requests.map(({ body }) => body)
  return {
    ...usageOf(bodies, count),
    ...transcript,
    facts: acts.flatMap(({ needs }) => needs).length,
    compactions: countOf('compaction/summary'),
    pruned: countOf('compaction/prune'),
    toolMs: outcomes.reduce((sum, { ms }) => sum + ms, 0),
    failed: failures.map(({ act }) => act),
  }
}

/** Plays `task` through the real DSH, on a fresh copy of its files. */
export async function measure(task: Task, setup: Setup, count: Counter): Promise<Measured> {
  const { features } = setup
  const dsh = await installDsh({ winnow: features !== undefined, settings: { features } })
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'winnow-e2e-')))
  try {
    return await playIn({ ...dsh, cwd: join(scratch, 'repo') }, scratch, task, setup, count)
  } finally {
    dsh.dispose()
    rmSync(scratch, { recursive: true, force: true })
  }
}
