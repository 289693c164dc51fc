/** The part of shortening whose cost grows with the output. Its input and result are plain data, so a worker can do it. */

import { footer, isCondensed, PREFIX, shortenedMarker } from '../../base/marks.js'
import type { FilterRules } from '../../condense/filters/index.js'
import type { Limits, Outcome } from '../../condense/index.js'
import { condenseFor, type Tailoring } from '../../condense/tailor.js'
import type { RecallStore } from '../../store/recall.js'
import { estimateTokens } from '../../tokens/estimate.js'
import type { Source } from '../types.js'
import { aboutOriginal, readable } from './encoding.js'
import { readOriginal, tokensIn } from './source.js'

const CUT_LABEL = `${PREFIX} the host had already cut this output; recall has only what was left\n`
const RECALL_LINE = /^\[winnow\] .*\brecall ([0-9a-f]{16})$/gm
/** Of what the host would have shown, the share that may be used when that is all the room there is. */
const SHARE_OF_SHOWN = 0.9

/** One result, as a host describes it. */
export interface HostOutput {
  /** The command line, as a hint. */
  command?: string | undefined
  exitCode?: number | null | undefined
  /** All that the command printed, or its stdout if `stderr` is given. Without the host's own notices. */
  output: Source
  stderr?: Source | undefined
  /** What the host would show in its place, if that is less than all of it. Savings count against this. */
  shown?: string | undefined
  /** Set if the host had already dropped a part of `output`. */
  cut?: boolean | undefined
  /** The size past which the host cuts a result, less whatever the caller adds to the text. */
  maxBytes?: number | undefined
  conversation?: string | undefined
  /**
   * The results of this command's earlier runs, oldest first, as the model sees them now. Leave out any that was
   * compacted or pruned, and all before it.
   */
  earlier?: string[] | undefined
}

export interface Job extends HostOutput {
  filters: FilterRules[]
  limits?: Limits | undefined
  /** The environment in which to look for rtk, if it is to do the compressing. */
  rtkEnv: NodeJS.ProcessEnv | undefined
}

export interface Shortened {
  /** Ends with the recall line and a line break. */
  text: string
  id: string
  by: 'condense' | 'rtk'
  /** What was cut is an answer past the limit, and not noise. */
  isAnswer: boolean
  /** Estimated tokens that the host would have shown, and that `text` takes. */
  before: number
  after: number
}

/** No limit if the host would show everything: nothing that the condenser keeps is then given up for size. */
function roomFor({ maxBytes = Infinity, shown }: Job, size: number): number | undefined {
  const shownBytes = shown === undefined ? Math.min(size, maxBytes) : Buffer.byteLength(shown)
  if (shownBytes >= size - 1) return undefined // A host may trim the last line break.
  return Math.min(maxBytes, shownBytes * SHARE_OF_SHOWN) - CUT_LABEL.length
}

/** The id of the original, if `result` was condensed. */
function originalOf(result: string): string | undefined {
  return isCondensed(result) ? [...result.matchAll(RECALL_LINE)].at(-1)?.[1] : undefined
}

/** The size of the last run's output, which a repeated run has to condense again. */
export async function earlierSize({ earlier }: Job, store: RecallStore): Promise<number> {
  const last = earlier?.at(-1) ?? ''
  const id = originalOf(last)
  return id ? store.sizeOf(id) : last.length
}

async function earlierRun({ earlier: visible = [] }: Job, store: RecallStore): Promise<Tailoring['earlier']> {
  const last = visible.at(-1)
  if (last === undefined) return undefined
  const id = originalOf(last)
  // If the last original is gone, there is nothing to compare with, and this run is shown in full.
  const output = id
    ? await store
        .get(id)
        .then(readable)
        .catch(() => undefined)
    : last
  return output === undefined ? undefined : { output, visible }
}

/** rtk does not say which lines it changed, so the marker names them all. */
async function viaRtk({ command, rtkEnv }: Job, output: Buffer, id: string): Promise<string | undefined> {
  if (!rtkEnv || !command) return undefined
  const { rtkCompress } = await import('../rtk.js') // Late, to spare hooks the loading of `node:child_process`.
  const text = await rtkCompress(command, output, rtkEnv)
  if (text === undefined) return undefined
  let count = output.at(-1) === 10 ? 0 : 1
  for (let at = output.indexOf(10); at >= 0; at = output.indexOf(10, at + 1)) count++
  return `${text}\n${shortenedMarker(1, count)} (rtk)\n${footer(id)}\n`
}

/** Resolves once the original is stored, or with nothing if the host's own text is as good. */
export async function runJob(job: Job, store: RecallStore): Promise<Shortened | undefined> {
  const { command, exitCode, filters, conversation } = job
  const original = await readOriginal(job.output, job.stderr)
  const output = readable(original)
  const label = job.cut ? CUT_LABEL : ''
  const before = tokensIn(job.shown ?? output)
  const pays = (text: string): boolean =>
    estimateTokens(label + text) < before && Buffer.byteLength(label + text) <= (job.maxBytes ?? Infinity)
  const condensed = (earlier?: Tailoring['earlier']): Outcome =>
    condenseFor(
      { command, exitCode, output },
      { ...job.limits, filters, maxBytes: roomFor(job, output.length), earlier },
    )

  const earlier = await earlierRun(job, store)
  let own = condensed(earlier)
  if (earlier && own.id && !pays(own.text)) own = condensed()
  // Only noise is offered to rtk.
  if (!own.id) return undefined
  const isAnswer = own.isAnswer === true
  const rtk = isAnswer ? undefined : await viaRtk(job, output, own.id)
  const by = rtk && pays(rtk) ? 'rtk' : 'condense'
  const text = aboutOriginal(by === 'rtk' ? rtk! : own.text, own.id, output, original)
  if (!pays(text)) return undefined
  const id = await store.put(original, { conversation })
  return { text: label + text, id, by, isAnswer, before, after: estimateTokens(label + text) }
}
