// The ledger's file format: one JSON object a line, one file a UTC day. docs/architecture.md describes each field.
import { join } from 'node:path'
import { contentId } from '../../base/content-id.js'

export const FORMAT_VERSION = 1

interface Stamp {
  /** Milliseconds since 1970. */
  at: number
  host: string
  /** From `conversationKey`, or empty. */
  conversation: string
}

/** Text that the model saw, or was spared. Fields that do not apply are empty. */
export interface TokenRecord extends Stamp {
  kind: 'call' | 'overhead' | 'prefix' | 'recall'
  feature: string
  program: string
  original: string
  before: number
  after: number
}

const TOKEN_KINDS: ReadonlySet<unknown> = new Set(['call', 'overhead', 'prefix', 'recall'])

/** The provider's own token counts for one request. */
export interface Usage {
  uncached: number
  cached: number
  output: number
  /** Set if the host told of the request only after its calls had ended, so that it did not carry their results. */
  late?: boolean
}

export interface RequestRecord extends Stamp, Usage {
  kind: 'request'
}

export interface SkillRecord extends Stamp {
  kind: 'skill'
  name: string
  door: 'tool' | 'typed'
  failed: boolean
}

export type LedgerRecord = TokenRecord | RequestRecord | SkillRecord

export function ledgerFolder(home: string): string {
  return join(home, 'ledger')
}

export function ledgerFile(home: string, time: Date): string {
  return join(ledgerFolder(home), `${time.toISOString().slice(0, 10)}.jsonl`)
}

/** A copy under another name, such as a sync program makes, would count everything twice. */
export function isLedgerFile(name: string): boolean {
  return /^\d{4}-\d\d-\d\d\.jsonl$/.test(name)
}

/** A host's id may be long, or be a path. Its hash is short and says nothing. */
export function conversationKey(id: string | undefined): string {
  return id ? contentId(id) : ''
}

const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= 0
const isText = (value: unknown): boolean => typeof value === 'string'

/** The last millisecond of the year 9999. */
const LATEST_TIME = 253_402_300_799_999

function isRecord(line: Record<string, unknown>): boolean {
  if (line.v !== FORMAT_VERSION || !isCount(line.at) || (line.at as number) > LATEST_TIME) return false
  if (!isText(line.host) || !isText(line.conversation)) return false
  if (line.kind === 'request') return [line.uncached, line.cached, line.output].every(isCount)
  if (line.kind === 'skill') {
    return isText(line.name) && (line.door === 'tool' || line.door === 'typed') && typeof line.failed === 'boolean'
  }
  const texts = [line.feature, line.program, line.original]
  return TOKEN_KINDS.has(line.kind) && texts.every(isText) && [line.before, line.after].every(isCount)
}

/** Nothing for a line that is torn, damaged or of a later format. */
export function parseRecord(line: string): LedgerRecord | undefined {
  try {
    const value = JSON.parse(line)
    return isRecord(value) ? value : undefined
  } catch {
    return undefined // The caller counts it.
  }
}
