/** Winnow's own tags, and those in which the hosts frame text that carries authority. */
const FRAME_TAG =
  /<(?=\s{0,8}\/?\s{0,8}(?:pinned_rules|task_state|first_message|user_message|compacted-summary|system-reminder))/gi

/** Stops `text` from opening or closing a frame. Every other character stays as it is, `<` and `&` included. */
export function escapeTags(text: string): string {
  return text.replace(FRAME_TAG, '&lt;')
}

export function oneLine(text: string): string {
  return text.replace(/[\s\u0085]+/g, (space) => (/[\n\r\v\f\u0085\u2028\u2029]/.test(space) ? ' ' : space)).trim()
}

/** The start of `text` on one line, in at most `maxChars` UTF-16 units. */
export function preview(text: string, maxChars: number): string {
  const line = oneLine(text.slice(0, maxChars * 4))
  if (line.length <= maxChars && text.length <= maxChars * 4) return line
  return `${line.slice(0, maxChars - 1).replace(/[\ud800-\udbff]$/, '')}…`
}

export function countLines(text: string): number {
  let lines = 1
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) lines++
  return lines
}
