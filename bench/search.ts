// `npm run bench -- search [FOLDER] [--no-peer] [--only warm|sweep|scan|first]`: Winnow against a spawned `rg --json`
// whose output is parsed. Contenders take turns within each round, every result is compared with ripgrep's, and none
// is cached.
import { availableParallelism } from 'node:os'
import { resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { type Corpus, describeCorpus, installedTree } from './search/corpus.js'
import { buildContender, fffOn, type Player, ripgrepOn, winnowOn } from './search/players.js'
import type { Question, Timing } from './search/questions.js'

const NO_LITERAL = '[A-Z]{3}[0-9]{4}[a-z]'
const LARGE_TREE_FILES = 30_000
const IDENTIFIERS = 41
/** Untimed calls, which let the JIT settle as it has in a host that searches all day. */
const WARM_UP_MS = 400
/** How long a host has been up when its model first searches. */
const HOST_UP_MS = 3000

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN
const figure = (value: number): string => value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0)
const megabytes = (bytes: number): string => `${figure(bytes / 1e6)} MB`
const grep = (pattern: string): Question => ({ kind: 'grep', pattern })
const times = <Item>(count: number, item: Item): Item[] => Array.from({ length: count }, () => item)

interface Round {
  question: Question
  theirs: Timing
  ours: Timing
  peer?: Timing
}

/** Prints one row, with the median of the ratios within rounds. */
function print(name: string, rounds: Round[]): void {
  for (const { question, theirs, ours } of rounds) {
    if (ours.count === theirs.count && ours.digest === theirs.digest) continue
    console.error(`DIFFERENT for ${JSON.stringify(question)}: ripgrep has ${theirs.count}, Winnow ${ours.count}`)
    process.exitCode = 1
  }
  const peerRatios = rounds.flatMap(({ theirs, peer }) => (peer ? [theirs.ms / peer.ms] : []))
  const peerDiffers = rounds.some(({ theirs, peer }) => peer?.count !== theirs.count)
  const cells = [
    name,
    median(rounds.map(({ theirs }) => theirs.count)),
    figure(median(rounds.map(({ theirs }) => theirs.ms))),
    figure(median(rounds.map(({ ours }) => ours.ms))),
    `${figure(median(rounds.map(({ theirs, ours }) => theirs.ms / ours.ms)))}x`,
    peerRatios.length > 0 ? `${figure(median(peerRatios))}x${peerDiffers ? ' (other results)' : ''}` : '',
  ]
  console.log(`| ${cells.join(' | ')} |`)
}

async function row(name: string, root: string, questions: Question[], winnow: Player, peer?: Player): Promise<void> {
  const ripgrep = ripgrepOn(root) // A new one, which no earlier result has made large.
  for (const start = performance.now(); performance.now() - start < WARM_UP_MS; ) await winnow.time(questions[0]!)
  const rounds: Round[] = []
  for (const question of questions) {
    const [theirs, ours] = [await ripgrep.time(question), await winnow.time(question)]
    rounds.push({ question, theirs, ours, peer: await peer?.time(question) })
  }
  await ripgrep.stop()
  print(name, rounds)
}

/** Each question goes to a new process, `upMs` after it has opened the workspace. At 0, opening counts too. */
async function firstRow(name: string, root: string, questions: Question[], upMs: number, index = true): Promise<void> {
  const ripgrep = ripgrepOn(root)
  const rounds: Round[] = []
  for (const question of questions) {
    const winnow = winnowOn(root, { index })
    await winnow.probe({ kind: upMs > 0 ? 'open' : 'loaded' })
    await sleep(upMs)
    const ours = await winnow.time(question)
    await winnow.stop()
    rounds.push({ question, ours, theirs: await ripgrep.time(question) })
  }
  await ripgrep.stop()
  print(name, rounds)
}

async function worstOf(player: Player, kind: 'stall' | 'abort', patterns: string[]): Promise<number> {
  const results = []
  for (const pattern of patterns) results.push(await player.probe({ kind, pattern }))
  return Math.max(0, ...results.filter(Number.isFinite))
}

async function findAgainstGlob(winnow: Player, pattern: string, rounds: number): Promise<number> {
  const ratios: number[] = []
  while (ratios.length < rounds) {
    const [find, glob] = [await winnow.time({ kind: 'find', pattern }), await winnow.time({ kind: 'glob', pattern })]
    ratios.push(find.ms / glob.ms)
  }
  return median(ratios)
}

