import { remainingRanges } from './ranges.js'
import { type RecallFilter, type SelectedLine, selectLines } from './select.js'

/** Below the size at which DSH (50,000 bytes) and Pi (50 KiB) cut a tool result. */
const PAGE_BYTES = 40_000
/** A line that `grep` finds is shown whole up to this size, and otherwise as this much around its first match. */
const EXCERPT_BYTES = 2000

/** The nearest offset at or below `offset` that does not split a UTF-8 character. */
function characterStart(bytes: Buffer, offset: number): number {
  let at = offset
  while (at > 0 && at > offset - 3 && ((bytes[at] ?? 0) & 0xc0) === 0x80) at--
  return at
}

function numbered({ number, bytes, skipBytes, matchAt }: SelectedLine): Buffer {
  const start =
    bytes.length <= EXCERPT_BYTES ? 0 : characterStart(bytes, Math.max(0, (matchAt?.() ?? 0) - EXCERPT_BYTES / 2))
  const end = characterStart(bytes, start + EXCERPT_BYTES)
  const label = start + skipBytes > 0 ? `${number}+${start + skipBytes}` : number
  const text = bytes.toString('utf8', start, end).replace(/\n$/, '')
  const more = end < bytes.length ? ` … [the line goes on at lines "${number}+${end + skipBytes}"]` : ''
  return Buffer.from(`${label}:${text}${more}\n`)
}

/**
 * One page of an original for a model. Without `grep` the text is exact. If more remains, a line break and one
 * `[winnow]` line follow, naming the `lines` value of the next page.
 */
export async function recallPage(original: Buffer, filter: RecallFilter, pageBytes = PAGE_BYTES): Promise<string> {
  const parts: Buffer[] = []
  let room = pageBytes
  let next: { line: number; skipBytes: number } | undefined

  const { ranges, totalLines, selectedLines } = await selectLines(original, filter, (line) => {
    if (next) return
    const bytes = filter.grep === undefined ? line.bytes : numbered(line)
    if (bytes.length <= room) {
      parts.push(bytes)
      room -= bytes.length
      return
    }
    // Only a line that no page could hold is split.
    const taken = bytes.length > pageBytes ? characterStart(bytes, room) : 0
    parts.push(bytes.subarray(0, taken))
    next = { line: line.number, skipBytes: line.skipBytes + taken }
  })

  if (filter.grep !== undefined && selectedLines === 0) {
    return `[winnow] No line matches${filter.lines ? ` in lines ${filter.lines}` : ''}. The original has ${totalLines} lines.`
  }
  const text = Buffer.concat(parts).toString()
  if (!next) return text
  const extent = filter.grep === undefined ? `${totalLines} lines in all` : `${selectedLines} lines match`
  return `${text}\n[winnow] Page full, ${extent}. Continue with lines "${remainingRanges(ranges, next.line, next.skipBytes)}".`
}
