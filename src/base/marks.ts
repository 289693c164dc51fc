/** How every line that Winnow adds begins. */
export const PREFIX = '[winnow]'

const FOOTER = /^\[winnow\] .*\brecall [0-9a-f]{16}\b/m
/** Characters at the end of a text in which a footer is looked for: a host may add an exit code after it. */
const FOOTER_REACH = 300

export function gapMarker(first: number, last: number): string {
  return `${PREFIX} cut lines ${first}-${last} (${last - first + 1})`
}

export function shortenedMarker(first: number, last: number): string {
  return `${PREFIX} shortened lines ${first}-${last}`
}

export function footer(id: string): string {
  return `${PREFIX} full output: recall ${id}`
}

/** A line that frames the output and is no part of it: the start of the error stream, or a note of Winnow's. */
export function isHostLine(text: string): boolean {
  return text === '[stderr]' || text.startsWith(PREFIX)
}

export function isCondensed(text: string): boolean {
  return FOOTER.test(text.slice(-FOOTER_REACH))
}
