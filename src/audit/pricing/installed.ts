// What Winnow's ledger says that it saved, by conversation.
import { LedgerReader } from '../../store/ledger/reader.js'
import { conversationKey } from '../../store/ledger/record.js'
import { entryOf } from '../../store/ledger/totals.js'

export interface Saving {
  at: number
  /** Estimated. Negative for a recall or other overhead. */
  tokens: number
  /** Set if it is in the tool list or the system prompt, and so outlasts a compaction. */
  inPrompt: boolean
}

/** Gives the savings of a conversation, oldest first, by the host's id for it. */
export async function readSavings(home: string): Promise<(conversation: string) => Saving[]> {
  const savings = new Map<string, Saving[]>()
  const prefixes = new Map<string, number>()
  const reader = new LedgerReader(home, (record) => {
    if (!record.conversation || !('before' in record)) return
    let tokens = record.before - record.after
    if (record.kind === 'prefix') {
      // Such a record states a size, which replaces the one before it.
      const part = `${record.conversation} ${record.feature} ${record.program}`
      const earlier = prefixes.get(part) ?? 0
      prefixes.set(part, tokens)
      tokens -= earlier
    }
    if (tokens === 0) return
    entryOf(savings, record.conversation, () => []).push({ at: record.at, tokens, inPrompt: record.kind === 'prefix' })
  })
  await reader.read()
  return (conversation) => savings.get(conversationKey(conversation)) ?? []
}
