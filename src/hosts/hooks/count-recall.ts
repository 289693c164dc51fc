// Inside a client's sandbox `winnow recall` cannot write the ledger. The hook runs outside, and makes up for it.

import type { Runtime } from '../../conversation/runtime.js'
import { ledgerFile, parseRecord } from '../../store/ledger/record.js'
import { estimateTokens } from '../../tokens/estimate.js'
import { lastLineWith } from './tail.js'

/** The command has only just ended, so its record is among the last. */
const REACH_BYTES = 64 * 1024
/** An older record is of another recall. One that is followed by a slow command is thus counted twice, not never. */
const RECENT_MS = 30_000

export function countRecall(
  { home, ledger }: Runtime,
  { id, text, conversation }: { id: string; text: string; conversation: string | undefined },
): void {
  const line = lastLineWith(ledgerFile(home, new Date()), [`"original":"${id.toLowerCase()}"`], REACH_BYTES)
  const last = parseRecord(line ?? '')
  if (last?.kind === 'recall' && last.host === 'cli' && Date.now() - last.at < RECENT_MS) return
  ledger.record({ feature: 'recall', conversation, original: id, before: 0, after: estimateTokens(text) })
}
