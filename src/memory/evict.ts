// Compaction without a model. The older history is written out as one transcript for the recall store, and a marker
// takes its place. The marker is a list of blocks, each known by how it starts, so that the next eviction can carry
// them forward with no state of its own.
import { estimateTokens } from '../tokens/estimate.js'
import { counted, countLines, escapeTags, preview } from './text.js'

/** One piece of history, in any host's conversation. */
export type HistoryEntry =
  | { kind: 'user' | 'assistant' | 'reasoning' | 'context'; text: string }
  | { kind: 'call'; tool: string; arguments: string }
  | { kind: 'result'; tool: string; arguments: string; text: string }
  /** What an earlier compaction left: the blocks of a marker, or a model's summary. */
  | { kind: 'checkpoint'; blocks: readonly string[] }

export interface Transcript {
  text: string
  lines: number
  /** Where each tool result lies in `text`. */
  results: { tool: string; arguments: string; from: number; to: number }[]
}

export interface MarkerLimits {
  /** What the context has room for. */
  tokens: number
  /** What the marker replaces. It must be shorter. */
  characters: number
}

const INTRO =
  '\n[winnow] Older messages were evicted, not summarized. Search them with recall {id, grep} or read them with ' +
  'recall {id, lines}. Each starts with a line "=== ".\n'
const STORED = '- recall '
const USER = '<user_message>\n'
const SUMMARY = 'Earlier summary:\n'
const OMITTED = '[winnow] Not all that the user said fits here. To find the rest, grep for "^=== user".\n'

/** Each transcript holds the marker before it, so one that drops off this list can still be reached. */
const MAX_LISTED_TRANSCRIPTS = 20
const MAX_LISTED_RESULTS = 40
/** What a host's own count adds for each block of a message. */
const BLOCK_CHARS = 20

/** Arguments one to a line and unescaped, so that a search finds the text of a file that the model wrote. */
function readableArguments(json: string): string[] {
  try {
    return Object.values(JSON.parse(json)).map((value) => (typeof value === 'string' ? value : JSON.stringify(value)))
  } catch {
    return [json] // Models do send broken JSON.
  }
}

function sectionOf(entry: HistoryEntry): string {
  if (entry.kind === 'checkpoint') return `=== earlier checkpoint\n${entry.blocks.join('')}`
  if (entry.kind === 'call') return [`=== call ${entry.tool}`, ...readableArguments(entry.arguments)].join('\n')
  return `=== ${entry.kind === 'result' ? `result ${entry.tool}` : entry.kind}\n${entry.text}`
}

export function writeTranscript(history: readonly HistoryEntry[]): Transcript {
  const results: Transcript['results'] = []
  let lines = 0
  const sections = history.map((entry) => {
    const section = sectionOf(entry)
    const from = lines + 1
    lines += countLines(section)
    if (entry.kind === 'result') results.push({ tool: entry.tool, arguments: entry.arguments, from, to: lines })
    return section
  })
  return { text: `${sections.join('\n')}\n`, lines, results }
}

function describe(id: string, { lines, results }: Transcript): string {
  const calls = new Map<string, number>()
  for (const { tool } of results) calls.set(tool, (calls.get(tool) ?? 0) + 1)
  const tally = [...calls].sort((a, b) => b[1] - a[1]).map(([tool, count]) => `${count} ${tool}`)
  const contents = tally.length > 0 ? `, results of ${escapeTags(preview(tally.join(', '), 100))}` : ''
  return `${STORED}${id}: ${counted(lines, 'line')}${contents}\n`
}

function listResult({ tool, arguments: json, from, to }: Transcript['results'][number]): string {
  return `  ${from}-${to} ${escapeTags(preview(`${tool} ${readableArguments(json)[0] ?? ''}`, 80))}\n`
}

/** What earlier history hands on to the next marker, oldest first. */
function carriedBlocks(entry: HistoryEntry): readonly string[] {
  if (entry.kind === 'user') return [`${USER}${escapeTags(entry.text)}\n</user_message>\n`]
  if (entry.kind !== 'checkpoint' || entry.blocks.length === 0) return []
  return entry.blocks.includes(INTRO) ? entry.blocks : [`${SUMMARY}${entry.blocks.join('')}\n`]
}

/** Returns a function that spends the limits on as many of its blocks as fit, newest first, and keeps their order. */
function spender(limits: MarkerLimits): (blocks: readonly string[]) => string[] {
  let { tokens, characters } = limits
  const take = (block: string): boolean => {
    if (block.length + BLOCK_CHARS > characters) return false
    const cost = estimateTokens(block)
    if (cost > tokens) return false
    tokens -= cost
    characters -= block.length + BLOCK_CHARS
    return true
  }
  return (blocks) => [...blocks].reverse().filter(take).reverse()
}

/** The blocks that stand for `history`, whose `transcript` is stored under `id`. The user's words come first. */
export function writeMarker(
  history: readonly HistoryEntry[],
  transcript: Transcript,
  id: string,
  limits: MarkerLimits,
): string[] {
  const carried = history.flatMap(carriedBlocks)
  const startingWith = (start: string): string[] => carried.filter((block) => block.startsWith(start))
  const newest = describe(id, transcript)
  const fixed = INTRO.length + newest.length + OMITTED.length + 3 * BLOCK_CHARS
  const spend = spender({ tokens: limits.tokens, characters: limits.characters - fixed })

  const said = spend(startingWith(USER))
  const earlier = spend(startingWith(STORED).slice(1 - MAX_LISTED_TRANSCRIPTS))
  const summaries = spend(startingWith(SUMMARY))
  const results = spend(transcript.results.slice(-MAX_LISTED_RESULTS).map(listResult))
  const omitted = said.length < startingWith(USER).length || carried.includes(OMITTED) ? [OMITTED] : []
  return [INTRO, ...earlier, newest, ...results, ...summaries, ...omitted, ...said]
}
