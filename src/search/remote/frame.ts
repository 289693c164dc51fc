// How an answer crosses a channel that may add banners, merge streams, turn `\n` into `\r\n`, damage bytes that are not
// ASCII, lose the exit code or stop halfway. The script's output is percent-encoded into short lines that carry a random
// tag, and a last line gives their length. Whatever else arrives is noise, and an answer that does not add up is none.
import { randomBytes } from 'node:crypto'
import type { BytePath } from '../select/byte-path.js'

/** Encoded characters in one answer. Every provider buffers all of it. */
export const MAX_ANSWER_LENGTH = 128 * 1024 * 1024
/** Lines of stderr that are kept. */
const MAX_ERROR_LINES = 1000

/**
 * Defines `encode(text, unsafe)`, which percent-encodes `%` and what the regex `unsafe` matches. It must not match `%`,
 * a digit or A to F. One `gsub` for each distinct byte is far quicker in awk than a loop over the text.
 */
export const AWK_ENCODE = String.raw`
BEGIN { for (i = 1; i < 256; i++) hex[sprintf("%c", i)] = sprintf("%%%02X", i) }
function encode(text, unsafe,   c) {
  gsub(/%/, "%25", text)
  while (match(text, unsafe)) {
    c = substr(text, RSTART, 1)
    gsub(c == "\\" || c == "^" ? "\\" c : "[" c "]", hex[c], text)
  }
  return text
}`

/** A line is flushed whole and is shorter than a pipe's atomic write, so other writers cannot land inside it. */
const AWK_FRAME = `${AWK_ENCODE}
function send(text) { print tag "<" text "~"; fflush(); sent += length(text) }
BEGIN { print "" }
{
  rest = rest encode($0, "[^ -}]") "%0A"
  size = length(rest)
  if (sent + size > most) { print tag ">over~"; over = 1; exit }
  if (size < 2000) next
  for (at = 1; size - at >= 1999; at += 2000) send(substr(rest, at, 2000))
  rest = substr(rest, at)
}
END { if (!over) { send(rest); print tag ">" sent "~" } }`

const AWK_ERRORS = `index($0, tag) || ++count <= most
END { if (count > most) print "rg: .: " count - most " more errors" }`

/** What a script said. Text has one character for each byte. */
export interface Answer {
  /** The text after each `field NAME`. The field `errors` holds the script's stderr. */
  fields: Map<string, BytePath>
  /** The exit code at each `status NAME`. The status `script` is that of the whole. */
  statuses: Map<string, number>
}

/** Why there is no answer: it never began, stopped early, was damaged on the way, or would be too large. */
export type Fault = 'absent' | 'cut' | 'garbled' | 'too large'

export function newTag(): string {
  return `w${randomBytes(8).toString('hex')}`
}

/**
 * The command that runs `script` and frames its output, without writing a file. The script may call `field NAME` to
 * start a field, `value NAME TEXT` for a whole one, and `status NAME` to report `$?` from inside a pipeline.
 */
export function frame(script: string, tag: string): string {
  return String.raw`LC_ALL=C; export LC_ALL; unset CDPATH IFS; set +efux; tag=${tag}
field() { printf '\n%s %s\n' "$tag" "$1"; }
value() { field "$1"; printf %s "$2"; }
status() { printf '%s=%s=%s\n' "$tag" "$1" "$?" >&2; }
{
errors=$({ (
${script}
) >&3 3>&-; status script; } 2>&1 | awk -v tag="$tag" -v most=${MAX_ERROR_LINES} '${AWK_ERRORS}')
value errors "$errors"; field end
} 3>&1 </dev/null | awk -v tag="$tag" -v most=${MAX_ANSWER_LENGTH} '${AWK_FRAME}'`
}

export function percentDecode(text: string): BytePath {
  return text.replace(/%([0-9A-F]{2})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
}

function parse(text: BytePath, tag: string): Answer | Fault {
  const parts = text.split(new RegExp(`\\n${tag} (\\w+)\\n`))
  const fields = new Map<string, BytePath>()
  for (let i = 1; i < parts.length; i += 2) fields.set(parts[i]!, parts[i + 1]!)
  const statuses = new Map<string, number>()
  const errors = (fields.get('errors') ?? '').replace(new RegExp(`${tag}=(\\w+)=(\\d+)\\n?`, 'g'), (_, name, code) => {
    statuses.set(name, Number(code))
    return ''
  })
  fields.set('errors', errors)
  return fields.has('end') && statuses.has('script') ? { fields, statuses } : 'cut'
}

export function unframe(output: string, tag: string): Answer | Fault {
  const pieces = Array.from(output.matchAll(new RegExp(`${tag}<([ -}]*)~`, 'g')), (match) => match[1]!)
  const length = new RegExp(`${tag}>(\\d+|over)~`).exec(output)?.[1]
  if (length === undefined) return output.includes(`${tag}<`) ? 'cut' : 'absent'
  if (length === 'over') return 'too large'
  const text = pieces.join('')
  return text.length === Number(length) ? parse(percentDecode(text), tag) : 'garbled'
}
