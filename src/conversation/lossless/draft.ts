// The lossless revision of a result, with what it saves.
import { isUtf8 } from 'node:buffer'
import { invocationsOf, optsOut } from '../../base/command.js'
import { contentId } from '../../base/content-id.js'
import type { Feature } from '../../base/features.js'
import { isCondensed } from '../../base/marks.js'
import { estimateByLines } from '../../tokens/estimate.js'
import type { Conversation } from '../conversation.js'
import { type Context, type Draft, recallLine } from '../draft.js'
import { commandExemption } from '../shorten/exempt.js'
import { readOriginal, sizeOf } from '../shorten/source.js'
import type { CallResult, Revision } from '../types.js'
import { briefly } from './index.js'
import { pointerRange } from './rows.js'

/** The sizes between which a result is said more briefly. The work is done on the host's own thread. */
const MIN_BRIEF_BYTES = 400
const MAX_BRIEF_BYTES = 512 * 1024
/** A smaller saving is not worth a layout that differs from the host's. */
const MIN_SAVED_TOKENS = 8
/** A longer result's tokens are estimated from a sample of its lines. The step is prime, so as not to follow a layout. */
const SAMPLED_CHARS = 32 * 1024
const SAMPLE_STEP = 11

/** Which of the lossless features apply to a result. None outside a conversation, where a program may be reading. */
export function leversFor({ runtime, id }: Conversation, { command }: CallResult): Record<'dedupe' | 'tidy', boolean> {
  const { features, condense } = runtime.settings()
  const invocations = command ? invocationsOf(command) : []
  const applies = (feature: Feature): boolean =>
    features[feature] && id !== undefined && !optsOut(invocations, feature) && !commandExemption(invocations, condense)
  return { dedupe: applies('dedupe'), tidy: applies('tidy') }
}

/** The whole result as text, if it can be said more briefly. */
async function wholeText({ kind, output, stderr, cut, unsure }: CallResult): Promise<string | undefined> {
  const size = sizeOf(output) + sizeOf(stderr)
  if (cut || unsure || (size < MIN_BRIEF_BYTES && kind !== 'edit') || size > MAX_BRIEF_BYTES) return undefined
  if (typeof output === 'string' && sizeOf(stderr) === 0) return output
  const bytes = await readOriginal(output, stderr)
  return isUtf8(bytes) ? bytes.toString() : undefined
}

/** For a host that numbers the lines afterwards, the pointers cannot stand among them. */
function withPointersApart(text: string, firstLine: number, lastLine: string): Omit<Revision, 'id'> {
  const lines = text.replace(/\n$/, '').split('\n')
  const skippedTo = pointerRange(lines[0]!)?.[1]
  return {
    text: lines.filter((line) => !pointerRange(line)).join('\n'),
    firstLine: skippedTo === undefined ? firstLine : skippedTo + 1,
    note: [...lines.filter(pointerRange), lastLine].join('\n'),
  }
}

/** Without `context`, no line is replaced by a pointer to an earlier result. */
export async function losslessDraft(
  conversation: Conversation,
  result: CallResult,
  context?: Context,
): Promise<Draft | undefined> {
  const { seam } = conversation
  const original = await wholeText(result)
  if (original === undefined || isCondensed(original)) return undefined
  const { dedupe, tidy } = leversFor(conversation, result)
  if (!dedupe && !tidy) return undefined
  const { tidied, pointed } = briefly(result, original, {
    tidy,
    context: dedupe ? context?.() : undefined,
    bareReads: seam.bareReads,
  })
  if (tidied === original && !pointed) return undefined

  const tokensIn = (text: string): number => estimateByLines(text, text.length > SAMPLED_CHARS ? SAMPLE_STEP : 1)
  const before = tokensIn(result.shown ?? original)
  const afterTidy = tidied === original ? before : Math.min(before, tokensIn(tidied))
  let draft: Draft = {
    revision: { text: tidied },
    tokens: afterTidy,
    savings: [['tidy', { before, after: afterTidy }]],
  }
  if (pointed) {
    const id = contentId(original)
    const lastLine = recallLine(seam, id)
    const text = `${pointed.text.replace(/\n$/, '')}\n${lastLine}\n`
    const tokens = tokensIn(text)
    const parts =
      result.firstLine === undefined ? { text } : withPointersApart(pointed.text, result.firstLine, lastLine)
    // A host that numbers the lines afterwards is also spared a token for each number.
    const numbers = result.firstLine === undefined ? 0 : original.split('\n').length - parts.text.split('\n').length
    // Each token of the original counts under one feature, so that the rows add up.
    const savings: Draft['savings'] = pointed.isEcho
      ? [['tidy', { before, after: tokens }]]
      : [
          ['dedupe', { before: afterTidy + numbers, after: tokens }],
          ['tidy', { before: before - afterTidy, after: 0 }],
        ]
    if (tokens <= afterTidy - MIN_SAVED_TOKENS)
      draft = { revision: { ...parts, id }, unstored: original, tokens, savings }
  }
  const fits = Buffer.byteLength(draft.revision.text) <= (result.maxBytes ?? Infinity)
  return fits && draft.tokens <= before - MIN_SAVED_TOKENS ? draft : undefined
}
