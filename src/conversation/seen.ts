// What the model has seen: the calls and results that are in its context, as they were shown.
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

/** What the model will have before it when it gets a result. */
export interface View {
  /** Oldest first. */
  exchanges: readonly Exchange[]
  /** Calls that run beside this one. Their results are not known yet, but will stand before its own. */
  ahead: Call[]
}

type Made = Extract<HistoryItem, { tool: string }>

function exchangeOf(
  { kind, tool, args, command, firstLine, callId }: Call,
  text: string,
  cutByHost?: boolean,
): Exchange {
  const call = { kind, tool, args, command, firstLine, callId }
  return { ...call, text, cutByHost, request: requestOf(call) }
}

/** For `tool_call`, the call that it made, since that is the one whose result was revised. */
function callIn(item: Made | undefined): Call {
  const [tool, args] = [item?.tool ?? '', item?.args()]
  const { name, arguments: inner } = Object(args)
  return tool === 'tool_call' && typeof name === 'string' ? callOf(name, inner) : callOf(tool, args)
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
  private queue: Promise<unknown> = Promise.resolve()

  viewFor(call: Call, { history }: Seam): View {
    const open = history ? this.follow(history()).map(callIn) : []
    const own = open.findIndex((other) => requestOf(other) === requestOf(call))
    return { exchanges: this.exchanges, ahead: open.slice(0, Math.max(own, 0)) }
  }

  /** For a host without a history: keeps a result as it was shown. */
  add(result: CallResult, revision: Revision | undefined): void {
    const { output, stderr, shown, cut, unsure } = result
    const isWhole = typeof output === 'string' && !stderr && (shown ?? output) === output && !cut
    const text = revision?.text ?? shown ?? (typeof output === 'string' ? output : '')
    const call = { ...result, firstLine: revision?.firstLine ?? result.firstLine }
    const exchange = exchangeOf(
      call,
      revision?.note ? `${text}\n${revision.note}` : text,
      unsure || !(revision || isWhole),
    )
    this.exchanges = bounded([...this.exchanges, exchange])
  }

  /** Runs `work` after all that was handed in before it, so that results are kept in the order in which they came. */
  inTurn<T>(work: () => T | Promise<T>): Promise<T> {
    const result = this.queue.then(work)
    this.queue = result.catch(() => {}) // The caller gets the error through `result`.
    return result
  }

  clear(): void {
    this.exchanges = []
    this.skipped = 0
  }

  /**
   * Takes the exchanges from the history, and returns the calls that have no result yet. Nothing else is trusted, so
   * compaction, pruning, resume and forks need no care.
   */
  private follow(history: HistoryItem[]): Made[] {
    const calls = new Map<string, Made>()
    const exchanges: Exchange[] = []
    let results = 0
    for (const item of history) {
      if ('tool' in item) {
        // Some providers use a call's id again in a later message, so the latest call counts.
        calls.set(item.callId, item)
        continue
      }
      const { callId, text, cutByHost } = item
      const [known, call] = [this.exchanges[exchanges.length], calls.get(callId)]
      calls.delete(callId)
      if (results++ < this.skipped) continue
      if (known?.callId === callId && known.text === text) exchanges.push(known)
      else exchanges.push(exchangeOf({ ...callIn(call), callId }, text, cutByHost?.()))
    }
    this.exchanges = bounded(exchanges)
    this.skipped = exchanges.length === 0 ? 0 : results - this.exchanges.length
    return [...calls.values()]
  }
}
