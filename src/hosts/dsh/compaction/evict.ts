import type { Agent } from '@deepseek-ai/dsh-agent'
import type { ContentBlock, Message } from '@deepseek-ai/dsh-llm'
import type { Session } from '@deepseek-ai/dsh-session'
import type {} from '@deepseek-ai/dsh-token-meter'
import type { DshHost } from '../host.js'
import { historyOf } from './history.js'

/** The host's meter counts four characters as a token. */
const CHARS_PER_TOKEN = 4
/** The host's frame around a checkpoint and ours around the first message, with some to spare. */
const FRAME_TOKENS = 150

/** Nothing is evicted from a model that could not recall it. */
export function evicts({ runtime, ownTools }: DshHost, agent: Agent | undefined): boolean {
  return runtime.enabled('evict') && ownTools.has(agent, 'recall')
}

/** Stores `messages`, and resolves with the marker that takes their place. It may take about `room` tokens. */
export async function evict(
  { ctx, runtime }: DshHost,
  session: Session,
  messages: readonly Message[],
  room: number,
): Promise<ContentBlock[]> {
  const { tokenMeter } = ctx
  const replaced = messages.reduce((sum, message) => sum + tokenMeter.estimateMessage(message), 0)
  const marker = await runtime.conversation(session.id).evict({
    history: historyOf(session, messages),
    maxTokens: room,
    maxCharacters: (replaced - FRAME_TOKENS) * CHARS_PER_TOKEN,
  })
  return marker.map((text) => ({ type: 'text', text }))
}
