// The sums of an audit.
import type { CachePrices } from '../../config/sections/audit.js'
import { entryOf } from '../../store/ledger/totals.js'
import { CATEGORY_NAMES, type Category } from '../kinds.js'
import type { Host, Request, Usage } from '../transcript.js'
import { costOf } from './context.js'
import type { SizedTool } from './entries.js'

/** How many conversations and results the report lists. */
export const DEAREST = 10

export class Counts {
  requests = 0
  readonly tokens = { input: 0, cached: 0, written: 0, output: 0 }
  /** Of the input, in uncached input tokens. */
  cost = 0

  add(requests: number, usage: Usage, cost: number): void {
    this.requests += requests
    this.tokens.input += usage.input
    this.tokens.cached += usage.cached
    this.tokens.written += usage.written
    this.tokens.output += usage.output
    this.cost += cost
  }
}

export interface ConversationSpend {
  host: Host
  id: string
  project: string | undefined
  counts: Counts
  /** The time of its first request, or Infinity. */
  started: number
  /** What Winnow's ledger says that it saved here, priced like the rest. Absent if the ledger does not know it. */
  saved?: number
}

export interface DearResult {
  host: Host
  conversation: string
  tool: string
  /** The command, path or pattern. */
  target: string
  tokens: number
  cost: number
}

export interface ToolSpend extends SizedTool {
  requests: number
  cost: number
  /** The time of the last conversation's request that carried it. */
  lastSent: number
}

/** One host's tools in one folder. */
export interface ProjectTools {
  host: Host
  project: string | undefined
  offered: Map<string, ToolSpend>
  used: Map<string, number>
}

/** Costs that a change of habit would lower. */
export class Avoidable {
  /** Requests that found the cache expired after a pause, the tokens sent again, and the price of that over a hit's. */
  readonly expiry = { requests: 0, tokens: 0, cost: 0 }
  /** The part of that cost which was history, and not the prompt. */
  expiredHistory = 0
  /** What compacting sooner would have saved. */
  longContexts = 0
  /** What results cost past their first `LARGE_RESULT_TOKENS`. */
  largeResults = 0
}

export class Spend {
  readonly conversations = new Map<string, ConversationSpend>()
  readonly split = Object.fromEntries(Object.keys(CATEGORY_NAMES).map((name) => [name, 0])) as Record<Category, number>
  /** Requests outside any thread's context. They are in the conversations' counts too. */
  readonly aside = new Counts()
  readonly days = new Map<string, number>()
  readonly projects = new Map<string, ProjectTools>()
  readonly avoidable = new Map<Host, Avoidable>()
  /** The size of each host's latest prompt. */
  readonly prompts = new Map<Host, number>()
  results: DearResult[] = []
  private readonly claimed = new Map<string, { usage: Usage; owner: Counts | undefined }>()

  constructor(readonly prices: CachePrices) {}

  /**
   * Counts a request for `owner`, unless a copy of it has been seen, and says whether it did. Without an owner, the
   * request and its copies are left out. A later copy may have the final count where the first had an early one.
   */
  claim(host: Host, { key }: Request, usage: Usage, owner: () => Counts | undefined): boolean {
    const id = `${host} ${key}`
    const earlier = this.claimed.get(id)
    if (!earlier) {
      const counts = owner()
      this.claimed.set(id, { usage, owner: counts })
      counts?.add(1, usage, costOf(usage, this.prices))
      return counts !== undefined
    }
    if (usage.input + usage.output > earlier.usage.input + earlier.usage.output && earlier.owner) {
      const more = { ...usage }
      for (const field of Object.keys(more) as (keyof Usage)[]) more[field] -= earlier.usage[field]
      earlier.owner.add(0, more, costOf(more, this.prices))
      this.split.other += costOf(more, this.prices)
      earlier.usage = usage
    }
    return false
  }

  conversation(host: Host, id: string, project: string | undefined): ConversationSpend {
    const create = (): ConversationSpend => ({ host, id, project, counts: new Counts(), started: Infinity })
    return entryOf(this.conversations, `${host} ${id}`, create)
  }

  addResult(result: DearResult): void {
    if (result.cost <= (this.results[DEAREST - 1]?.cost ?? 0)) return
    this.results = [...this.results, result].sort((a, b) => b.cost - a.cost).slice(0, DEAREST)
  }
}
