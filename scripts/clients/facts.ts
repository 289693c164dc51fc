// What the checks of all clients ask of the request that the model received.
import { loadTokenizers } from '../../bench/tokens/tokenizers.js'
import type { Summary } from '../../src/store/ledger/totals.js'
import { estimateTokens } from '../../src/tokens/estimate.js'
import type { ModelRequest } from './model.js'
import { CODE, codeLine, ERROR, type Played, type Scene } from './scene.js'

/** How far the ledger may be from the true difference. */
const TOLERANCE = 0.1

let loading: ReturnType<typeof loadTokenizers> | undefined
const tokenizers = (): ReturnType<typeof loadTokenizers> => (loading ??= loadTokenizers())

/** Reports one fact, or what was seen in its place. The check goes on, and fails at its end. */
export function confirm(fact: string, holds: boolean | undefined, seen: unknown = ''): void {
  console.log(holds ? `  ok: ${fact}` : `  FAILED: ${fact}\n${JSON.stringify(String(seen).slice(-1200))}`)
  if (!holds) process.exitCode = 1
}

export function confirmCondensed(what: string, result = ''): void {
  confirm(`${what} is condensed, with its error`, result.includes(ERROR) && result.length < 3000, result)
}

/** A command whose hits all lie in one file. */
export const SEARCH = 'grep -Hn limit1 code.ts'

export function confirmGrouped(hits = ''): void {
  confirm('hits are grouped under their file', hits.split('code.ts').length === 2 && hits.includes(codeLine(199)), hits)
}

const holdsCode = (text: string): boolean => CODE.split('\n').every((line) => text.includes(line))

/** The request's last result is a read of all of `code.ts`, with a pointer to lines that the request does hold. */
export function confirmPointer(when: string, { body, results }: ModelRequest): void {
  const last = results.at(-1) ?? ''
  const isShort = !last.includes(codeLine(60)) && /\[winnow\] lines \d+-\d+: same as/.test(body)
  confirm(`${when}, a read points to lines that are in the request`, isShort && holdsCode(body), last)
}

/** The same read, where the earlier lines have left the context or were never in it. */
export function confirmWhole(when: string, { results }: ModelRequest): void {
  confirm(`${when}, a read is whole`, holdsCode(results.at(-1) ?? ''), results.at(-1))
}

/** The command in the last line of condensed output. */
export function recallCommandIn(result = ''): string {
  return /^\[winnow\] full output.*?: (.*)$/m.exec(result)?.[1] ?? 'false'
}

function tokensOf({ body }: ModelRequest, count: (text: string) => number): number {
  let sum = 0
  JSON.parse(body, (_, value) => {
    if (typeof value === 'string') sum += count(value)
    return value
  })
  return sum
}

export async function statsOf({ winnow }: Scene): Promise<Summary> {
  return JSON.parse(await winnow('stats', '--json'))
}

/**
 * `stock` and `shortened` are the last requests of the same steps, and `saved` is what the ledger says of the second.
 * The ledger's estimate follows DeepSeek's tokenizer, so that one judges. Beside it are shown another, and the
 * estimate of the same difference, which tells an error in the estimate from one in what was counted.
 */
export async function confirmLedger(saved: number, stock: ModelRequest, shortened: ModelRequest): Promise<void> {
  const { deepseek, o200k } = await tokenizers()
  const [difference = 0, other, own] = [deepseek, o200k, estimateTokens].map(
    (count) => tokensOf(stock, count) - tokensOf(shortened, count),
  )
  const fact = `the ledger (${saved} tokens) is within 10% of the true difference (${difference}; ${other} by o200k, ${own} estimated)`
  confirm(fact, difference > 0 && Math.abs(saved - difference) <= TOLERANCE * difference)
}

/** For a host that reports its requests: a saving counts in each request that carried it. */
export async function confirmRequests(scene: Scene, stock: Played, played: Played): Promise<void> {
  const { provider, spared } = await statsOf(scene)
  confirm('each request is counted', provider.requests === played.requests.length, JSON.stringify(provider))
  const { deepseek } = await tokenizers()
  const sent = ({ requests }: Played): number => requests.reduce((sum, one) => sum + tokensOf(one, deepseek), 0)
  const [counted, difference] = [spared.uncachedTokens + spared.cachedTokens, sent(stock) - sent(played)]
  const fact = `the saving over all requests (${counted} tokens) is within 10% of the true one (${difference})`
  confirm(fact, Math.abs(counted - difference) <= TOLERANCE * difference)
}

export async function confirmUninstall(scene: Scene, host: string, file: string, before: string): Promise<void> {
  const { hosts } = JSON.parse(await scene.winnow('status', '--json'))
  confirm('status says when it last called', hosts[0].host === host && hosts[0].lastCalled, JSON.stringify(hosts))
  await scene.winnow('uninstall', host)
  confirm('uninstall gives the old bytes back', scene.read(file) === before, scene.read(file))
}
