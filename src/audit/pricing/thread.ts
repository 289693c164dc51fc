// Prices one thread, request by request, into an audit's sums.
import { entryOf, localDay } from '../../store/ledger/totals.js'
import { usualScale } from '../kinds.js'
import type { Host, Request, Thread, Usage } from '../transcript.js'
import { costOf, PricedContext, type Rates } from './context.js'
import type { SizedTool, ThreadEntries } from './entries.js'
import type { Saving } from './installed.js'
import { Avoidable, type ConversationSpend, type Spend } from './spend.js'

/** The shortest time for which a provider keeps a cache. */
export const PAUSE_MINUTES = 5
export const LONG_CONTEXT_TOKENS = 150_000
export const LARGE_RESULT_TOKENS = 5000
/** A summary, and the files that an agent reads again after one. */
const FRESH_START_TOKENS = 30_000
/** Providers cache in blocks, so a small shortfall is no expiry. */
const CACHE_BLOCK_TOKENS = 2048

export interface ThreadScope {
  /** Milliseconds since 1970. */
  since: number | undefined
  /** What Winnow's ledger has for this thread, oldest first. */
  savings: readonly Saving[]
}

class ThreadPricer {
  readonly paid = new Set<Request>()
  private context: PricedContext
  private readonly avoidable: Avoidable
  private previous: Request | undefined
  private hasCache = false
  private tools: SizedTool[] = []
  /** Since `tools` last changed: the requests, and what a token of the prompt cost in them. */
  private sent = { requests: 0, rate: 0, at: 0 }
  /** The tokens that would be gone if the thread had been compacted sooner, and what that would have saved. */
  private sooner = { dropped: 0, saved: 0 }
  /** The tokens that Winnow kept out of this context, and the next of its savings. */
  private spared = { prompt: 0, history: 0, next: 0 }

  constructor(
    private readonly spend: Spend,
    private readonly host: Host,
    private readonly thread: Thread,
    private readonly scope: ThreadScope,
  ) {
    this.context = new PricedContext(spend.prices, thread.continues ? spend.prompts.get(host) : undefined)
    this.avoidable = entryOf(spend.avoidable, host, () => new Avoidable())
  }

  price({ entries, used }: ThreadEntries): void {
    for (const entry of entries) {
      if (entry.type === 'piece') this.context.add(entry)
      else if (entry.type === 'request') this.request(entry)
      else if (entry.type === 'tools') this.setTools(entry.tools)
      else this.closeContext()
    }
    this.closeContext()
    this.setTools([])
    const all = this.projectTools().used
    // A call from before the period still shows that the tool is wanted.
    for (const [tool, calls] of used) all.set(tool, (all.get(tool) ?? 0) + calls)
  }

  private projectTools() {
    const { host, thread } = this
    const create = () => ({ host, project: thread.project, offered: new Map(), used: new Map() })
    return entryOf(this.spend.projects, `${host} ${thread.project}`, create)
  }

  private conversationOf({ conversation }: Request): ConversationSpend {
    return this.spend.conversation(this.host, conversation ?? this.thread.conversation, this.thread.project)
  }

  private request(request: Request): void {
    const { usage, at, aside, model } = request
    if (!usage || usage.input + usage.output === 0) return
    const { spend, scope } = this
    const inPeriod = scope.since === undefined || at >= scope.since
    const isPaid = spend.claim(this.host, request, usage, () =>
      inPeriod ? this.conversationOf(request).counts : undefined,
    )
    if (isPaid) this.note(request, usage)
    if (aside) {
      if (!isPaid) return
      spend.aside.add(1, usage, costOf(usage, spend.prices))
      spend.split.other += costOf(usage, spend.prices)
      return
    }
    const before = this.context.lastUsage
    const rates = this.context.request(usage, usualScale(model), isPaid)
    this.priceSavings(request, rates, isPaid)
    if (isPaid) {
      this.sent = { requests: this.sent.requests + 1, rate: this.sent.rate + rates.prompt, at }
      if (before) this.priceExpiry(request, usage, before, rates)
      this.priceLength(usage, rates)
    }
    this.hasCache ||= usage.cached + usage.written > 0
    this.previous = request
  }

