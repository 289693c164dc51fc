// What replaces a range of history: the first message if the range holds it, then a summary or an eviction marker.
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { ContentBlock, Message } from '@deepseek-ai/dsh-llm'
import type { Session } from '@deepseek-ai/dsh-session'
import type { DshHost } from '../host.js'
import type { Summary } from './engine.js'
import { evict, evicts } from './evict.js'
import { cutToFit, findHolder, type Holder, isCheckpoint, quote, tokensOf } from './first-message.js'

export interface Compaction {
  agent: Agent
  /** The range to replace. */
  messages: readonly Message[]
  /** How many tokens may be kept word for word. */
  room: number
  /** The host's own summarizer. */
  summarize(messages: readonly Message[]): Promise<Summary>
}

const NO_MODEL = { provider: 'winnow', model: 'none' }

async function keptOf(host: DshHost, { agent, room }: Compaction, holder: Holder): Promise<readonly ContentBlock[]> {
  if (tokensOf(holder.kept) <= room) return holder.kept
  const { runtime, ownTools } = host
  // The text is cut even if it cannot be stored: the conversation could not go on, and the host's log still has it.
  return cutToFit(holder.original, room, async (text) =>
    ownTools.has(agent, 'recall') ? runtime.conversation(agent.session.id).store(text) : undefined,
  )
}

function withoutFirstMessage(messages: readonly Message[], holder: Holder | undefined): Message[] {
  return messages.flatMap((message) => {
    // From 0.1.7 the summarizer's input starts with the system prompt, which is not part of the range.
    if (message.role === 'system') return []
    if (message !== holder?.message) return [message]
    return isCheckpoint(message) ? [{ ...message, content: holder.around.flat() }] : []
  })
}

/** From the start of the history, spared message included: the summarizer needs the task, and the prefix is cached. */
function summarizerInput(session: Session, range: readonly Message[]): readonly Message[] {
  const history = session.deriveMessages()
  const end = history.findIndex(({ id }) => id === range.at(-1)?.id)
  return end < 0 ? range : history.slice(0, end + 1)
}

/** A first message that overflows the model would overflow the summarizer too. */
function withCut(messages: readonly Message[], holder: Holder, kept: readonly ContentBlock[]): Message[] {
  const [before, after] = holder.around
  const content = isCheckpoint(holder.message) ? [...before, ...quote(kept), ...after] : [...kept]
  return messages.map((message) => (message.id === holder.message.id ? { ...message, content } : message))
}

async function evictIfOn(host: DshHost, { agent, room }: Compaction, rest: Message[]): Promise<Summary | undefined> {
  if (!evicts(host, agent)) return undefined
  const { session } = agent
  try {
    const first = tokensOf(findHolder(session, session.deriveMessages())?.kept ?? [])
    // Half of what the first message leaves, so that the next compaction is some way off.
    return { ...NO_MODEL, summary: await evict(host, session, rest, (room - (first > room ? room / 2 : first)) / 2) }
  } catch (error) {
    host.runtime.warn('history cannot be evicted, so it is summarized', error)
    return undefined
  }
}

export async function writeCheckpoint(host: DshHost, compaction: Compaction): Promise<Summary> {
  const { agent, messages, summarize } = compaction
  const { session } = agent
  const holder = findHolder(session, messages)
  const kept = holder && (await keptOf(host, compaction, holder))
  const rest = withoutFirstMessage(messages, holder)

  let result = rest.length === 0 ? { ...NO_MODEL, summary: [] } : await evictIfOn(host, compaction, rest)
  if (!result) {
    const input = summarizerInput(session, messages)
    result = await summarize(holder && kept && kept !== holder.kept ? withCut(input, holder, kept) : input)
  }
  return kept ? { ...result, summary: [...quote(kept), ...result.summary] } : result
}
