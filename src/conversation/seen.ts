// What the model has seen: the calls and results that are in its context, as they were shown.
import type { Journal } from '../store/journal.js'
import { callOf, requestOf } from './calls.js'
import type { Call, CallResult, HistoryItem, Revision, Seam } from './types.js'

/** Characters of calls and results that are kept track of. Older ones are forgotten, which only costs a saving. */
const MAX_CHARS = 4 * 2 ** 20
/** What an exchange takes beside its text. */
const EXCHANGE_CHARS = 200

/** A call with its result as the model sees it. */
export interface Exchange extends Call {
  text: string
  /** Set if the host has cut `text`, so that its lines may not be where they seem. */
  cutByHost?: boolean | undefined
  /** From `requestOf`. */
  request: string
}

function exchangeOf({ kind, tool, args, command, callId }: Call, text: string, cutByHost?: boolean): Exchange {
  const call = { kind, tool, args, command, callId }
  return { ...call, text, cutByHost, request: requestOf(call) }
}

const sizeOf = ({ text, request }: Exchange): number => text.length + request.length + EXCHANGE_CHARS

/** The newest exchanges that fit. Once over the limit it drops to half, so that the start seldom moves. */
function bounded(exchanges: Exchange[]): Exchange[] {
  let size = exchanges.reduce((sum, exchange) => sum + sizeOf(exchange), 0)
  if (size <= MAX_CHARS) return exchanges
  let start = 0
  while (size > MAX_CHARS / 2) size -= sizeOf(exchanges[start++]!)
  return exchanges.slice(start)
}

/** One conversation's context. An exchange keeps its identity from call to call, so what is derived from it can too. */
export class Seen {
  private exchanges: Exchange[] = []
  /** How many results at the start of the host's history have been forgotten. */
  private skipped = 0

  /** Oldest first. */
  list({ history, isVisible }: Seam, journal?: Journal): readonly Exchange[] {
    if (history) this.follow(history())
    else if (journal) this.exchanges = journal.read<Exchange>().map((it) => exchangeOf(it, it.text, it.cutByHost))
    return isVisible ? this.exchanges.filter(({ callId }) => isVisible(callId)) : this.exchanges
  }

  /** A host with a history adds the result there by itself. */
  add(result: CallResult, revision: Revision | undefined, { remember }: Seam, journal?: Journal): void {
    const { output, stderr, shown, cut, unsure } = result
    const isWhole = typeof output === 'string' && !stderr && shown === undefined && !cut
    const text = revision?.text ?? shown ?? (typeof output === 'string' ? output : '')
    const { request, ...exchange } = exchangeOf(result, text, unsure || !(revision || isWhole))
    if (journal) journal.append(exchange)
    else if (remember) this.exchanges = bounded([...this.exchanges, { ...exchange, request }])
  }

  clear(): void {
    this.exchanges = []
    this.skipped = 0
  }

  /** Nothing is trusted beside the history, so compaction, pruning, resume and forks need no care. */
  private follow(history: HistoryItem[]): void {
    const calls = new Map<string, Extract<HistoryItem, { tool: string }>>()
    const exchanges: Exchange[] = []
    let results = 0
    for (const item of history) {
      // Some providers use a call's id again in a later message, so the latest call counts.
      if ('tool' in item) calls.set(item.callId, item)
      else if (results++ >= this.skipped) {
        const { callId, text, cutByHost } = item
        const [known, call] = [this.exchanges[exchanges.length], calls.get(callId)]
        if (known?.callId === callId && known.text === text) exchanges.push(known)
        else exchanges.push(exchangeOf({ ...callOf(call?.tool ?? '', call?.args()), callId }, text, cutByHost?.()))
      }
    }
    this.exchanges = bounded(exchanges)
    this.skipped = exchanges.length === 0 ? 0 : results - this.exchanges.length
  }
}
