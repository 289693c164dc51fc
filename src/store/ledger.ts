// The writing half of the ledger. Each record is one append, which local filesystems keep whole, so any number of
// processes may write without a lock. It starts with its newline, so that a torn write cannot spoil the next one.
import { appendFileSync, mkdirSync } from 'node:fs'
import { ID_LENGTH } from '../base/content-id.js'
import { findOrigin } from './ledger/origin.js'
import {
  conversationKey,
  FORMAT_VERSION,
  type LedgerRecord,
  ledgerFile,
  ledgerFolder,
  type SkillRecord,
  type TokenRecord,
  type Usage,
} from './ledger/record.js'

/** One thing that Winnow did. Counts and program names only: never arguments or output. */
export interface LedgerEntry {
  /** A feature's name, or `recall`. A recall is charged to the feature and program that stored its `original`. */
  feature: string
  /**
   * - `call`, the default: one result that the model received, shortened or not.
   * - `overhead`: text that Winnow added outside any call.
   * - `prefix`: the effect of a feature, or of its tool `program`, on the tool list and system prompt, which every
   *   request repeats. It counts once for each conversation, however often it is recorded.
   */
  kind?: 'call' | 'overhead' | 'prefix'
  conversation?: string
  /** A program's or tool's bare name. */
  program?: string
  /** The recall id of the original that was stored or recalled, which ties a recall to the call that caused it. */
  original?: string
  /** Estimated tokens that the host would have shown. Zero for text that only exists because of Winnow. */
  before: number
  /** Estimated tokens shown with Winnow. */
  after: number
}

/** No method throws: a lost count must not fail a call. */
export interface Ledger {
  record(entry: LedgerEntry): void
  /** One request to the model, with the provider's own counts. */
  recordRequest(request: Usage & { conversation: string }): void
  recordSkill(use: { conversation?: string; name: string; door: SkillRecord['door']; failed?: boolean }): void
}

type Unstamped<T> = T extends unknown ? Omit<T, 'at' | 'host'> : never

const MAX_NAME_LENGTH = 80
/** How many `prefix` entries are remembered in order to skip repeats. Forgetting one only costs a line. */
const MAX_REMEMBERED = 4096

const count = (value: number): number => (Number.isFinite(value) ? Math.max(0, Math.round(value)) : 0)

function tokenRecord(entry: LedgerEntry, folder: string): Unstamped<TokenRecord> {
  const original = entry.original?.trim().toLowerCase().slice(0, ID_LENGTH) ?? ''
  const isRecall = entry.feature === 'recall' && (entry.kind ?? 'call') === 'call'
  const origin = isRecall && original ? findOrigin(folder, original) : undefined
  return {
    kind: isRecall ? 'recall' : (entry.kind ?? 'call'),
    conversation: conversationKey(entry.conversation) || (origin?.conversation ?? ''),
    feature: origin?.feature ?? entry.feature,
    program: origin?.program ?? entry.program?.slice(0, MAX_NAME_LENGTH) ?? '',
    original,
    before: count(entry.before),
    after: count(entry.after),
  }
}

export function openLedger(home: string, host: string, onError: (error: unknown) => void): Ledger {
  const folder = ledgerFolder(home)
  const prefixes = new Map<string, string>()

  function append(record: Unstamped<LedgerRecord>): boolean {
    try {
      const now = new Date()
      mkdirSync(folder, { recursive: true, mode: 0o700 })
      const line = `\n${JSON.stringify({ v: FORMAT_VERSION, at: now.getTime(), host, ...record })}`
      appendFileSync(ledgerFile(home, now), line, { mode: 0o600 })
      return true
    } catch (error) {
      onError(error)
      return false
    }
  }

  function recordPrefix(entry: LedgerEntry): void {
    const [key, sizes] = [`${entry.feature} ${entry.program} ${entry.conversation}`, `${entry.before} ${entry.after}`]
    if (prefixes.size >= MAX_REMEMBERED) prefixes.clear()
    if (prefixes.get(key) !== sizes && append(tokenRecord(entry, folder))) prefixes.set(key, sizes)
  }

  return {
    record(entry) {
      if (entry.kind === 'prefix') recordPrefix(entry)
      else append(tokenRecord(entry, folder))
    },
    recordRequest({ conversation, uncached, cached, output, late }) {
      const usage = { uncached: count(uncached), cached: count(cached), output: count(output) }
      append({ kind: 'request', conversation: conversationKey(conversation), ...usage, ...(late && { late }) })
    },
    recordSkill({ conversation, name, door, failed = false }) {
      const use = { name: name.slice(0, MAX_NAME_LENGTH), door, failed }
      append({ kind: 'skill', conversation: conversationKey(conversation), ...use })
    },
  }
}