/** Returns notes for below the table. */
async function warmRows(corpus: Corpus, rounds: number, withPeer: boolean): Promise<string[]> {
  const { root, identifiers, glob } = corpus
  const warm = winnowOn(root, {})
  const built = await warm.probe({ kind: 'ready' })
  const [indexBytes, textBytes] = [await warm.probe({ kind: 'indexBytes' }), await warm.probe({ kind: 'textBytes' })]
  const peer = withPeer ? await fffOn(root) : undefined
  const peerReady = await peer?.probe({ kind: 'ready' })
  await row('warm, random identifiers', root, identifiers.map(grep), warm, peer)
  await row('warm, pattern without a literal', root, times(rounds, grep(NO_LITERAL)), warm, peer)
  await row(`glob \`${glob}\` by mtime, warm`, root, times(3 * rounds, { kind: 'glob', pattern: glob }), warm, peer)
  await row(
    "the same with DSH's flags",
    root,
    times(3 * rounds, { kind: 'glob', pattern: glob, everything: true }),
    warm,
  )
  const find = await findAgainstGlob(warm, glob, 3 * rounds)
  const stall = await worstOf(warm, 'stall', ['const', 'e', NO_LITERAL])
  const memory = await warm.probe({ kind: 'memory' })
  // Without the peer, which needs too long for this many lines.
  await row('warm `const`, every line returned', root, times(rounds, grep('const')), warm)
  const notes = [
    `Index: built in ${figure(built)} ms; ${megabytes(indexBytes)}, ${figure((100 * indexBytes) / textBytes)}% of ${megabytes(textBytes)} of text.`,
    `A warm find takes ${figure(find)} times as long as a warm glob.`,
    `Peak memory of the process: ${megabytes(memory)}; after returning every \`const\`, ${megabytes(await warm.probe({ kind: 'memory' }))}.`,
    `Longest event-loop stall of a default search, warm: ${figure(stall)} ms.`,
  ]
  if (peer)
    notes.push(
      `fff: ready in ${figure(peerReady!)} ms; peak memory ${megabytes(await peer.probe({ kind: 'memory' }))}.`,
    )
  await Promise.all([warm.stop(), peer?.stop()])
  return notes
}

async function sweepRow({ root }: Corpus, rounds: number, rare: string): Promise<void> {
  const strict = winnowOn(root, { freshness: 'strict' })
  await strict.probe({ kind: 'ready' })
  await row('warm rare literal, stat sweep', root, times(2 * rounds + 1, grep(rare)), strict)
  await strict.stop()
}

async function scanRows({ root, glob, smallFolder }: Corpus, rounds: number, rare: string): Promise<string[]> {
  const scan = winnowOn(root, { index: false })
  await row('scan, selective literal', root, times(2 * rounds + 1, grep(rare)), scan)
  await row(`glob \`${glob}\` by mtime, scan`, root, times(2 * rounds + 1, { kind: 'glob', pattern: glob }), scan)
  const stall = await worstOf(scan, 'stall', ['const', 'e', NO_LITERAL])
  const abort = await worstOf(scan, 'abort', times(5, NO_LITERAL))
  await scan.stop()
  const small = winnowOn(smallFolder.path, { index: false })
  const name = `scan of a ${smallFolder.files}-file folder`
  await row(`${name}, selective literal`, smallFolder.path, times(31, grep(rare)), small)
  await row(`${name}, \`const\``, smallFolder.path, times(31, grep('const')), small)
  await small.stop()
  return [
    `Longest event-loop stall of a default search, scanning: ${figure(stall)} ms. Slowest abort: ${figure(abort)} ms.`,
  ]
}

async function firstRows({ root, identifiers }: Corpus, rounds: number): Promise<void> {
  const questions = identifiers.map(grep)
  const few = questions.slice(0, Math.min(rounds, 5))
  await firstRow('first call, in a new process', root, questions.slice(0, 2 * rounds + 1), 0)
  await firstRow(`first call, after ${HOST_UP_MS / 1000} s`, root, few, HOST_UP_MS)
  await firstRow('the same without the index, as outside a repository', root, few, HOST_UP_MS, false)
}

/** The identifier with the fewest hits, of the first few. */
async function rarest({ root, identifiers }: Corpus): Promise<string> {
  const ripgrep = ripgrepOn(root)
  const counts: number[] = []
  for (const name of identifiers.slice(0, 9)) counts.push((await ripgrep.time(grep(name))).count)
  await ripgrep.stop()
  return identifiers[counts.indexOf(Math.min(...counts))] ?? 'no_such_name'
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { 'no-peer': { type: 'boolean' }, only: { type: 'string', multiple: true } },
})
const wanted = (rows: string): boolean => values.only?.includes(rows) ?? true
const folder = positionals[0] && resolve(process.env.INIT_CWD ?? '.', positionals[0])
const corpus = await describeCorpus(folder || installedTree(), IDENTIFIERS)
const rounds = corpus.files > LARGE_TREE_FILES ? 3 : 9
buildContender()
console.log(
  `${folder || 'A copy of node_modules'}: ${corpus.files} files. ${availableParallelism()} cores, Node ${process.versions.node}.\n`,
)
console.log('| query | results | rg, ms | Winnow, ms | speed-up | fff speed-up |\n|---|--:|--:|--:|--:|--:|')
const rare = await rarest(corpus)
const notes = wanted('warm') ? await warmRows(corpus, rounds, !values['no-peer']) : []
if (wanted('sweep')) await sweepRow(corpus, rounds, rare)
if (wanted('scan')) notes.push(...(await scanRows(corpus, rounds, rare)))
if (wanted('first')) await firstRows(corpus, rounds)
console.log(`\n${notes.join('\n')}`)
