// `npx tsx bench/tokens/han-pairs.ts` writes `src/tokens/han-pairs.ts`. A BPE vocabulary lists common tokens first.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from '../../scripts/paths.js'
import { loadDeepSeek } from './tokenizers.js'

const PAIRS = 2000
const PAIRS_A_LINE = 25

const tokenizer = await loadDeepSeek()
const pairs = new Set<string>()
for (let id = 0; pairs.size < PAIRS; id++) {
  const word = tokenizer.decode([id])
  if (/^[\u4e00-\u9fff]+$/.test(word)) for (let at = 2; at <= word.length; at++) pairs.add(word.slice(at - 2, at))
}
const lines = Array.from({ length: PAIRS / PAIRS_A_LINE }, (_, line) =>
  [...pairs].slice(line * PAIRS_A_LINE, (line + 1) * PAIRS_A_LINE).join(''),
)
writeFileSync(
  join(ROOT, 'src/tokens/han-pairs.ts'),
  `// Written by bench/tokens/han-pairs.ts from the vocabulary of DeepSeek-V3's tokenizer, by DeepSeek.

/** The commonest pairs of Chinese characters within a token, two characters each. */
export const HAN_PAIRS = \`\\\n${lines.join('\\\n')}\`\n`,
)
