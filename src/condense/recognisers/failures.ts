/** Failure blocks. Each shows its name and what went wrong in it; what an earlier one has shown word for word is cut. */
import { PREFIX } from '../../base/marks.js'
import { isComparison, severityOf } from '../alarm.js'
import { ends, groupBy, listWithin } from '../collections.js'
import { addDigest, cut, isBlank, isOpen, keep, type Line, type Recogniser } from '../line.js'

const PLACE = /[\w./\\-]{1,200}\.[a-z]{1,5}:\d+/
/** From here on, a block holds what the test printed, which the general path folds. */
const CAPTURED = /^-+ Captured .* -+$/
const CHANGED_ROW = /^E +[-+] /
/** Blocks with one and the same message that are shown. The others are named. */
const SAME_FAILURES = 6
const MAX_TELLING = 150
/** Lines of a comparison or a message that are shown although an earlier block had them too. */
const MAX_REPEATED = 12
/** Up to this many new lines in a block are all shown. */
const FEW_LINES = 25
const NAMES_CHARS = 5000

const isMessage = ({ text }: Line): boolean => isComparison(text) || severityOf(text) === 'error'
const nameOf = ({ text }: Line): string => text.replace(/^[\s_-]+|[\s_-]+$/g, '')

/** Of a long diff of pytest's, the start and the lines that differ. It puts an `E` before the equal lines too. */
function withoutSameRows(lines: Line[]): Line[] {
  if (lines.length <= MAX_TELLING || !lines.some(({ text }) => CHANGED_ROW.test(text))) return lines
  return lines.filter(({ text }, at) => at < MAX_REPEATED || !text.startsWith('E ') || CHANGED_ROW.test(text))
}

function show(header: Line, body: Line[], messages: Set<Line>, seen: Set<string>): void {
  keep(header)
  const captured = body.findIndex(({ text }) => CAPTURED.test(text))
  const own = captured < 0 ? body : body.slice(0, captured)
  const fresh = own.filter(({ text }) => !seen.has(text))
  const telling = fresh.filter((line) => messages.has(line) || PLACE.test(line.text))
  const distinct = [...groupBy(withoutSameRows(telling), ({ text }) => text).values()].flatMap((same) =>
    same.slice(0, MAX_REPEATED),
  )
  for (const line of fresh.length <= FEW_LINES ? fresh : ends(distinct, MAX_TELLING, 5)) keep(line)
  const repeated = own.filter(({ text }) => seen.has(text))
  for (const line of repeated.filter((line) => messages.has(line)).slice(0, MAX_REPEATED)) keep(line)
  repeated.forEach(cut)
  for (const { text } of own) seen.add(text)
}

export const recogniseFailures: Recogniser = (lines) => {
  const inBlocks = lines.filter((line) => line.inBlock && isOpen(line) && !isBlank(line))
  const seen = new Set<string>()
  const alike = new Map<string, { count: number; last: Line; names: string[] }>()
  for (const [header, body] of groupBy(inBlocks, (line) => line.head!)) {
    const messages = new Set(body.filter(isMessage))
    const name = nameOf(header)
    // A line that only repeats the test's name or file does not make it another failure.
    const file = /\S+\.\w+$/.exec(name)?.[0] ?? name
    const key = [...(messages.size > 0 ? messages : body)]
      .flatMap(({ text }) => (text.includes(file) ? [] : text))
      .join('\n')
    const same = alike.get(key) ?? { count: 0, last: header, names: [] }
    alike.set(key, same)
    if (++same.count <= SAME_FAILURES || !key) {
      show(header, body, messages, seen)
      same.last = body.findLast(({ fate }) => fate === 'keep') ?? header
      continue
    }
    const place = body.map(({ text }) => (seen.has(text) ? undefined : PLACE.exec(text)?.[0])).find(Boolean)
    same.names.push(place ? `${name} (${place})` : name)
    for (const line of [header, ...body]) cut(line)
  }
  for (const { last, names } of alike.values()) {
    if (names.length > 0)
      addDigest(last, [`${PREFIX} ${names.length} more fail the same way: ${listWithin(names, NAMES_CHARS, '; ')}`])
  }
}
