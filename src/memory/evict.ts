// Compaction without a model. The older history goes to the recall store as one transcript, and a marker takes its
// place. The marker is a list of blocks, each known by how it starts, so that the next eviction can carry them forward
// with no state of its own.

import { ID_LENGTH } from '../base/content-id.js'
import { counted } from '../base/text.js'
import type { RecallStore } from '../store/recall.js'
import { estimateTokens } from '../tokens/estimate.js'
import { escapeTags, preview } from './text.js'
import { type HistoryEntry, type ResultPlace, writeTranscript } from './transcript.js'

export interface Eviction {
  history: readonly HistoryEntry[]
  conversation: string
  /** What the context has room for. */
  maxTokens: number
  /** The size of what the marker replaces, since it must be smaller. */
  maxCharacters: number
}

const INTRO =
  '\n[winnow] Older messages were evicted, not summarized. Search them with recall {id, grep} or read them with ' +
  'recall {id, lines}. Each starts with a line "=== ". Stored, oldest first, with the latest results:\n'
const STORED = '- recall '
const RESULT = '  lines '
const USER = '<user_message>\n'
const SUMMARY = 'Earlier summary:\n'
const OMITTED = '[winnow] Not all that the user said fits here. To find the rest, grep for "^=== user".\n'

/**
 * A transcript continues the last one while that is below this size, so that one search covers the whole past. Beyond
 * it, copying would cost too much time and disk, and a new transcript starts.
 */
const CONTINUE_BELOW_BYTES = 1_000_000
/** A new transcript holds the marker before it, so one that drops off this list can still be reached. */
const MAX_LISTED_TRANSCRIPTS = 20
const MAX_LISTED_RESULTS = 30
/** What a host's own count adds for each block of a message. */
const BLOCK_CHARS = 20

function isMarker(entry: HistoryEntry): boolean {
  return entry.kind === 'checkpoint' && entry.blocks.includes(INTRO)
}

/** What an entry hands on to the next marker. */
function carriedBlocks(entry: HistoryEntry): readonly string[] {
  if (entry.kind === 'user') return [`${USER}${escapeTags(entry.text)}\n</user_message>\n`]
  if (entry.kind !== 'checkpoint' || entry.blocks.length === 0) return []
  return isMarker(entry) ? entry.blocks : [`${SUMMARY}${entry.blocks.join('')}\n`]
}

function listResult({ tool, subject, from, to }: ResultPlace): string {
  return `${RESULT}${from}-${to}: ${escapeTags(preview(`${tool} ${subject}`, 80))}\n`
}

/** The text of the transcript that `line` lists, if the next one should continue it. */
async function toContinue(store: RecallStore, line: string | undefined): Promise<string | undefined> {
  if (!line) return undefined
  // One that has expired stays listed, and recall says what became of it.
  const bytes = await store.get(line.slice(STORED.length, STORED.length + ID_LENGTH)).catch(() => undefined)
  return bytes && bytes.length < CONTINUE_BELOW_BYTES ? bytes.toString() : undefined
}

/** Returns a function that spends the limits on as many of its blocks as fit, newest first, and keeps their order. */
function spender(tokens: number, characters: number): (blocks: readonly string[]) => string[] {
  const left = { tokens, characters }
  const take = (block: string): boolean => {
    if (block.length + BLOCK_CHARS > left.characters) return false
    const cost = estimateTokens(block)
    if (cost > left.tokens) return false
    left.tokens -= cost
    left.characters -= block.length + BLOCK_CHARS
    return true
  }
  return (blocks) => [...blocks].reverse().filter(take).reverse()
}

/** Stores the history, then resolves with the blocks that stand for it. The user's words have first claim on room. */
export async function evictHistory(store: RecallStore, eviction: Eviction): Promise<{ id: string; marker: string[] }> {
  const { history, conversation, maxTokens, maxCharacters } = eviction
  const carried = history.flatMap(carriedBlocks)
  const startingWith = (start: string): string[] => carried.filter((block) => block.startsWith(start))
  const transcripts = startingWith(STORED)
  const earlier = await toContinue(store, transcripts.at(-1))
  const continues = earlier !== undefined
  const transcript = writeTranscript(continues ? history.filter((entry) => !isMarker(entry)) : history, earlier)
  const id = await store.put(transcript.text, { conversation })

  const newest = `${STORED}${id}: ${counted(transcript.lines, 'line')}\n`
  const spend = spender(maxTokens, maxCharacters - INTRO.length - newest.length - OMITTED.length - 3 * BLOCK_CHARS)
  const said = spend(startingWith(USER))
  const older = spend((continues ? transcripts.slice(0, -1) : transcripts).slice(1 - MAX_LISTED_TRANSCRIPTS))
  const summaries = spend(startingWith(SUMMARY))
  const places = [...(continues ? startingWith(RESULT) : []), ...transcript.results.map(listResult)]
  const results = spend(places.slice(-MAX_LISTED_RESULTS))
  const omitted = said.length < startingWith(USER).length || carried.includes(OMITTED) ? [OMITTED] : []
  return { id, marker: [INTRO, ...older, newest, ...results, ...summaries, ...omitted, ...said] }
}

/** Goes in front of a result that the host trimmed instead of compacting. */
export function trimmedNote(id: string): string {
  return `[winnow] Trimmed to free context. The whole result: recall ${id}\n`
}
