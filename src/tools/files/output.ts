// The text and `details` of Pi's search tools, whose renderers read `details`.
import type { ToolResult } from '../tool.js'

const MAX_BYTES = 50 * 1024
/** No more results than this can fit, so none are fetched. */
export const MAX_SHOWN = MAX_BYTES / 2 + 1

export interface Output {
  lines: string[]
  /** Stands for no lines. */
  empty: string
  limit: number
  total: number
  /** What is counted, the key of `details` that holds a limit that was reached, and what else to try then. */
  wording: { noun: string; limitKey: string; advice: string }
  /** The notice for lines that were shortened. */
  linesCut?: string
}

/**
 * Whether a map stands in for the page. It does not if the default page would hold everything, nor if the caller asked
 * for a longer one, which is how a model goes on from a map.
 */
export function needsMap(total: number, limit: number, defaultLimit: number): boolean {
  return total > defaultLimit && limit <= defaultLimit
}

/** The whole lines that fit, and Pi's account of the cut. */
function cutToSize(text: string): { content: string } & Record<string, unknown> {
  const lines = text.split('\n')
  let outputBytes = -1
  let outputLines = 0
  for (const line of lines) {
    const bytes = outputBytes + Buffer.byteLength(line) + 1
    if (bytes > MAX_BYTES) break
    outputBytes = bytes
    outputLines++
  }
  return {
    content: lines.slice(0, outputLines).join('\n'),
    truncated: true,
    truncatedBy: 'bytes',
    totalLines: lines.length,
    totalBytes: Buffer.byteLength(text),
    outputLines,
    outputBytes: Math.max(outputBytes, 0),
    lastLinePartial: false,
    firstLineExceedsLimit: outputLines === 0,
    maxLines: Number.MAX_SAFE_INTEGER,
    maxBytes: MAX_BYTES,
  }
}

export function present({ lines, empty, limit, total, wording, linesCut }: Output): ToolResult {
  const notices: string[] = []
  const details: Record<string, unknown> = {}
  let text = lines.length > 0 ? lines.join('\n') : empty
  if (total > limit) {
    notices.push(`${limit} ${wording.noun} limit reached. Use limit=${limit * 2} for more${wording.advice}`)
    details[wording.limitKey] = limit
  }
  if (Buffer.byteLength(text) > MAX_BYTES) {
    const truncation = cutToSize(text)
    text = truncation.content
    notices.push(`${(MAX_BYTES / 1024).toFixed(1)}KB limit reached`)
    details.truncation = truncation
  }
  const isCut = notices.length > 0
  if (linesCut) {
    notices.push(linesCut)
    details.linesTruncated = true
  }
  if (isCut) notices.push(`${total} ${wording.noun} in total`)
  if (notices.length > 0) text += `\n\n[${notices.join('. ')}]`
  return Object.keys(details).length > 0 ? { text, details } : { text }
}
