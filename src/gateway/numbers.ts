// `JSON.parse` rounds 1234567890123456789, and `JSON.stringify` writes 1.0 as 1. The SDK calls both, so on the way in
// such a number is put in a marked string, and on the way out it is taken out again.
import { randomUUID } from 'node:crypto'
import { isRecord } from '../catalog/index.js'

/** Random, so that no text of a client or a server can pass for a number. */
const MARK = `number${randomUUID().replaceAll('-', '')}:`
/** The quotes are escaped where the JSON is itself inside a string, as a schema is in the answer of `tool_search`. */
const MARKED = new RegExp(`(\\\\?")${MARK}([-+.\\deE]+)\\1`, 'g')

/** The index after the string that opens at `start`. */
function endOfString(json: string, start: number): number {
  for (let at = json.indexOf('"', start + 1); at >= 0; at = json.indexOf('"', at + 1)) {
    let backslashes = 0
    while (json[at - 1 - backslashes] === '\\') backslashes++
    if (backslashes % 2 === 0) return at + 1
  }
  return json.length
}

/** Marks each number that would not be written back as it is. Python's NaN and Infinity, which are not JSON, become strings. */
export function markNumbers(json: string): string {
  const token = /"|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|(NaN|-?Infinity)/g
  let [marked, done] = ['', 0]
  for (let match = token.exec(json); match; match = token.exec(json)) {
    const [text, special] = match
    if (text === '"') token.lastIndex = endOfString(json, match.index)
    else if (special || String(Number(text)) !== text) {
      marked += `${json.slice(done, match.index)}"${special ?? MARK + text}"`
      done = token.lastIndex
    }
  }
  return marked + json.slice(done)
}

export function restoreNumbers(json: string): string {
  return json.replace(MARKED, '$2')
}

/** For a marked number that was made into text of another kind, such as a header. */
export function withoutMarks(text: string): string {
  return text.replaceAll(MARK, '')
}

/** A copy in which each string has been through `change`. */
export function mapStrings<T>(value: T, change: (text: string) => unknown): T {
  if (typeof value === 'string') return change(value) as T
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change)) as T
  if (!isRecord(value)) return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, change)])) as T
}

/** A copy with ordinary numbers, for code that has to compute with them. Those that `spare` matches stay marked. */
export function rounded<T>(value: T, spare?: RegExp): T {
  return mapStrings(value, (text) =>
    text.startsWith(MARK) && !spare?.test(text.slice(MARK.length)) ? Number(text.slice(MARK.length)) : text,
  )
}

export function exactJson(value: unknown): string {
  return restoreNumbers(JSON.stringify(value))
}