  private note(request: Request, usage: Usage): void {
    this.paid.add(request)
    if (Number.isNaN(request.at)) return
    const conversation = this.conversationOf(request)
    conversation.started = Math.min(conversation.started, request.at)
    const day = localDay(new Date(request.at))
    this.spend.days.set(day, (this.spend.days.get(day) ?? 0) + costOf(usage, this.spend.prices))
  }

  private priceExpiry({ at, model }: Request, usage: Usage, before: Usage, { miss }: Rates): void {
    const paused = at - this.previous!.at >= PAUSE_MINUTES * 60_000
    const tokens = Math.min(before.input, usage.input) - usage.cached
    if (!paused || !this.hasCache || model !== this.previous!.model || tokens < CACHE_BLOCK_TOKENS) return
    const premium = miss - this.spend.prices.cacheReadPrice
    const { expiry } = this.avoidable
    expiry.requests++
    expiry.tokens += tokens
    expiry.cost += tokens * premium
    const history =
      Math.min(before.input, usage.input) - Math.max(usage.cached, this.context.prompt + FRESH_START_TOKENS)
    this.avoidable.expiredHistory += Math.max(0, history) * premium
  }

  private priceLength({ input }: Usage, rates: Rates): void {
    const { sooner, context } = this
    sooner.dropped = Math.min(sooner.dropped, Math.max(0, input - context.prompt - FRESH_START_TOKENS))
    if (input - sooner.dropped > Math.max(LONG_CONTEXT_TOKENS, context.prompt + 2 * FRESH_START_TOKENS)) {
      sooner.saved -= (input - sooner.dropped) * this.spend.prices.cacheReadPrice + FRESH_START_TOKENS * rates.miss
      sooner.dropped = input - context.prompt - FRESH_START_TOKENS
    }
    sooner.saved += sooner.dropped * rates.old
  }

  /** A token that Winnow kept out would have cost what its neighbours did, in each request until a compaction. */
  private priceSavings(request: Request, rates: Rates, isPaid: boolean): void {
    const { spared, scope } = this
    if (scope.savings.length === 0) return
    let added = 0
    for (; (scope.savings[spared.next]?.at ?? Infinity) <= request.at; spared.next++) {
      const { tokens, inPrompt } = scope.savings[spared.next]!
      if (inPrompt) spared.prompt += tokens
      else added += tokens
    }
    if (isPaid) {
      const saved = spared.prompt * rates.prompt + spared.history * rates.old + added * rates.added
      const conversation = this.conversationOf(request)
      conversation.saved = (conversation.saved ?? 0) + saved * usualScale(request.model)
    }
    spared.history += added
  }

  private setTools(tools: SizedTool[]): void {
    const { requests, rate, at } = this.sent
    for (const tool of requests > 0 ? this.tools : []) {
      const sum = entryOf(this.projectTools().offered, tool.name, () => ({
        ...tool,
        requests: 0,
        cost: 0,
        lastSent: 0,
      }))
      sum.requests += requests
      sum.cost += tool.tokens * rate
      // A subagent has other tools than a conversation starts with.
      if (!this.thread.subagent && at >= sum.lastSent) Object.assign(sum, tool, { lastSent: at })
    }
    this.tools = tools
    this.sent = { requests: 0, rate: 0, at: 0 }
  }

  private closeContext(): void {
    const { spend, context, host, thread } = this
    for (const { category, tokens, cost, call } of context.close()) {
      spend.split[category] += cost
      if (!call) continue
      spend.addResult({ host, conversation: thread.conversation, ...call, tokens, cost })
      if (tokens > LARGE_RESULT_TOKENS) this.avoidable.largeResults += cost * (1 - LARGE_RESULT_TOKENS / tokens)
    }
    spend.split.prompt += context.promptCost
    spend.split.reasoning += context.reasoningCost
    if (context.prompt > 0 && !thread.subagent) spend.prompts.set(host, context.prompt)
    this.avoidable.longContexts += Math.max(0, this.sooner.saved)
    this.sooner = { dropped: 0, saved: 0 }
    this.spared.history = 0
    this.context = new PricedContext(spend.prices, context.prompt || undefined)
  }
}

/** Gives the requests of the thread that were counted here: not copies, and not from before the period. */
export function priceThread(
  spend: Spend,
  host: Host,
  thread: Thread,
  entries: ThreadEntries,
  scope: ThreadScope,
): Set<Request> {
  const pricer = new ThreadPricer(spend, host, thread, scope)
  pricer.price(entries)
  return pricer.paid
}
