import { LedgerReader } from './reader.js'
import { conversationKey } from './record.js'
import { type Summary, Totals } from './totals.js'

export interface Scope {
  /** The host's id for one conversation. */
  conversation?: string | undefined
  /** Milliseconds since 1970. */
  since?: number | undefined
}

/** Reads the whole ledger. */
export async function summarize(home: string, scope: Scope = {}): Promise<Summary & { skippedLines: number }> {
  const totals = new Totals(scope.since)
  const reader = new LedgerReader(home, (record) => totals.add(record), conversationKey(scope.conversation))
  await reader.read()
  return { ...totals.summary(), skippedLines: reader.skippedLines }
}
