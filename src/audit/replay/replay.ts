// Prices a recording with and without Winnow. The agent acts as recorded, what a request shares with the one before it
// is a cache hit, and nothing expires. When the agent uses a string that only cut text held, it is charged a recall:
// one more request, and that original in the context.
import { kindOf } from '../kinds.js'
import type { Request, Result } from '../transcript.js'
import { GUTTER, hasEscapes, stringsIn } from './facts.js'
import type { CountTokens, Item, Segment, Turn, Use, Visit } from './recording.js'

const RECALL_CALL_TOKENS = 60

export interface Shown {
  text: string
  /** What the host would have shown, if that is less than the recorded text. */
  stock?: string
}

/** A conversation through Winnow. */
export interface Presenter {
  /** `at` is the time of the request that made the call. */
  present(result: Result, at: number): Promise<Shown>
  compacted(): Promise<void>
}

class Sent {
  misses = 0
  hits = 0

  cost(hitPrice: number): number {
    return this.misses + hitPrice * this.hits
  }
}

export class Outcome {
  readonly stock = new Sent()
  readonly winnow = new Sent()
  facts = 0
  /** The facts that the model was not shown. */
  readonly losses: { result: Result; fact: string }[] = []
  recalls = 0
  /** Lines of a read that were neither shown nor in the context. */
  readLinesLost = 0
  resultTokens = 0
  resultTokensSaved = 0
}

export interface ReplayOptions {
  tokens: CountTokens
  /** The model's tokens for each one of `tokens`. */
  scale: number
  /** False for a request that only builds the context, as one that a fork inherited does. */
  isPaid?(request: Request): boolean
}

function prefixCache(sent: Sent): (size: number, isPaid: boolean) => void {
  let cached = 0
  return (size, isPaid) => {
    if (isPaid) {
      sent.hits += cached
      sent.misses += size - cached
    }
    cached = size
  }
}

/** What the model has been shown in one segment. */
class Context {
  private readonly shown = new Map<Item, string>()
  private readonly texts: string[] = []
  /** Strings that are known but are no substring of `texts`: those that were recalled, or that colours split. */
  private readonly known = new Set<string>()

  add(item: Item, text: string): void {
    this.shown.set(item, text)
    this.texts.push(text)
    if (hasEscapes(text)) this.learn(text)
  }

  learn(text: string): void {
    for (const known of stringsIn(text)) this.known.add(known)
  }

  hides({ text, holder }: Use): boolean {
    const shown = this.shown.get(holder)!
    if (shown === holder.text || shown.includes(text) || this.known.has(text)) return false
    return !this.texts.findLast((other) => other.includes(text))
  }

  showsHits({ source, file, lines }: Visit): boolean {
    const place = new RegExp(`\\b(${lines.join('|')})\\b`)
    const holds = (shown: string): boolean => shown.includes(file) && place.test(shown)
    if (holds(this.shown.get(source)!)) return true
    return [...this.shown].some(
      ([item, shown]) => item.result && item.text.includes(`${file}:${lines[0]}:`) && holds(shown),
    )
  }

  /** The next line is most often just after the last one, so the search starts there. */
  countMissing(lines: string[]): number {
    let [text, offset, missing] = [this.texts.at(-1)!, 0, 0]
    for (const line of lines) {
      if (!text.includes(line, offset)) {
        const holder = this.texts.findLast((other) => other.includes(line))
        if (holder === undefined) {
          missing++
          continue
        }
        ;[text, offset] = [holder, 0]
      }
      offset = text.indexOf(line, offset)
    }
    return missing
  }
}

/** Counts a turn's facts, and gives the tokens that its recalls bring back. */
function checkTurn({ uses, visits }: Turn, context: Context, outcome: Outcome): number {
  const hidden = uses.filter((use) => context.hides(use))
  outcome.facts += uses.filter(({ source }) => source).length + visits.length
  for (const { source, text } of hidden) if (source) outcome.losses.push({ result: source.result!, fact: text })
  for (const visit of visits.filter((one) => !context.showsHits(one))) {
    outcome.losses.push({ result: visit.source.result!, fact: `${visit.file}:${visit.lines[0]}` })
  }
  let recalled = 0
  for (const use of hidden) {
    // A short number is as likely the agent's own.
    if (/^\d{3,4}$/.test(use.text) || !context.hides(use)) continue
    context.learn(use.holder.text)
    recalled += use.holder.size + RECALL_CALL_TOKENS
  }
  return recalled
}

async function replaySegment(
  items: Segment,
  presenter: Presenter,
  options: ReplayOptions,
  outcome: Outcome,
): Promise<void> {
  const { tokens, scale, isPaid = () => true } = options
  const [sendStock, sendOurs] = [prefixCache(outcome.stock), prefixCache(outcome.winnow)]
  const context = new Context()
  let [size, saved, at] = [0, 0, Number.NaN]
  for (const item of items) {
    const { turn, result, text } = item
    if (turn) {
      const paid = isPaid(turn.request)
      at = turn.request.at
      // The recorded count includes what a transcript lacks: the system prompt, the schemas and hidden reasoning.
      size = Math.max(size, (turn.request.usage?.input ?? 0) / scale)
      sendStock(size, paid)
      sendOurs(size - saved, paid)
      const recalled = checkTurn(turn, context, outcome)
      if (recalled > 0) {
        saved -= recalled
        outcome.recalls++
        sendOurs(size - saved, paid)
      }
    }
    const { text: shown, stock }: Shown = result ? await presenter.present(result, at) : { text }
    context.add(item, shown)
    size += item.size
    if (result) outcome.resultTokens += item.size
    if (!result || shown === text) continue
    const fewer = (stock === undefined ? item.size - tokens(result.frame ?? '') : tokens(stock)) - tokens(shown)
    saved += fewer
    outcome.resultTokensSaved += fewer
    if (kindOf(result) !== 'read') continue
    const lines = text.split('\n').map((line) => line.replace(GUTTER, '').trimEnd())
    outcome.readLinesLost += context.countMissing(lines.filter(Boolean))
  }
}

export async function replay(recording: Segment[], presenter: Presenter, options: ReplayOptions): Promise<Outcome> {
  const outcome = new Outcome()
  for (const items of recording) {
    if (items.some(({ turn }) => turn)) await replaySegment(items, presenter, options, outcome)
    // After the last segment, this frees the context's memory.
    await presenter.compacted()
  }
  return outcome
}
