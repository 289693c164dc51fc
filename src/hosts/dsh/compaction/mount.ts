// Winnow runs no compaction engine of its own. It overrides, on the host's instance, the methods that the host calls
// dynamically for subclasses. So the user's thresholds, summarizer model and retries hold, /compact is covered, and a
// preset without compaction stays without.
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { Message } from '@deepseek-ai/dsh-llm'
import type { Session } from '@deepseek-ai/dsh-session'
import { MIN_ROOM_TOKENS } from '../../../memory/index.js'
import { eventAt } from '../compat.js'
import type { DshHost } from '../host.js'
import { writeCheckpoint } from './checkpoint.js'
import { type Engine, engineOf, override, roomIn } from './engine.js'
import { findHolder, isCheckpoint, tokensOf } from './first-message.js'
import { storeTrimmed } from './pruner.js'

export const needs = ['agents', 'tokenMeter']

/** Less room than the window suggests, while recovering from a provider's refusal. */
const provenRoom = new WeakMap<Session, number>()

function roomOf(session: Session, engine: Engine): number {
  return Math.min(roomIn(session, engine), provenRoom.get(session) ?? Number.POSITIVE_INFINITY)
}

function messageAt(session: Session, seq: number): Message[] {
  const event = eventAt(session, seq)
  return event?.type === 'user/message' ? [event.data] : []
}

function isActive({ runtime }: DshHost): boolean {
  return runtime.enabled('pins') || runtime.enabled('evict')
}

/** Whether the node at `seq` is the first message itself, and fits. */
function isSpared(session: Session, engine: Engine, seq: number): boolean {
  const holder = findHolder(session, messageAt(session, seq))
  return !!holder && !isCheckpoint(holder.message) && tokensOf(holder.kept) <= roomOf(session, engine)
}

function adopt(host: DshHost, engine: Engine): void {
  const { ctx, runtime } = host

  override(ctx, engine, 'compactRegion', (stock) => async (start, end, agent, signal) => {
    const { session } = agent
    let spared = false
    try {
      spared = isActive(host) && isSpared(session, engine, start)
    } catch (error) {
      runtime.warn('compaction does not spare the first message', error)
    }
    if (spared && start === end) throw new Error('only the first message is left to compact, and Winnow keeps it')
    const { nodes } = session.surface
    return stock.call(engine, spared ? nodes[nodes.indexOf(start) + 1]! : start, end, agent, signal)
  })

  override(ctx, engine, 'summarize', (stock) => async (input, agent, signal) => {
    let asked = false
    const summarize: (messages: readonly Message[]) => ReturnType<Engine['summarize']> = (messages) => {
      asked = true
      return stock.call(engine, { ...input, messages }, agent, signal)
    }
    try {
      if (!isActive(host)) return summarize(input.messages)
      const room = roomOf(agent.session, engine)
      return await writeCheckpoint(host, { agent, messages: input.messages, room, summarize })
    } catch (error) {
      // The summarizer's own failure is the host's to handle, and asking again would be paid for twice.
      if (asked) throw error
      runtime.warn('compaction does not spare the first message', error)
      return summarize(input.messages)
    }
  })
}

/**
 * The last resort when the host has given up on an overflow: the window was unknown or wrong, or the first message is
 * all there is. Cuts that message if it is most of the history. Each call quarters it, so the retries end.
 */
async function cutAfterOverflow({ ctx }: DshHost, agent: Agent, signal: AbortSignal): Promise<boolean> {
  const { session } = agent
  const engine = engineOf(ctx, agent)
  const holder = findHolder(session, session.deriveMessages())
  if (!engine?.config.auto || !holder) return false
  const { tokenMeter } = ctx
  const size = tokensOf(holder.kept)
  const share = tokenMeter.estimateMessage(holder.message) / tokenMeter.measure(session).surfaceTokens
  if (size < 2 * MIN_ROOM_TOKENS || share < 0.5) return false
  const seq = session.surface.nodes.find((node) => messageAt(session, node)[0]?.id === holder.message.id)!
  provenRoom.set(session, size / 2)
  await engine.compactRegion(seq, seq, agent, signal).finally(() => provenRoom.delete(session))
  return true
}

export function mount(host: DshHost): void {
  const { ctx, runtime } = host
  const adopted = new WeakSet<Engine>()

  // Every compaction happens in a turn or a command, and by then the agent has its preset.
  ctx.on('session/event', (session, { type }) => {
    if (type !== 'turn/start' && type !== 'command/run') return
    try {
      const agent = ctx.agents.get(session.id)
      const engine = agent && engineOf(ctx, agent)
      if (!engine || adopted.has(engine)) return
      adopted.add(engine)
      adopt(host, engine)
      storeTrimmed(host, engine, agent)
    } catch (error) {
      runtime.warn('compaction does not spare the first message', error)
    }
  })

  // Not prepended: the listener that restores the pins must see this retry.
  ctx.on('agent/request-error', async ({ agent, failure, signal }, next) => {
    const action = await next()
    if (action || failure.code !== 'CONTEXT_WINDOW_EXCEEDED' || signal.aborted || !isActive(host)) return action
    try {
      return (await cutAfterOverflow(host, agent, signal)) ? { kind: 'retry' } : action
    } catch (error) {
      if (!signal.aborted) runtime.warn('a first message that does not fit could not be cut', error)
      return action
    }
  })
}
