import type { Feature } from '../base/features.js'
import { lastLineWith } from '../base/tail.js'
import { ledgerFile, parseRecord, type Usage } from '../store/ledger/record.js'
import type { Ledger } from '../store/ledger.js'
import { estimateTokens } from '../tokens/estimate.js'
import { markCalled } from './last-call.js'
import type { Runtime } from './runtime.js'

/** The feature that each of Winnow's tools is charged to. Any other has its feature's name, or a row of its own. */
const FEATURE_OF: Record<string, string> = {
  tool_search: 'defer',
  tool_call: 'defer',
  rule_pin: 'pins',
  state_write: 'pins',
}
/** A recall that has only just ended is among the ledger's last records. An older one is another recall. */
const RECENT_BYTES = 64 * 1024
const RECENT_MS = 30_000

export interface SentSchema {
  name: string
  description: string
  parameters: unknown
}

/** Estimated tokens that the host would have shown, and that were shown. */
export interface Sizes {
  before: number
  after: number
}

/** Counts what Winnow saved and cost in one conversation. Nothing else writes the ledger, and no method throws. */
export class Meter {
  constructor(
    private readonly runtime: Runtime,
    private readonly conversation: string | undefined,
  ) {}

  private record(entry: Parameters<Ledger['record']>[0]): void {
    this.runtime.ledger.record({ ...entry, conversation: this.conversation })
  }

  /** A result that the model received, shortened or not. `original` ties a later recall to it. */
  result(feature: Feature, program: string | undefined, { before, after }: Sizes, original?: string): void {
    this.record({ feature, program, original, before, after })
  }

  /** A call that a feature answered, and the text in it that only exists because of Winnow. */
  call(feature: Feature, program: string | undefined, added: string, original?: string): void {
    this.result(feature, program, { before: 0, after: estimateTokens(added) }, original)
  }

  /** Text that Winnow adds outside any call. Returns it. */
  overhead(feature: Feature, text: string, original?: string): string {
    this.record({ kind: 'overhead', feature, original, before: 0, after: estimateTokens(text) })
    return text
  }

  /** A feature's effect on the tool list and system prompt. It counts once, however often it is reported. */
  prefix(feature: Feature, sizes: Sizes): void {
    this.record({ kind: 'prefix', feature, ...sizes })
  }

  /** The schemas of Winnow's own tools, as they were sent. Each counts once. */
  schemas(schemas: readonly SentSchema[]): void {
    for (const { name, description, parameters } of schemas) {
      const after = estimateTokens(JSON.stringify({ type: 'function', function: { name, description, parameters } }))
      this.record({ kind: 'prefix', feature: FEATURE_OF[name] ?? name, program: name, before: 0, after })
    }
  }

  /** One request to the model: the provider's counts, and the schemas of Winnow's tools in it. */
  request(usage: Usage, schemas: readonly SentSchema[]): void {
    const { conversation, runtime } = this
    markCalled(runtime.home, runtime.host)
    if (!conversation || !Object.values(runtime.settings().features).includes(true)) return
    this.schemas(schemas)
    runtime.ledger.recordRequest({ ...usage, conversation })
  }

  skill(use: Omit<Parameters<Ledger['recordSkill']>[0], 'conversation'>): void {
    this.runtime.ledger.recordSkill({ ...use, conversation: this.conversation })
  }

  /** Text that the model fetched back. It is charged to the feature that left it out. */
  recalled(original: string, text: string): void {
    this.record({ feature: 'recall', original, before: 0, after: estimateTokens(text) })
  }

  /** The same for `winnow recall` in the model's shell, which counts itself unless a sandbox kept it from the ledger. */
  recalledInShell(original: string, text: string): void {
    const needle = `"original":"${original.toLowerCase()}"`
    const last = parseRecord(lastLineWith(ledgerFile(this.runtime.home, new Date()), [needle], RECENT_BYTES) ?? '')
    const isCounted = last?.kind === 'recall' && last.host === 'cli' && Date.now() - last.at < RECENT_MS
    if (!isCounted) this.recalled(original, text)
  }
}
