// Replays as many of an audit's threads as a few seconds allow, spread evenly over its files.
import type { Runtime } from '../../conversation/runtime.js'
import { entryOf } from '../../store/ledger/totals.js'
import { estimateTokens } from '../../tokens/estimate.js'
import type { Host, Request, Step } from '../transcript.js'
import { recordingOf, scaleOf, scaleSamples } from './recording.js'
import { replay } from './replay.js'
import { presenterFor } from './seams.js'

export const REPLAY_CHARS = 10e6
/** The rest of a longer thread is left out, to bound memory. */
const THREAD_CHARS = 3e6
/** Each host gets this much, wherever its files come. */
const HOST_CHARS = 1e6

export interface Replayed {
  requests: number
  /** In the replay's own tokens, so only their ratio carries over to the recorded cost. */
  stock: number
  winnow: number
  chars: number
}

/** The steps of one thread, with their text. */
export class Tape {
  readonly steps: Step[] = []
  chars = 0

  constructor(private readonly maxChars: number) {}

  take(step: Step): void {
    if (this.chars > this.maxChars || step.type === 'tools' || step.type === 'use') return
    this.steps.push(step)
    if ('text' in step) this.chars += step.text.length
    if ('args' in step) this.chars += JSON.stringify(step.args).length
  }
}

export class ReplaySample {
  readonly hosts = new Map<Host, Replayed>()
  /** Those of the file that is being read. */
  private tapes: Tape[] = []
  private chars = 0
  private count = 0

  /** `runtime` has a scratch home. */
  constructor(
    private readonly runtime: Runtime,
    private readonly budgetChars: number,
  ) {}

  /** A tape, if a thread that starts when `progress` of the input has been read is to be replayed. */
  tapeFor(host: Host, progress: number): Tape | undefined {
    const waiting = this.tapes.reduce((sum, { chars }) => sum + chars, 0)
    const isDue = this.chars + waiting < this.budgetChars * Math.min(1, progress + 0.25)
    if (!isDue && (this.hosts.get(host)?.chars ?? 0) + waiting >= HOST_CHARS) return undefined
    this.tapes.push(new Tape(this.budgetChars === Infinity ? Infinity : THREAD_CHARS))
    return this.tapes.at(-1)
  }

  /** Replays a thread whose file has ended. `paid` holds the requests that count. */
  async play(host: Host, tape: Tape, paid: ReadonlySet<Request>, hitPrice: number): Promise<void> {
    this.tapes = []
    if (paid.size === 0) return
    const steps = tape.steps.filter((step) => step.type !== 'request' || !step.aside)
    const requests = tape.steps.filter((step): step is Request => paid.has(step as Request))
    const recording = recordingOf(steps, estimateTokens)
    const { stock, winnow } = await replay(recording, presenterFor(this.runtime, host, String(++this.count)), {
      tokens: estimateTokens,
      scale: scaleOf(requests[0]?.model ?? '', scaleSamples(recording)),
      isPaid: (request) => paid.has(request),
    })
    const sum = entryOf(this.hosts, host, () => ({ requests: 0, stock: 0, winnow: 0, chars: 0 }))
    sum.requests += requests.length
    sum.stock += stock.cost(hitPrice)
    sum.winnow += winnow.cost(hitPrice)
    sum.chars += tape.chars
    this.chars += tape.chars
  }
}
