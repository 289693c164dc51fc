// The input bill of one conversation, by arithmetic: a request pays the hit price for the prefix that it shares with
// the one before, and the miss price for the rest. The tool list precedes the history, so a change to it loses both.
const REQUESTS = 100
const TOKENS_ADDED = 1500
const SEARCHES = 8

/** Dollars for a million tokens. */
export interface Prices {
  hit: number
  miss: number
}

export interface Strategy {
  /** Tokens that the tools take in the first request. */
  declared: number
  /** What a search brings in, and where it goes. Each search is one more request. */
  search?: { tokens: number; into: 'history' | 'list' }
}

export function conversationCost({ declared, search }: Strategy, prices: Prices): number {
  const searchesAt = new Set(Array.from({ length: SEARCHES }, (_, n) => Math.floor(((n + 0.5) * REQUESTS) / SEARCHES)))
  let [size, cached, dollars] = [declared, 0, 0]
  function send(added: number): void {
    size += added
    dollars += (cached * prices.hit + (size - cached) * prices.miss) / 1e6
    cached = size
  }
  for (let request = 0; request < REQUESTS; request++) {
    send(TOKENS_ADDED)
    if (!search || !searchesAt.has(request)) continue
    if (search.into === 'list') cached = 0
    send(search.tokens)
  }
  return dollars
}
