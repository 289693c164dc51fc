/** The part of shortening whose cost grows with the output. Its input and result are plain data, so a worker can do it. */
import type { FilterRules } from '../../condense/filters/index.js'
import { PREFIX } from '../../condense/marks.js'
import { condenseFor } from '../../condense/tailor.js'
import type { RecallStore } from '../../store/recall.js'
import { estimateTokens } from '../../tokens/estimate.js'
import { readOriginal, type Source, tokensIn } from './source.js'

const CUT_LABEL = `${PREFIX} the host had already cut this output; recall has only what was left\n`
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
}

export interface Job extends HostOutput {
  filters: FilterRules[]
}

export interface Shortened {
  /** Ends with the recall line and a line break. */
  text: string
  id: string
  /** Estimated tokens that the host would have shown, and that `text` takes. */
  before: number
  after: number
}

function roomFor({ maxBytes, shown }: Job, label: string): number | undefined {
  const room = Math.min(maxBytes ?? Infinity, shown ? Buffer.byteLength(shown) * SHARE_OF_SHOWN : Infinity)
  return room === Infinity ? undefined : room - label.length
}

/** Resolves once the original is stored, or with nothing if the host's own text is as good. */
export async function runJob(job: Job, store: RecallStore): Promise<Shortened | undefined> {
  const { command, exitCode, filters, conversation } = job
  const output = await readOriginal(job.output, job.stderr)
  const label = job.cut ? CUT_LABEL : ''
  const condensed = condenseFor({ command, exitCode, output }, { filters, maxBytes: roomFor(job, label) })
  if (!condensed.id) return undefined

  const text = label + condensed.text
  const before = tokensIn(job.shown ?? output)
  const after = estimateTokens(text)
  if (after >= before || Buffer.byteLength(text) > (job.maxBytes ?? Infinity)) return undefined
  return { text, id: await store.put(output, { conversation }), before, after }
}
