import type { CheckedGrep } from '../query.js'
import { emptyBatch } from '../results/batch.js'
import { MatchAssembler } from '../results/matches.js'
import { type BytePath, fromBytePath } from '../select/byte-path.js'
import type { Located } from '../tree/place.js'
import type { GrepResult } from '../types.js'
import { pieceBytes } from './json-text.js'
import { readNotes, readPage } from './outcome.js'
import { bounded, pagedScript, type RemoteQuery, ripgrep, targetOf } from './scripts.js'

/** The most bytes that JSON or base64 spend on one UTF-16 unit. */
const BYTES_PER_CHARACTER = 6
/** mawk reads a line in time that grows with the square of its length, so no awk is given a longer one than this. */
const FOLD_BYTES = 1 << 19
const FOLD = `fold -b -w ${FOLD_BYTES}`
/** BusyBox's `fold` refuses that width, and its awk has no need of it. */
const FOLD_IF_POSSIBLE = `if ${FOLD} </dev/null 2>/dev/null; then ${FOLD}; else cat; fi`

/** Joins a folded event up to its line number. What follows that, the place of each match in the line, is dropped. */
const AWK_UNFOLD = `
!/^[{]"(type|data)":/ { next }
length($0) == ${FOLD_BYTES} {
  event = seam = previous = $0
  while (seam !~ /"[}],"line_number":[0-9]+,/ && (getline part) > 0) {
    event = event part
    seam = previous part
    previous = part
  }
  $0 = event
}`

/**
 * Prints each wanted line as its number (negative for context), a space and its piece, which may go on in records that
 * start with `+`. After a file's lines, or for every file if `counts` is set, it prints `f`, the count, a space and the
 * path. `held` keeps lines that the page's first match in a file may need before it. Without ripgrep's closing summary
 * it fails.
 */
const AWK_PAGER = String.raw`${AWK_UNFOLD}
function show(text, sign,   number, at) {
  number = substr(text, index(text, "\"},\"line_number\":") + 17, 20)
  text = substr(piece(text, ",\"lines\":{\"", "\"},\"line_number\":"), 1, clip)
  print sign substr(number, 1, index(number, ",") - 1) " " substr(text, 1, ${FOLD_BYTES})
  for (at = ${FOLD_BYTES}; at < length(text); at += ${FOLD_BYTES}) print "+" substr(text, at + 1, ${FOLD_BYTES})
  shown = 1
}
{ kind = substr($0, 10, 1) }
kind == "b" {
  path = piece($0, "\"path\":{\"", "")
  hidden = rules && denied(entry(bytesOf(path)), 0)
  count = shown = owed = 0
  while (from < to) delete held[++from]
}
kind !~ /[bmce]/ { summed = 1 }
hidden { next }
kind == "m" { count++ }
kind == "m" && total++ >= first && total <= last {
  while (from < to) { show(held[++from], "-"); delete held[from] }
  show($0, "")
  owed = after
  next
}
(kind == "m" || kind == "c") && owed > 0 { show($0, "-"); owed--; next }
(kind == "m" || kind == "c") && before && total < last {
  held[++to] = $0
  if (to - from > before) delete held[++from]
}
kind == "e" && (shown || counts) { print "f" count " " path }
kind == "e" && ENVIRON["target"] !~ "/$" && match($0, /,"binary_offset":[0-9]+/) { print "n" substr($0, RSTART + 17, RLENGTH - 17) }
END { print "=" total + 0; exit !summed ? 1 : total ? 0 : 3 }`

const SWITCHES = {
  literal: '--fixed-strings',
  word: '--word-regexp',
  wholeLine: '--line-regexp',
  smartCase: '--smart-case',
  ignoreCase: '--ignore-case',
  invert: '--invert-match',
  multiline: '--multiline',
  dotAll: '--multiline-dotall',
  text: '--text',
} as const

/** Of two switches that conflict, ripgrep obeys the later. */
function flagsFor({ pattern, context }: CheckedGrep): string[] {
  const patterns = [pattern.pattern].flat()
  return [
    '--json',
    '--sort=path',
    // Without any pattern, ripgrep would take the path for one. This one matches nothing.
    ...(patterns.length > 0 ? patterns.map((text) => `--regexp=${text}`) : [String.raw`--regexp=\b\B`]),
    ...Object.entries(SWITCHES).flatMap(([name, flag]) => (pattern[name as keyof typeof SWITCHES] ? [flag] : [])),
    ...(patterns.length > 0 ? [] : ['--no-fixed-strings']),
    ...(context ? [`--before-context=${bounded(context.before)}`, `--after-context=${bounded(context.after)}`] : []),
  ]
}

function unfolded(records: BytePath[]): BytePath[] {
  const whole: BytePath[] = []
  for (const record of records) whole.push(record.startsWith('+') ? whole.pop() + record.slice(1) : record)
  return whole
}

/** `isPaged` says that the sandbox has cut the page and counted. */
function assemble(records: BytePath[], query: CheckedGrep, { label }: Located, isPaged: boolean): GrepResult {
  const target = targetOf(query.path)
  const batch = emptyBatch()
  let fileStart = 0
  for (const record of unfolded(records)) {
    const space = record.indexOf(' ')
    const bytes = pieceBytes(record.slice(space + 1))
    if (record.startsWith('n')) batch.binaryAt = Number(record.slice(1))
    else if (record.startsWith('f')) {
      const lines = batch.lines.slice(fileStart)
      const count = isPaged ? Number(record.slice(1, space)) : lines.filter((number) => number > 0).length
      batch.paths += `${bytes.slice(target.length)}\0`
      batch.numbers.push(count, lines.length)
      batch.total += count
      fileStart = batch.lines.length
    } else {
      const first = Number(record.slice(0, space))
      for (const [index, line] of bytes.split(/(?<=\n)/).entries()) {
        if (!line.endsWith('\n')) batch.openAt.push(batch.lines.length)
        batch.lines.push(first + index)
        batch.text += `${query.rawLines ? line.replace(/\n$/, '') : fromBytePath(line.replace(/\r?\n$/, ''))}\n`
      }
    }
  }
  const assembler = new MatchAssembler(isPaged ? { ...query, offset: 0, limit: Infinity } : query, label)
  assembler.add(batch)
  return assembler.take(false)
}

export function remoteGrep(query: CheckedGrep, shownLength: number): RemoteQuery<GrepResult> {
  // The pager counts events, and under `-U` one event may hold several lines. Then everything is fetched.
  const isPaged = !query.pattern.multiline
  const fetched = isPaged ? query : { ...query, offset: 0, limit: Infinity }
  const variables = {
    before: bounded(query.context?.before ?? 0),
    after: bounded(query.context?.after ?? 0),
    counts: Number(query.countByFile),
    clip: bounded(isPaged ? (shownLength + 4) * BYTES_PER_CHARACTER : Infinity),
  }
  const search = `{ ${ripgrep(query.selection, flagsFor(query))}; status rg; } | ${FOLD_IF_POSSIBLE}`
  // ripgrep would wait for ever on a FIFO.
  const script = `[ -d "$target" ] || [ -f "$target" ] || { printf 'rg: .: not a regular file' >&2; value page '=0\n'; exit; }
${pagedScript(search, AWK_PAGER, fetched, variables)}`
  return {
    path: query.path,
    script,
    read(answer, place) {
      const { records, total } = readPage(answer)
      const searchedAny = total > 0 || Boolean(answer.fields.get('any'))
      const result = assemble(records, query, place, isPaged)
      return { ...result, ...(isPaged && { total }), searchedAny, ...readNotes(answer, place, query) }
    },
  }
}
