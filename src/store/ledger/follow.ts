import { LedgerReader } from './reader.js'
import { conversationKey, type LedgerRecord, type TokenRecord } from './record.js'
import { type Summary, Totals } from './totals.js'

const RECENT_CALLS = 8
/** At twice this many points, every other one is dropped. */
const CHART_POINTS = 60
const MAX_FOLLOWED = 32

export type RecentCall = Pick<TokenRecord, 'at' | 'kind' | 'feature' | 'program' | 'before' | 'after'>

export interface ConversationSavings extends Omit<Summary, 'conversations' | 'programs' | 'hosts' | 'days' | 'skills'> {
  /** The newest first. */
  recent: RecentCall[]
  /** The net saving as it grew, from zero to now. */
  history: number[]
}

class Followed {
  private readonly totals = new Totals()
  private readonly recent: RecentCall[] = []
  private history = [0]
  private steps = 0
  private stride = 1
  readonly reader: LedgerReader

  constructor(home: string, conversation: string) {
    this.reader = new LedgerReader(home, (record) => this.add(record), conversationKey(conversation))
  }

  private add(record: LedgerRecord): void {
    const sizeless = 'before' in record && record.before === 0 && record.after === 0
    const isCall = !sizeless && (record.kind === 'call' || record.kind === 'recall')
    // A point is the total just before a call, so whatever happened since the last call is in it.
    if (isCall && this.steps++ % this.stride === 0) this.history.push(this.totals.savedTokens)
    if (this.history.length >= 2 * CHART_POINTS) {
      this.history = this.history.filter((_, index) => index % 2 === 0)
      this.stride *= 2
    }
    this.totals.add(record)
    if (!isCall) return
    const { at, kind, feature, program, before, after } = record
    const [last] = this.recent
    // A result that was tidied and got pointers has a second record, for the tokens that tidying took.
    if (feature === 'tidy' && after === 0 && last?.feature === 'dedupe')
      this.recent[0] = { ...last, before: last.before + before }
    else if (this.recent.unshift({ at, kind, feature, program, before, after }) > RECENT_CALLS) this.recent.pop()
  }

  savings(): ConversationSavings {
    const { conversations, programs, hosts, days, skills, ...summary } = this.totals.summary()
    return { ...summary, recent: [...this.recent], history: [...this.history, summary.savedTokens] }
  }
}

/** For a pill or a status line: each call reads only what was appended since the last one for that conversation. */
export function followSavings(home: string): (conversation: string) => Promise<ConversationSavings> {
  const followed = new Map<string, Followed>()
  let queue: Promise<unknown> = Promise.resolve()

  async function update(conversation: string): Promise<ConversationSavings> {
    let entry = followed.get(conversation)
    // Taken out while it reads: after a failure it has seen part of a file, and must start again.
    followed.delete(conversation)
    if (!entry || !(await entry.reader.read())) {
      entry = new Followed(home, conversation)
      await entry.reader.read()
    }
    followed.set(conversation, entry)
    if (followed.size > MAX_FOLLOWED) followed.delete(followed.keys().next().value!)
    return entry.savings()
  }

  return (conversation) => {
    const result = queue.then(() => update(conversation))
    queue = result.catch(() => {}) // The caller gets the error through `result`.
    return result
  }
}
