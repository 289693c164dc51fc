import { estimateTokens } from '../../tokens/estimate.js'
import { hasCiMarks } from '../ci/marks.js'
import type { Hints } from '../line.js'
import { isPlainlyNoise, readsAsLog } from './content.js'
import { purposeOf } from './index.js'

/** `answer` is one past the limit. */
export type Treatment = 'whole' | 'answer' | 'noise'

/** What becomes of an output, given its purpose and its size. */
export function treatmentOf(
  output: string,
  hints: Hints,
  rules: { answerTokens: number; asNoise: boolean },
): Treatment {
  const purpose = purposeOf(hints.command, output)
  if (purpose === 'exact') return 'whole'
  if (purpose === 'noise' || rules.asNoise) return 'noise'
  if (purpose === 'unknown' && isPlainlyNoise(output, hints)) return 'noise'
  if (estimateTokens(output) <= rules.answerTokens) return 'whole'
  if (purpose === 'log' || hasCiMarks(output)) return 'noise'
  return purpose === 'unknown' && readsAsLog(output, Boolean(hints.exitCode)) ? 'noise' : 'answer'
}
