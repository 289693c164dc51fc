/** The condenser: decide what an output is for, rank its lines, then spend one budget on them. */
import { contentId } from '../base/content-id.js'
import { footer, isCondensed } from '../base/marks.js'
import { estimateTokens } from '../tokens/estimate.js'
import { analyseAnswer } from './answer.js'
import { inBytes, inTokens, spend } from './budget.js'
import type { Line } from './line.js'
import { analyseNoise } from './noise.js'
import { treatmentOf } from './purpose/index.js'
import { render } from './render.js'
import { noteSampling, splitLines } from './sieve.js'

/** Output of fewer bytes than this is left alone. */
export const MIN_BYTES = 2048

const ANSWER_TOKENS = 8000
const NOISE_TOKENS = 4000
/**
 * The least saving worth a gap. A recall costs one more request, some thousands of tokens even from a cache, and then
 * the original as well; a few cuts of noise in a hundred lead to one, and far more cuts of an answer.
 */
const MIN_SAVED_TOKENS = 250
const MIN_SAVED_SHARE = { noise: 0.15, answer: 0.33 }
const FOOTER = footer('0f'.repeat(8))

export interface CondenseInput {
  /** The command line, as a hint. */
  command?: string | undefined
  exitCode?: number | null | undefined
  /** What the command printed. Pass bytes when they may not be UTF-8, so that `id` names them exactly. */
  output: string | Uint8Array
}

export interface Condensed {
  text: string
  /** Set only if something was left out. Store the original under it before showing `text`. */
  id?: string
}

export interface Limits {
  /** An answer arrives whole up to this many tokens. 8,000 by default. */
  answerTokens?: number | undefined
  /** Noise is cut to this many tokens, or up to twice as many for a huge log or many failures. 4,000 by default. */
  noiseTokens?: number | undefined
}

/** Output that is left whole never reaches the hooks. */
export interface CondenseHooks extends Limits {
  /** May change any decision, just before the text is put together. `count` is the number of lines in the original. */
  revise?(lines: Line[], count: number): void
  /** Whether a line of a very large output must reach `revise`. */
  wanted?(raw: string): boolean
}

/** What a user, a host and a conversation add. */
export interface Options extends CondenseHooks {
  /** Treats as noise whatever is not a file that was read. */
  asNoise?: boolean
  /** The size past which a host would cut the text blindly. */
  maxBytes?: number | undefined
  /** May change any decision before the budget is spent. Returns the lines to put on top. */
  prepare?(lines: Line[], count: number, isNoise: boolean): string[]
}

export interface Outcome extends Condensed {
  /** What was cut is an answer past the limit, and not noise. */
  isAnswer?: boolean
}

/** Shortens a command's output, keeping its facts and marking each gap with its lines in the original. Pure. */
export function condense(input: CondenseInput, hooks: CondenseHooks = {}): Condensed {
  const { text, id } = condenseWith(input, hooks)
  return id ? { text, id } : { text }
}

export function condenseWith({ command, exitCode, output }: CondenseInput, options: Options): Outcome {
  const { answerTokens = ANSWER_TOKENS, noiseTokens = NOISE_TOKENS, maxBytes = Infinity, asNoise = false } = options
  for (const [name, limit] of Object.entries({ answerTokens, noiseTokens })) {
    if (!(limit > 0)) throw new RangeError(`condense needs "${name}" as a positive number, but got ${limit}.`)
  }
  const original = decode(output)
  const bytes = Buffer.byteLength(original)
  if (bytes < MIN_BYTES || isCondensed(original)) return { text: original }
  const hints = { command: command ?? '', exitCode: exitCode ?? undefined }
  const mustCut = bytes > maxBytes
  const treatment = treatmentOf(original, hints, { answerTokens: mustCut ? 0 : answerTokens, asNoise })
  if (treatment === 'whole') return { text: original }

  const { lines, count } = splitLines(original, options.wanted)
  const tokensThatFit = mustCut ? (maxBytes * estimateTokens(original)) / bytes : Infinity
  const { room, notes } =
    treatment === 'noise'
      ? analyseNoise(lines, original, hints, noiseTokens)
      : analyseAnswer(lines, count, original, hints, Math.min(answerTokens, tokensThatFit))
  if (lines.length < count) noteSampling(lines)

  const top = options.prepare?.(lines, count, treatment === 'noise') ?? []
  const frame = [...top, ...notes, FOOTER].join('\n')
  for (const budget of mustCut ? [inTokens(room), inBytes(maxBytes)] : [inTokens(room)]) {
    spend(lines, count, { ...budget, room: budget.room - budget.sizeOf(frame) })
  }
  options.revise?.(lines, count)
  const body = [...top, ...render(lines, count), ...notes].join('\n')
  if (!mustCut && !savesEnough(body, original, MIN_SAVED_SHARE[treatment])) return { text: original }
  const id = contentId(output)
  return { text: `${body}\n${footer(id)}\n`, id, isAnswer: treatment === 'answer' }
}

function decode(output: string | Uint8Array): string {
  if (typeof output === 'string') return output
  if (output instanceof Uint8Array) return Buffer.from(output.buffer, output.byteOffset, output.length).toString()
  throw new TypeError(`condense needs "output" as a string or a Uint8Array, but got ${typeof output}.`)
}

/** A start of the original is usually enough to tell, which spares reading all of a large one. */
function savesEnough(body: string, original: string, share: number): boolean {
  const needed = estimateTokens(body) / (1 - share) + MIN_SAVED_TOKENS
  return estimateTokens(original.slice(0, 2 * body.length + 2000)) >= needed || estimateTokens(original) >= needed
}
