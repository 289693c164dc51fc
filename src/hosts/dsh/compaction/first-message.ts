// The first message stays where it is when it opens the range to compact. Where the host fixes the range, as it does
// for /compact, the checkpoint quotes it, and each later checkpoint takes the quotation over.
import * as compaction from '@deepseek-ai/dsh-compaction'
import type { ContentBlock, Message } from '@deepseek-ai/dsh-llm'
import type { Session } from '@deepseek-ai/dsh-session'
import { cutFirstMessage, FIRST_MESSAGE_CLOSE, FIRST_MESSAGE_OPEN } from '../../../memory/index.js'
import { estimateTokens } from '../../../tokens/estimate.js'
import { eventAt, inheritedEvents, isFromUser, textOf } from '../compat.js'

/** A message of the history that is the first message or quotes it. */
export interface Holder {
  message: Message
  /** The first message as it was sent. */
  original: Message
  /** What `message` holds of it. */
  kept: readonly ContentBlock[]
  /** The content of `message` before and after the quotation. Empty if it is the first message itself. */
  around: [before: ContentBlock[], after: ContentBlock[]]
}

/** A subagent that was forked from a conversation starts with that history, but its task is its own first message. */
function firstMessage(session: Session): Message | undefined {
  for (let seq = session.header.origin === 'subagent' ? inheritedEvents(session) : 0; seq < session.seq; seq++) {
    const event = eventAt(session, seq)
    if (event?.type === 'user/message' && isFromUser(event.data)) return event.data
  }
  return undefined
}

export function isCheckpoint(message: Message): boolean {
  return compaction.isCompactCheckpointSource(message.source)
}

function quotationIn(message: Message, original: Message): Holder | undefined {
  const { content } = message
  const place = (mark: string): number => content.findIndex((block) => block.type === 'text' && block.text === mark)
  const [open, close] = [place(FIRST_MESSAGE_OPEN), place(FIRST_MESSAGE_CLOSE)]
  if (open < 0 || close < open) return undefined
  const kept = content.slice(open + 1, close)
  return { message, original, kept, around: [content.slice(0, open), content.slice(close + 1)] }
}

export function findHolder(session: Session, messages: readonly Message[]): Holder | undefined {
  const original = firstMessage(session)
  if (!original) return undefined
  const message = messages.find(({ id }) => id === original.id)
  if (message) return { message, original, kept: message.content, around: [[], []] }
  return messages.filter(isCheckpoint).flatMap((checkpoint) => quotationIn(checkpoint, original) ?? [])[0]
}

export function tokensOf(content: readonly ContentBlock[]): number {
  return estimateTokens(textOf(content))
}

export function quote(content: readonly ContentBlock[]): ContentBlock[] {
  return [{ type: 'text', text: FIRST_MESSAGE_OPEN }, ...content, { type: 'text', text: FIRST_MESSAGE_CLOSE }]
}

/** What stays of a first message that does not fit. `store` resolves with a recall id if the model can use one. */
export async function cutToFit(
  { content }: Message,
  room: number,
  store: (text: string) => Promise<string | undefined>,
): Promise<ContentBlock[]> {
  const whole = textOf(content)
  const text = cutFirstMessage(whole, room, await store(whole))
  return [{ type: 'text', text }, ...content.filter((block) => block.type !== 'text')]
}
