// A DSH plugin for `/soak N`: it opens, plays and closes N conversations, and samples the host's process after each.
// It is compiled into the profile, where host packages resolve.
import { randomUUID } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-commands'
import { createUserMessage } from '@deepseek-ai/dsh-llm'
import { SessionId } from '@deepseek-ai/dsh-session'

export type Sample = Record<'heap' | 'workers' | 'buffers' | 'resident' | 'threads' | 'watches' | 'descriptors', number>

export const inject = ['agentDefaultModel', 'agents', 'sessions', 'commands']

function watchesOn(descriptor: string): number {
  try {
    return readFileSync(`/proc/self/fdinfo/${descriptor}`, 'utf8').match(/^inotify /gm)?.length ?? 0
  } catch {
    return 0 // It was closed after the listing, as the listing's own always is.
  }
}

/** What the worker threads have committed for their heaps and buffers. They cannot be made to collect first. */
function workerMemory(): number {
  type Report = { workers: { javascriptHeap: { totalCommittedMemory: number; externalMemory: number } }[] }
  Object.assign(process.report, { excludeNetwork: true })
  const heaps = (process.report.getReport() as Report).workers.map(({ javascriptHeap }) => javascriptHeap)
  return heaps.reduce((sum, heap) => sum + heap.totalCommittedMemory + heap.externalMemory, 0)
}

/** Without the pages of mapped files: the kernel drops those at will, which could hide growth. */
function residentMemory(): number {
  return Number(/^RssAnon:\s+(\d+)/m.exec(readFileSync('/proc/self/status', 'utf8'))![1]) * 1024
}

function sample(): Sample {
  const { heapUsed, external } = process.memoryUsage()
  const descriptors = readdirSync('/proc/self/fd')
  return {
    heap: heapUsed,
    buffers: external,
    workers: workerMemory(),
    resident: residentMemory(),
    threads: readdirSync('/proc/self/task').length,
    watches: descriptors.reduce((sum, descriptor) => sum + watchesOn(descriptor), 0),
    descriptors: descriptors.length,
  }
}

async function converse(ctx: Context): Promise<void> {
  const { provider, model } = ctx.get('agentDefaultModel').currentSelection()
  const sessionId = SessionId(`session-${randomUUID()}`)
  const handle = await ctx.agents.create({ agentOptions: { provider, model }, sessionId, meta: { cwd: process.cwd() } })
  handle.agent.followup(createUserMessage({ content: [{ type: 'text', text: 'go' }], source: { kind: 'user' } }))
  await handle.agent.whenIdle()
  await ctx.sessions.flush(handle.agent.session)
  await handle.dispose()
}

export function apply(ctx: Context): void {
  setFlagsFromString('--expose-gc')
  const collectGarbage: () => void = runInNewContext('gc')
  ctx.commands.register({
    name: 'soak',
    description: 'Play conversations and sample the process',
    async handler({ rawInput }) {
      const samples: Sample[] = []
      while (samples.length < Number(rawInput)) {
        await converse(ctx)
        collectGarbage()
        collectGarbage() // Dead buffers are freed in the background, and count until the next collection starts.
        samples.push(sample())
      }
      return { kind: 'success', text: JSON.stringify(samples) }
    },
  })
}
