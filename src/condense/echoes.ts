/**
 * Long log records that say again what an earlier one said, such as one error under ten request ids. Each keeps the
 * fields that are its own, and names the line that has the others.
 */
import { type Line, MAX_RECORD_CHARS } from './line.js'

/** JSON Lines, or a record with a level behind any prefix: a file's name, a container's, a time. */
const RECORD = /^\{".*\}$|[{, ]"?(?:log\.)?(?:level|lvl|levelname|severity)(?:": ?|=)\S/s
/** Before each member of JSON, and each `key=value`. */
const FIELD_START = /(?=, ?"[^"\\]{1,60}":| [\w.-]{1,60}=)/
/** A shorter repeat is easier to read in place than to look up. */
const MIN_REPEAT_CHARS = 200

/** Where a field is shown. */
interface Place {
  line: Line
  /** The fields of that line, with nothing in place of those that it leaves out. */
  fields: (string | undefined)[]
  index: number
}

/** Notes which of the kept lines are long records, before any is cut down to an excerpt. */
export function noteRecords(lines: readonly Line[]): void {
  for (const line of lines) {
    const { fate, exact, text } = line
    if (fate !== 'keep' || exact || text.length <= MIN_REPEAT_CHARS || text.length > MAX_RECORD_CHARS) continue
    if (RECORD.test(text)) line.fields = text.split(FIELD_START)
  }
}

/** The shorter text of each record that has one. It follows the lines' present fates, so it never names a cut line. */
export function echoesIn(lines: readonly Line[]): Map<Line, string> {
  const echoes = new Map<Line, string>()
  const places = new Map<string, Place>()
  for (const line of lines) {
    if (!line.fields || line.fate !== 'keep') continue
    const fields: Place['fields'] = [...line.fields]
    const repeat = repeatIn(line.fields, places)
    if (repeat) {
      const { start, end, source } = repeat
      const text =
        `${fields.slice(0, start).join('')} …as in line ${source.number}… ${fields.slice(end).join('')}`.trim()
      if (text.length < line.text.length) {
        echoes.set(line, text)
        fields.fill(undefined, start, end)
      }
    }
    fields.forEach((field, index) => {
      if (field !== undefined && !places.has(field)) places.set(field, { line, fields, index })
    })
  }
  return echoes
}

/** The run of fields around the longest one that is already shown, as far as the line that shows it has them too. */
function repeatIn(
  fields: readonly string[],
  places: ReadonlyMap<string, Place>,
): { start: number; end: number; source: Line } | undefined {
  let anchor = -1
  fields.forEach((field, index) => {
    if (field.length > (fields[anchor]?.length ?? 0) && places.has(field)) anchor = index
  })
  if (anchor < 0) return undefined
  const place = places.get(fields[anchor]!)!
  const isSame = (index: number): boolean => fields[index] === place.fields[place.index + index - anchor]
  let [start, end] = [anchor, anchor + 1]
  while (start > 0 && isSame(start - 1)) start--
  while (end < fields.length && isSame(end)) end++
  return fields.slice(start, end).join('').length < MIN_REPEAT_CHARS ? undefined : { start, end, source: place.line }
}
