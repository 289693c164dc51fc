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

/**
 * Both ends of a message that does not fit in `room`, since the request usually comes before or after what was pasted.
 * They take half of the room, which leaves the other half to work in. `recallId` is where the model can get the whole.
 */
export function cutFirstMessage(text: string, room: number, recallId: string | undefined): string {
  const eachEnd = Math.floor((text.length * room) / 4 / Math.max(room, estimateTokens(text)))
  const [headEnd, tailStart] = [characterStart(text, eachEnd), characterStart(text, text.length - eachEnd)]
  const lines = `${countLines(text.slice(0, headEnd))}-${countLines(text.slice(0, tailStart - 1))}`
  const remedy = recallId ? `The whole text: recall ${recallId}` : 'Ask the user for what you need from them.'
  const gap = `[winnow] The first message does not fit in the context, so ${tailStart - headEnd} characters (lines ${lines}) were dropped here. ${remedy}`
  return [text.slice(0, headEnd), gap, text.slice(tailStart)].join('\n')
}
