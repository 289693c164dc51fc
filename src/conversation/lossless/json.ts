/** A document that is laid out over several lines, from its bracket at the start of a line to the matching one. */
const DOCUMENT = /^[[{]\r?\n(?:[ \t].*\r?\n)+[\]}]$/gm
const STRING_OR_BLANKS = /("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g

function isJson(text: string): boolean {
  try {
    JSON.parse(text)
    return true
  } catch {
    return false // It only looked like JSON, so its layout may matter.
  }
}

/** Each JSON document in `text` on one line. It is never written anew, so digits, escapes and key order stay. */
export function compactJson(text: string): string {
  return text.replace(DOCUMENT, (document) => (isJson(document) ? document.replace(STRING_OR_BLANKS, '$1') : document))
}
