const STRING = String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"`
const SCALAR = String.raw`${STRING}|-?\d[\d.eE+-]*|true|false|null|\{\}|\[\]`
/** An indented line of JSON as programs lay it out: one member, one item or one bracket. */
const INNER_LINE = new RegExp(String.raw`^[ \t]+(?:(?:${STRING} ?: )?(?:(?:${SCALAR}),?|[[{])|[\]}],?)\r?$`)
const OPENING = /^[[{]\r?$/
const CLOSING = /^[\]}]\r?$/
const STRING_OR_BLANKS = new RegExp(String.raw`(${STRING})|\s+`, 'g')
/** A document that lacks one end must have this many lines, to be told from code or a message that looks alike. */
const MIN_PART_LINES = 10

/**
 * Each JSON document on one line. So is its start or its end, where `head` or the host has cut the rest. It is never
 * written anew, so digits, escapes and key order stay.
 */
export function compactJson(lines: string[]): string[] {
  const shown: string[] = []
  for (let start = 0, end = 0; start < lines.length; start = end) {
    const opens = OPENING.test(lines[start]!)
    end = opens ? start + 1 : start
    while (INNER_LINE.test(lines[end] ?? '')) end++
    const closes = end > start && CLOSING.test(lines[end] ?? '')
    if (closes || end === start) end++
    const part = lines.slice(start, end)
    const isJson = (opens && closes) || ((opens || closes) && part.length >= MIN_PART_LINES)
    if (isJson) shown.push(part.join('').replace(STRING_OR_BLANKS, '$1'))
    else for (const line of part) shown.push(line)
  }
  return shown
}
