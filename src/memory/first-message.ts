// The user's first message through compaction: how much of it may stay, and what stands for it when not all can.
import { estimateTokens } from '../tokens/estimate.js'
import { countLines } from './text.js'

/** A checkpoint quotes the message between two blocks with exactly these texts, so nothing in it needs escaping. */
export const FIRST_MESSAGE_OPEN = "\nThe user's first message:\n<first_message>\n"
export const FIRST_MESSAGE_CLOSE = '\n</first_message>\n'

/** A message of this many tokens is never cut: what would stand for it is hardly smaller. */
export const MIN_ROOM_TOKENS = 400
/** Of the window. Left free for the summary and the pins, so that one compaction does not call for the next. */
const RESERVE_RATIO = 0.05

/** All in tokens. */
export interface ContextBudget {
  window: number
  /** Where compaction starts. */
  threshold: number
  /** The system prompt and the tools. */
  prefix: number
  /** The recent messages that compaction keeps. */
  tail: number
}

/** How many tokens of older history a compaction may keep word for word. */
export function roomToKeep({ window, threshold, prefix, tail }: ContextBudget): number {
  return Math.max(MIN_ROOM_TOKENS, Math.floor(threshold - prefix - tail - window * RESERVE_RATIO))
}

/** The nearest offset at or below `offset` that does not split a surrogate pair. */
function characterStart(text: string, offset: number): number {
  return /[\udc00-\udfff]/.test(text[offset] ?? '') ? offset - 1 : offset
}

export interface Dropped {
  /** Where the whole text is stored, if the model can get it from there. */
  recallId: string | undefined
  attachments: number
}

/**
 * Both ends of a message that does not fit in `room`, since the request usually comes before or after what was pasted.
 * They take half of the room, which leaves the other half to work in.
 */
export function cutFirstMessage(text: string, room: number, { recallId, attachments }: Dropped): string {
  const share = Math.min(0.5, room / 4 / Math.max(1, estimateTokens(text)))
  const headEnd = characterStart(text, Math.floor(text.length * share))
  const tailStart = characterStart(text, text.length - Math.floor(text.length * share))
  const lines = `lines ${countLines(text.slice(0, headEnd))}-${countLines(text.slice(0, tailStart - 1))}`
  const losses = [
    ...(share < 0.5 ? [`${tailStart - headEnd} characters (${lines})`] : []),
    ...(attachments > 0 ? [`its attachments (${attachments})`] : []),
  ]
  const remedy = recallId ? `The whole text: recall ${recallId}` : 'Ask the user for what you need from it.'
  const gap = `[winnow] The first message does not fit in the context. Dropped here: ${losses.join(' and ')}. ${remedy}`
  return share < 0.5 ? `${text.slice(0, headEnd)}\n${gap}\n${text.slice(tailStart)}` : `${text}\n${gap}`
}
