import type { Ledger } from '../store/ledger.js'
import { estimateTokens } from '../tokens/estimate.js'

/** Any other tool has its feature's name. `recall` serves several features, so it has a row of its own. */
const FEATURE_OF: Record<string, string> = {
  tool_search: 'defer',
  tool_call: 'defer',
  rule_pin: 'pins',
  state_write: 'pins',
}

export interface SentSchema {
  name: string
  description: string
  parameters: unknown
}

/** Counts the schemas of Winnow's own tools against a conversation. Calling it again adds nothing. */
export function recordSchemas(ledger: Ledger, conversation: string, schemas: readonly SentSchema[]): void {
  for (const { name, description, parameters } of schemas) {
    const after = estimateTokens(JSON.stringify({ type: 'function', function: { name, description, parameters } }))
    ledger.record({ kind: 'prefix', feature: FEATURE_OF[name] ?? name, program: name, conversation, before: 0, after })
  }
}
