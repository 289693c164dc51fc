import { appendFileSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'

/** One thing that Winnow did. Counts and program names only: never arguments or output. */
export interface LedgerEntry {
  /** A feature's name, or `recall`. */
  feature: string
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

export interface Ledger {
  /** Never throws: a lost count must not fail a call. */
  record(entry: LedgerEntry): void
}

export function openLedger(home: string, host: string, onError: (error: unknown) => void): Ledger {
  const folder = join(home, 'ledger')
  return {
    record(entry) {
      try {
        const now = new Date()
        mkdirSync(folder, { recursive: true, mode: 0o700 })
        const line = `\n${JSON.stringify({ v: 1, at: now.getTime(), host, ...entry })}`
        appendFileSync(join(folder, `${now.toISOString().slice(0, 10)}.jsonl`), line, { mode: 0o600 })
      } catch (error) {
        onError(error)
      }
    },
  }
}
