/** How every line that Winnow adds begins. */
export const PREFIX = '[winnow]'

/** Stands between a command's stdout and its stderr. */
export const STDERR_LINE = '[stderr]'

const MARKER = /^\[winnow\] (cut|shortened) lines (\d+)-(\d+)/m
const FOOTER = /^\[winnow\] .*\brecall [0-9a-f]{16}\b/m
/** Characters at the end of a text in which a footer is looked for: a host may add an exit code after it. */
const FOOTER_REACH = 300
/** Lines that may stand above the first marker beside the original's own: a host's notes, or a comparison of runs. */
const MAX_NOTES = 70
/** A line of a command's that starts as Winnow's do. The notes on a rewrite really are Winnow's. */
const FALSE_MARK = /^(?=\[winnow\](?! (?:ran|fell back): ))/gm

export function gapMarker(first: number, last: number): string {
  return `${PREFIX} cut lines ${first}-${last} (${last - first + 1})`
}

export function shortenedMarker(first: number, last: number): string {
  return `${PREFIX} shortened lines ${first}-${last}`
}

export function footer(id: string): string {
  return `${PREFIX} full output: recall ${id}`
}

/** Puts a backslash before each line of `text` that a reader or a program would take for one of Winnow's. */
export function withoutFalseMarks(text: string): string {
  return text.includes(PREFIX) ? text.replace(FALSE_MARK, '\\') : text
}

/**
 * Whether `text` is a result of the condenser. Output that only quotes one, or prints a line like its last, is not: it
 * has no marker, or more lines above the first than that marker's numbers allow.
 */
export function isCondensed(text: string): boolean {
  const marker = FOOTER.test(text.slice(-FOOTER_REACH)) && MARKER.exec(text)
  if (!marker) return false
  const allowed = Number(marker[1] === 'cut' ? marker[2] : marker[3]) + MAX_NOTES
  return text.slice(0, marker.index).split('\n', allowed + 1).length <= allowed
}
