// `npx tsx bench/tokens/vocabulary.ts` writes `src/tokens/vocabulary-bits.ts`.
// A piece is common if both tokenizers have it as one token. Chinese follows DeepSeek's, which lists common tokens first.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from '../../scripts/paths.js'
import { hashOf, PLACE_BITS, SALTS } from '../../src/tokens/vocabulary.js'
import { loadDeepSeek, loadTokenizers } from './tokenizers.js'

const VOCABULARY_SIZE = 128_000
const HAN_PAIRS = 2000
/** What the estimate looks up: a word, perhaps after a mark or a tab, or a run of marks. */
const PIECE = /^ ?([\t!-/:-@[-`{-~]?[A-Za-z]+|[!-/:-@[-`{-~]+)\n*$/

const [tokenizer, { o200k }] = await Promise.all([loadDeepSeek(), loadTokenizers()])
const [pieces, pairs] = [new Set<string>(), new Set<string>()]
for (let id = 0; id < VOCABULARY_SIZE; id++) {
  const token = tokenizer.decode([id])
  const piece = PIECE.exec(token)?.[1]
  if (piece && o200k(token) === 1) pieces.add(piece)
  if (pairs.size < HAN_PAIRS && /^[\u4e00-\u9fff]+$/.test(token)) {
    for (let at = 2; at <= token.length; at++) pairs.add(token.slice(at - 2, at))
  }
}

const filter = Buffer.alloc(2 ** PLACE_BITS / 8)
for (const text of [...pieces, ...pairs]) {
  for (const salt of SALTS) {
    const place = Math.imul(hashOf(text, 0, text.length), salt) >>> (32 - PLACE_BITS)
    filter[place >> 3]! |= 1 << (place & 7)
  }
}
writeFileSync(
  join(ROOT, 'src/tokens/vocabulary-bits.ts'),
  `// Written by bench/tokens/vocabulary.ts from the vocabulary of DeepSeek-V3's tokenizer, by DeepSeek.

/** The filter of \`vocabulary.ts\`, in base64: common words and runs of marks, and common pairs of Chinese characters. */
export const VOCABULARY_BITS = \`\n${filter.toString('base64').replace(/.{1,120}/g, '$&\n')}\`\n`,
)
