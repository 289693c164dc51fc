// Shares each request's recorded input among the things that its context held. The provider's count fixes the total
// and how much each request grew; estimates of the text only decide how that growth is divided.
import type { CachePrices } from '../../config/sections/audit.js'
import type { Category } from '../kinds.js'
import type { Usage } from '../transcript.js'

/** Growth past this many times the estimate, and a little for framing, came from something that has no text. */
const MAX_STRETCH = 2
const FRAMING_TOKENS = 50

/** Text that entered the context. */
export interface Piece {
  type: 'piece'
  category: Category
  /** An estimate, until a request has carried it. Then its share of the provider's count. */
  tokens: number
  /** Set if the model wrote it, and so was charged for it as output. */
  written?: boolean
  /** Over all the requests that carried it. Final once the context has closed. */
  cost: number
  /** Set for a result that is large enough to be listed. */
  call?: { tool: string; target: string } | undefined
}

/** What one token cost in a request, by where it stood: a cache holds a prefix. */
export interface Rates {
  prompt: number
  old: number
  added: number
  /** Of any token that the cache did not hold. */
  miss: number
}

export function costOf({ input, cached, written, writtenForHour }: Usage, prices: CachePrices): number {
  const writes = (written - writtenForHour) * prices.cacheWritePrice + writtenForHour * prices.hourCacheWritePrice
  return input - cached - written + cached * prices.cacheReadPrice + writes
}

const total = (pieces: Piece[]): number => pieces.reduce((sum, { tokens }) => sum + tokens, 0)

/** One context window, from a conversation's start or a compaction to the next. */
export class PricedContext {
  prompt = 0
  promptCost = 0
  reasoningCost = 0
  private reasoning = 0
  /** The tokens of the pieces that are carried. */
  private held = 0
  private last: Usage | undefined
  private pending: Piece[] = []
  private readonly carried: { piece: Piece; weight: number; paid: number }[] = []
  private readonly settled: Piece[] = []
  /** What is left of a token that has been there from the start, after the host dropped parts of the history. */
  private weight = 1
  /** What such a token has cost. With these two, a request takes no time for each piece that it carries. */
  private paid = 0

  /** `maxPrompt` is the size of the prompt, if the first request also holds history that the transcript does not show. */
  constructor(
    private readonly prices: CachePrices,
    private readonly maxPrompt = Infinity,
  ) {}

  get lastUsage(): Usage | undefined {
    return this.last
  }

  add(piece: Piece): void {
    this.pending.push(piece)
  }

  /** `scale` is the model's tokens for each estimated one. An unpaid request only builds the context. */
  request(usage: Usage, scale: number, isPaid: boolean): Rates {
    for (const piece of this.pending) piece.tokens *= scale
    const thought = this.last ? this.grow(usage.input, this.last) : this.start(usage.input)
    const added = this.pending.splice(0)
    const rates = this.ratesOf(usage, total(added) + thought, isPaid)

    this.promptCost += this.prompt * rates.prompt
    this.reasoningCost += this.reasoning * rates.old + thought * rates.added
    this.paid += this.weight * rates.old
    for (const piece of added) {
      piece.cost = piece.tokens * rates.added
      this.carried.push({ piece, weight: this.weight, paid: this.paid })
      this.held += piece.tokens
    }
    this.reasoning += thought
    this.last = usage
    return rates
  }

  /** The pieces that were carried, with their costs. */
  close(): Piece[] {
    for (const { piece, weight, paid } of this.carried.splice(0)) {
      piece.cost += (piece.tokens * (this.paid - paid)) / weight
      this.settled.push(piece)
    }
    return this.settled
  }

  /** Makes the pending pieces add up to `tokens`. */
  private fit(tokens: number): void {
    const estimate = total(this.pending)
    const explained = Math.min(tokens, estimate && estimate * MAX_STRETCH + FRAMING_TOKENS * this.pending.length)
    for (const piece of this.pending) piece.tokens *= estimate && explained / estimate
    if (tokens > explained) this.add({ type: 'piece', category: 'other', tokens: tokens - explained, cost: 0 })
  }

  private start(input: number): number {
    this.pending = this.pending.filter(({ category }) => category !== 'prompt')
    const visible = Math.min(input, total(this.pending))
    this.prompt = Math.min(input - visible, this.maxPrompt)
    this.fit(visible)
    this.add({ type: 'piece', category: 'other', tokens: input - visible - this.prompt, cost: 0 })
    return 0
  }

  /** Gives the tokens of reasoning that joined the context. */
  private grow(input: number, last: Usage): number {
    const growth = input - last.input
    const estimate = total(this.pending)
    if (growth <= 0) {
      this.fit(Math.min(estimate, Math.max(0, input - this.prompt)))
      this.shrink(total(this.pending) - growth)
      return 0
    }
    const unseenOutput = last.output - total(this.pending.filter(({ written }) => written))
    const thought = Math.max(0, Math.min(unseenOutput, growth - estimate))
    this.fit(growth - thought)
    return thought
  }

  /** Hosts drop reasoning first, then old results. */
  private shrink(tokens: number): void {
    const ofReasoning = Math.min(tokens, this.reasoning)
    const ofPieces = Math.min(tokens - ofReasoning, this.held)
    this.reasoning -= ofReasoning
    this.prompt -= tokens - ofReasoning - ofPieces
    if (ofPieces === 0) return
    this.weight *= 1 - ofPieces / this.held
    this.held -= ofPieces
    // Costs are divided by the weight, so once next to nothing is left, the pieces are settled and it starts again.
    if (this.weight > 1e-6) return
    this.close()
    ;[this.held, this.weight, this.paid] = [0, 1, 0]
  }

  private ratesOf(usage: Usage, added: number, isPaid: boolean): Rates {
    if (!isPaid) return { prompt: 0, old: 0, added: 0, miss: 0 }
    const { input, cached } = usage
    const hit = this.prices.cacheReadPrice
    const miss = input > cached ? (costOf(usage, this.prices) - cached * hit) / (input - cached) : 1
    const rateOf = (start: number, size: number): number => {
      const share = size > 0 ? Math.min(1, Math.max(0, (cached - start) / size)) : Number(cached >= start)
      return share * hit + (1 - share) * miss
    }
    const old = input - added - this.prompt
    return { prompt: rateOf(0, this.prompt), old: rateOf(this.prompt, old), added: rateOf(input - added, added), miss }
  }
}
