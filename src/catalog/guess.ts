// Guesses from a user's message which deferred tools the turn will need. A right guess saves a request. A wrong one
// costs its schema for the rest of the conversation, so only plain cases count.
import { isIdentifier, splitName } from './names.js'
import type { ToolIndex, ToolMatch } from './tool-index.js'
import type { CatalogTool } from './types.js'

/** A long message, such as a pasted log, has the words of many a tool's name by chance. */
const MAX_DESCRIBING_CHARS = 600
const MIN_NAME_SHARE = 0.6
/** How far the best tool's score has to be above the next one's. */
const MIN_LEAD = 1.25
/** A one-word name is in many a sentence, so it needs more. */
const MIN_LEAD_FOR_ONE_WORD = 2
/** About what three telling words give, in a catalog of any size. */
const MIN_EVIDENCE = 1.5

function isPlain<T extends CatalogTool>(best: ToolMatch<T>, next: ToolMatch<T> | undefined): boolean {
  const lead = isIdentifier(splitName(best.tool.name).bare) ? MIN_LEAD : MIN_LEAD_FOR_ONE_WORD
  return best.nameShare >= MIN_NAME_SHARE && best.score >= MIN_EVIDENCE && best.score >= lead * (next?.score ?? 0)
}

/** The tools that the message names, or else the one that it clearly describes. */
export function guessTools<T extends CatalogTool>(index: ToolIndex<T>, message: string): T[] {
  const matches = index.rank(message, { limit: 2 })
  const named = matches.filter((match) => match.named)
  if (named.length > 0) return named.map(({ tool }) => tool)
  const [best, next] = matches
  return best && message.length <= MAX_DESCRIBING_CHARS && isPlain(best, next) ? [best.tool] : []
}
