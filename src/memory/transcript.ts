import { countLines } from './text.js'

/** One piece of history, in any host's conversation. `arguments` is JSON as the model wrote it. */
export type HistoryEntry =
  | { kind: 'user' | 'assistant' | 'reasoning' | 'context'; text: string }
  | { kind: 'call'; tool: string; arguments: string }
  | { kind: 'result'; tool: string; arguments: string; text: string }
  /** What an earlier compaction left: the blocks of a marker, or a model's summary. */
  | { kind: 'checkpoint'; blocks: readonly string[] }

export interface ResultPlace {
  tool: string
  /** The call's first argument, which is usually its path, command or pattern. */
  subject: string
  from: number
  to: number
}

export interface Transcript {
  text: string
  lines: number
  results: ResultPlace[]
}

/** Unescaped, so that a search finds the text of a file that the model wrote. */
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

/** History as searchable text, after the `earlier` transcript if there is one. Its line numbers still hold. */
export function writeTranscript(history: readonly HistoryEntry[], earlier = ''): Transcript {
  const results: ResultPlace[] = []
  let lines = countLines(earlier) - 1
  const sections = history.map((entry) => {
    const section = sectionOf(entry)
    const from = lines + 1
    lines += countLines(section)
    if (entry.kind === 'result') {
      results.push({ tool: entry.tool, subject: readableArguments(entry.arguments)[0] ?? '', from, to: lines })
    }
    return `${section}\n`
  })
  return { text: earlier + sections.join(''), lines, results }
}
