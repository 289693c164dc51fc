// Embedding models have small vocabularies, so they make more tokens of a text than a chat model's estimate says: one
// for each mark and each Chinese character, and several for a rare word or a number.

/** What is counted as one token. */
const PIECE = /[A-Z]?[a-z]{1,4}|[A-Z\d]{1,2}|\S/gu
/** The marks that a model puts around its input. */
const FRAME_TOKENS = 2

/** The start of `text` that an embedding model with this limit can read. */
export function cutToTokens(text: string, limit: number): string {
  let room = limit - FRAME_TOKENS
  for (const { 0: piece, index } of text.matchAll(PIECE)) {
    // A Korean syllable is split into its letters.
    room -= /\p{Script=Hangul}/u.test(piece) ? 3 : 1
    if (room < 0) return text.slice(0, index).trimEnd()
  }
  return text
}
