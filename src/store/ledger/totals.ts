// Sums records. Every token counts once, when it enters a conversation. Only `spared` counts each request that carries it.
import { FEATURES } from '../../base/features.js'
import type { LedgerRecord, RequestRecord, SkillRecord, TokenRecord } from './record.js'

/** In estimated tokens. `afterTokens` includes recalls and overhead, so `savedTokens` may be negative. */
export interface Savings {
  calls: number
  beforeTokens: number
  afterTokens: number
  savedTokens: number
  recalls: number
  recalledTokens: number
}

export interface SkillUse {
  uses: number
  errors: number
  byTool: number
  typed: number
}

export interface Summary extends Savings {
  conversations: number
  /** Those with no record of a request, which `spared` and `provider` know nothing of. */
  unmeasuredConversations: number
  features: Record<string, Savings>
  programs: Record<string, Savings>
  hosts: Record<string, Savings>
  /** By local date, as `YYYY-MM-DD`. */
  days: Record<string, Savings>
  skills: Record<string, SkillUse>
  /** Schema tokens saved again after a conversation's first request. A provider would have cached them. */
  cachedSchemas: { requests: number; savedTokens: number }
  /** The saving over every request that carried it, by whether the provider's cache would have held those tokens. */
  spared: { uncachedTokens: number; cachedTokens: number }
  /** Counted by the provider, not estimated. */
  provider: { requests: number; uncachedInputTokens: number; cachedInputTokens: number; outputTokens: number }
}

/** A conversation's tool list and system prompt. */
interface Prefix {
  sizes: Map<string, { before: number; after: number }>
  saved: number
  /** How much of `saved` the last request carried, if there was one. */
  sent?: number
}

/** What Winnow has kept out of a conversation's history. */
interface History {
  /** In the last request. */
  sent: number
  /** Recorded before that request, if it was late, but not in it. */
  waiting: number
  /** Recorded since. */
  added: number
  lastInput: number
}

/** A request that is smaller than this share of the one before it follows a compaction. */
const COMPACTED_SHARE = 0.9

export function noSavings(): Savings {
  return { calls: 0, beforeTokens: 0, afterTokens: 0, savedTokens: 0, recalls: 0, recalledTokens: 0 }
}

export function localDay(date: Date): string {
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
}

export function entryOf<K, T>(map: Map<K, T>, key: K, create: () => T): T {
  let entry = map.get(key)
  if (entry === undefined) {
    entry = create()
    map.set(key, entry)
  }
  return entry
}

function addTo(row: Savings, calls: number, recalls: number, before: number, after: number): void {
  row.calls += calls
  row.beforeTokens += before
  row.afterTokens += after
  row.savedTokens += before - after
  row.recalls += recalls
  row.recalledTokens += recalls * after
}

export class Totals {
  private readonly all = noSavings()
  private readonly features = new Map<string, Savings>(FEATURES.map((name) => [name, noSavings()]))
  private readonly programs = new Map<string, Savings>()
  private readonly hosts = new Map<string, Savings>()
  private readonly days = new Map<string, Savings>()
  private readonly skills = new Map<string, SkillUse>()
  private readonly conversations = new Set<string>()
  private readonly prefixes = new Map<string, Prefix>()
  private readonly histories = new Map<string, History>()
  private readonly spared = { uncachedTokens: 0, cachedTokens: 0 }
  private readonly cachedSchemas = { requests: 0, savedTokens: 0 }
  private readonly provider = { requests: 0, uncachedInputTokens: 0, cachedInputTokens: 0, outputTokens: 0 }
  private day = { start: 0, end: 0, row: noSavings() }

  /** Records from before `since` only tell what a conversation's prefix was. */
  constructor(private readonly since = 0) {}

  get savedTokens(): number {
    return this.all.savedTokens
  }

  add(record: LedgerRecord): void {
    const counts = record.at >= this.since
    if (counts && record.conversation) this.conversations.add(record.conversation)
    if ('before' in record && record.kind !== 'prefix') this.historyOf(record).added += record.before - record.after
    if (record.kind === 'request') this.addRequest(record, counts)
    else if (record.kind === 'prefix') this.addPrefix(record, counts)
    else if (!counts) return
    else if (record.kind === 'skill') this.addSkill(record)
    else this.addTokens(record, record.before, record.after)
  }

