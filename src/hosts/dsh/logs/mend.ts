// Rewrites the sources that an earlier Winnow logged under kinds of its own. Every other line keeps its bytes.
import { contentOf, framesOf, storedFrame } from '../../../base/zstd-frames.js'
import { isOwnSource, portableSource } from './sources.js'

export interface Mended {
  bytes: Buffer
  /** How many sources were rewritten. */
  records: number
}

interface LoggedMessage {
  source?: unknown
  content?: { text?: string }[]
}

/** DSH writes JSON without spaces, and inside a string the quotes would be escaped. */
const OWN_KIND = '"kind":"winnow-'
const NEWLINE = 0x0a

function messagesIn({
  type,
  data,
}: {
  type?: string
  data?: LoggedMessage & { inserted?: LoggedMessage[] }
}): LoggedMessage[] {
  if (type === 'user/message') return data ? [data] : []
  return (type === 'agent/inbox/spliced' && data?.inserted) || []
}

function mendLine(line: Buffer): Mended {
  if (!line.includes(OWN_KIND)) return { bytes: line, records: 0 }
  const event = JSON.parse(line.toString())
  let records = 0
  for (const message of messagesIn(event)) {
    if (!isOwnSource(message.source)) continue
    message.source = portableSource(message.source, message.content?.map(({ text }) => text).join('') ?? '')
    records++
  }
  return { bytes: records > 0 ? Buffer.from(`${JSON.stringify(event)}\n`) : line, records }
}

function joined(parts: Mended[]): Mended {
  const records = parts.reduce((sum, part) => sum + part.records, 0)
  return { bytes: Buffer.concat(parts.map(({ bytes }) => bytes)), records }
}

/** A last line without its end stays as it is: DSH drops it. */
function mendLines(text: Buffer): Mended {
  if (!text.includes(OWN_KIND)) return { bytes: text, records: 0 }
  const lines: Mended[] = []
  let start = 0
  for (let end = text.indexOf(NEWLINE); end >= 0; start = end + 1, end = text.indexOf(NEWLINE, start)) {
    lines.push(mendLine(text.subarray(start, end + 1)))
  }
  return joined([...lines, { bytes: text.subarray(start), records: 0 }])
}

function mendFrames(log: Buffer): Mended {
  const frames = Array.from(framesOf(log), (frame) => {
    const { bytes, records } = mendLines(contentOf(frame))
    if (records === 0) return { bytes: frame.bytes, records }
    // DSH keeps the whole lines of a torn frame, and a whole frame may hold nothing else.
    return { bytes: storedFrame(frame.torn ? bytes.subarray(0, bytes.lastIndexOf(NEWLINE) + 1) : bytes), records }
  })
  return joined(frames)
}

/** The log at `path` as it should be. Throws if it is damaged. */
export function mendLog(path: string, log: Buffer): Mended {
  return path.endsWith('.zstd') ? mendFrames(log) : mendLines(log)
}
