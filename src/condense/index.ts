import { contentId } from '../base/content-id.js'
import { footer, isCondensed } from '../base/marks.js'
import { estimateTokens } from '../tokens/estimate.js'
import { noteRecords } from './echoes.js'
import { mustStayExact } from './exact.js'
import { foldGeneral } from './general/index.js'
import type { Line } from './line.js'
import { shortenLongLines } from './long-lines.js'
import { foldQuotedStacks } from './quoted-stacks.js'
import { recognise } from './recognisers/index.js'
import { render } from './render.js'
import { noteSampling } from './sieve.js'
import { splitLines } from './split.js'
import { withoutLabels } from './streams.js'

/** Output of fewer bytes than this is left alone. */
export const MIN_BYTES = 2048

/** The least saving worth a gap. It is also the margin for error in the token estimate. */
const MIN_SAVED_SHARE = 0.15
const MIN_SAVED_TOKENS = 60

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

/** Where users' filters, repeats and a host's size cap come in. Output that is left whole never reaches them. */
export interface CondenseHooks {
  /** May change any decision, just before the text is put together. `count` is the number of lines in the original. */
  revise?(lines: Line[], count: number): void
  /** Whether a line of a very large output must reach `revise`. */
  wanted?(raw: string): boolean
}

/** Shortens a command's output, keeping its facts and marking each gap with its lines in the original. Pure. */
export function condense({ command, exitCode, output }: CondenseInput, hooks: CondenseHooks = {}): Condensed {
  const original = decode(output)
  if (Buffer.byteLength(original) < MIN_BYTES || isCondensed(original)) return { text: original }
  const hints = { command: command ?? '', exitCode: exitCode ?? undefined }
  if (mustStayExact(hints.command, original)) return { text: original }

  const { lines, count } = splitLines(original, hooks.wanted)
  withoutLabels(lines, (own) => recognise(own, hints))
  foldGeneral(lines, hints)
  foldQuotedStacks(lines, hints)
  noteRecords(lines)
  shortenLongLines(lines)
  if (lines.length < count) noteSampling(lines)
  hooks.revise?.(lines, count)
  const body = render(lines, count).join('\n')
  if (!savesEnough(body, original)) return { text: original }
  const id = contentId(output)
  return { text: `${body}\n${footer(id)}\n`, id }
}

function decode(output: string | Uint8Array): string {
  if (typeof output === 'string') return output
  if (output instanceof Uint8Array) return Buffer.from(output.buffer, output.byteOffset, output.length).toString()
  throw new TypeError(`condense needs "output" as a string or a Uint8Array, but got ${typeof output}.`)
}

/** A start of the original is usually enough to tell, which spares reading all of a large one. */
function savesEnough(body: string, original: string): boolean {
  const needed = estimateTokens(body) / (1 - MIN_SAVED_SHARE) + MIN_SAVED_TOKENS
  return estimateTokens(original.slice(0, 2 * body.length + 1000)) >= needed || estimateTokens(original) >= needed
}
