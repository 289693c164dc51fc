import { indentOf, isBlank, type Line } from '../line.js'

/** Lines of a record that is shown whole. */
const MAX_RECORD = 16
/** How far up a heading is looked for. */
const MAX_REACH = 200
/** Fields shown before the subject where nothing marks the start of its record. */
const NEAR_FIELDS = 3
const MAX_HEADINGS = 3
const FIELD = /^\s*(?:- )?["<]?[A-Za-z_][\w. -]{0,40}["']?(?::(?: |$)|>| = )/

/**
 * The lines that say what each of `subjects` is about. `status: down` means nothing without the rest of its record,
 * nor an indented line without the headings over it.
 */
export function* recordsOf(lines: Line[], subjects: ReadonlySet<Line>): Generator<Line> {
  for (const [at, line] of lines.entries()) {
    if (!subjects.has(line)) continue
    yield* recordAround(lines, at)
    yield* headingsOver(lines, at)
    yield* documentName(lines, at)
  }
}

/** The record that holds the line at `at`: its neighbours between two blank lines, or under one heading. */
function recordAround(lines: Line[], at: number): Line[] {
  const indent = indentOf(lines[at]!)
  const inside = (line: Line | undefined): boolean =>
    line !== undefined && !isBlank(line) && line.text !== '---' && indentOf(line) >= indent
  let start = at
  let end = at + 1
  while (end - start <= MAX_RECORD && inside(lines[start - 1])) start--
  while (end - start <= MAX_RECORD && inside(lines[end])) end++
  if (end - start <= MAX_RECORD) return lines.slice(start, end)
  if (!FIELD.test(lines[at]!.text) || !FIELD.test(lines[at - 1]?.text ?? '')) return []
  return at - start < MAX_RECORD && indent > 0 ? [lines[start]!] : lines.slice(Math.max(0, at - NEAR_FIELDS), at)
}

function* headingsOver(lines: Line[], at: number): Generator<Line> {
  // A line that starts with a number is padded to line up, not nested.
  if (/^\s*\d+[\s%K]/.test(lines[at]!.text)) return
  let indent = indentOf(lines[at]!)
  let found = 0
  for (let above = at - 1; above >= Math.max(0, at - MAX_REACH) && indent > 0 && found < MAX_HEADINGS; above--) {
    const line = lines[above]!
    if (isBlank(line) || indentOf(line) >= indent) continue
    indent = indentOf(line)
    found++
    yield line
  }
}

/** The `metadata.name` of the Kubernetes object that holds the line at `at`. No heading over the line gives it. */
function documentName(lines: Line[], at: number): Line[] {
  if (!FIELD.test(lines[at]!.text)) return []
  for (let above = at - 1; above >= Math.max(0, at - MAX_REACH) && lines[above]!.text !== '---'; above--) {
    if (!/^ {0,2}metadata:$/.test(lines[above]!.text)) continue
    const indent = ' '.repeat(indentOf(lines[above]!) + 2)
    const name = lines.slice(above + 1, at).find(({ text }) => text.startsWith(`${indent}name: `))
    return name ? [name] : []
  }
  return []
}