  summary(): Summary {
    return structuredClone({
      ...this.all,
      conversations: this.conversations.size,
      unmeasuredConversations: [...this.conversations].filter((key) => !this.histories.get(key)?.lastInput).length,
      features: Object.fromEntries(this.features),
      programs: Object.fromEntries(this.programs),
      hosts: Object.fromEntries(this.hosts),
      days: Object.fromEntries(this.days),
      skills: Object.fromEntries(this.skills),
      cachedSchemas: this.cachedSchemas,
      spared: {
        uncachedTokens: Math.round(this.spared.uncachedTokens),
        cachedTokens: Math.round(this.spared.cachedTokens),
      },
      provider: this.provider,
    })
  }

  private addTokens({ kind, at, host, feature, program }: TokenRecord, before: number, after: number): void {
    const calls = kind === 'call' ? 1 : 0
    const recalls = kind === 'recall' ? 1 : 0
    addTo(this.all, calls, recalls, before, after)
    addTo(this.dayOf(at), calls, recalls, before, after)
    addTo(entryOf(this.hosts, host, noSavings), calls, recalls, before, after)
    addTo(entryOf(this.features, feature, noSavings), calls, recalls, before, after)
    if (!program || kind === 'prefix') return
    // A rewritten command has a second record, for its output, which counts the call.
    addTo(entryOf(this.programs, program, noSavings), feature === 'rewrite' ? 0 : calls, recalls, before, after)
  }

  /** Only the change from what the conversation had before counts, so a resumed one adds nothing. */
  private addPrefix(record: TokenRecord, counts: boolean): void {
    const prefix = entryOf(this.prefixes, record.conversation, (): Prefix => ({ sizes: new Map(), saved: 0 }))
    const part = `${record.feature} ${record.program}`
    const old = prefix.sizes.get(part) ?? { before: 0, after: 0 }
    const [before, after] = [record.before - old.before, record.after - old.after]
    if (record.conversation) prefix.sizes.set(part, { before: record.before, after: record.after })
    prefix.saved += before - after
    if (counts) this.addTokens(record, before, after)
  }

  private historyOf({ conversation }: LedgerRecord): History {
    return entryOf(this.histories, conversation, () => ({ sent: 0, added: 0, waiting: 0, lastInput: 0 }))
  }

  /** A token that was kept out would have been cached as far as those around it were. A compaction would have dropped it. */
  private addSpared(record: RequestRecord, counts: boolean): void {
    const { conversation, uncached, cached, late } = record
    const history = this.historyOf(record)
    if (uncached + cached === 0 || !conversation) return
    const [carried, waiting] = late ? [history.waiting, history.added] : [history.waiting + history.added, 0]
    const isCompacted = uncached + cached < history.lastInput * COMPACTED_SHARE
    const [old, fresh] = isCompacted ? [0, 0] : [history.sent, carried]
    const inPrompt = this.prefixes.get(conversation)?.saved ?? 0
    const hits = cached > 0 ? inPrompt + old * Math.min(1, cached / (history.lastInput || 1)) : 0
    if (counts) {
      this.spared.cachedTokens += hits
      this.spared.uncachedTokens += inPrompt + old + fresh - hits
    }
    Object.assign(history, { sent: old + fresh, waiting, added: 0, lastInput: uncached + cached })
  }

  private addRequest(record: RequestRecord, counts: boolean): void {
    const { conversation, uncached, cached, output } = record
    this.addSpared(record, counts)
    const prefix = this.prefixes.get(conversation)
    const repeated = prefix?.sent
    if (prefix) prefix.sent = prefix.saved
    if (!counts) return
    this.provider.requests++
    this.provider.uncachedInputTokens += uncached
    this.provider.cachedInputTokens += cached
    this.provider.outputTokens += output
    if (repeated === undefined) return
    this.cachedSchemas.requests++
    this.cachedSchemas.savedTokens += repeated
  }

  private addSkill({ name, door, failed }: SkillRecord): void {
    const skill = entryOf(this.skills, name, () => ({ uses: 0, errors: 0, byTool: 0, typed: 0 }))
    skill.uses++
    skill[door === 'tool' ? 'byTool' : 'typed']++
    if (failed) skill.errors++
  }

  /** Records come in order, so the calendar is consulted about once a day. */
  private dayOf(at: number): Savings {
    if (at < this.day.start || at >= this.day.end) {
      const row = entryOf(this.days, localDay(new Date(at)), noSavings)
      this.day = { start: new Date(at).setHours(0, 0, 0, 0), end: new Date(at).setHours(24, 0, 0, 0), row }
    }
    return this.day.row
  }
}
