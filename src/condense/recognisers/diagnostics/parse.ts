/** Reads the layouts that compilers and linters use for a finding. */
import { READ_LIMIT } from '../../alarm.js'
import { indentOf, isBlank, isOpen, type Line } from '../../line.js'

const PATH = String.raw`((?:[A-Za-z]:)?[^\s:()[\]"']{0,300}\.[A-Za-z][\w+]{0,9}|/[^\s:]{1,300})`
/** `a.c:1:2: message` (gcc, go vet, mypy, javac, Biome), `a.ts(1,2): message` (tsc), `[ERROR] A.java:[1,2] message`. */
const INLINE = new RegExp(String.raw`^(\[[A-Z]+\] |[ew]: )?${PATH}(?::\[?|\()(\d+)(?:[:,]\d+)?[\])]?(?::| -)? +(\S.*)`)
/** rustc and ruff put the place on the line after the message. */
const ARROW = new RegExp(String.raw`^ *(?:-->|┌─) ${PATH}:(\d+)`)
/** Perl's wording, and ShellCheck's, whose message is under the source line. */
const AT_LINE = new RegExp(String.raw`^${PATH}: (.*) at line (\d+)(?:, column \d+)?(.*)`)
const IN_FILE = /^In (\S+) line (\d+):$/
const POINTER = /^\s*\^(?:--|-*\^) (SC\d+ .*)/
/** ESLint and its kin list places under the name of the file. */
const FILE_HEADING = new RegExp(`^${PATH}$`)
const UNDER_FILE = /^ +(\d+):\d+ +((?:error|warning|info|✖|⚠) .*)/
/** Places in a pytest traceback and in a log, which are not findings. */
const NOT_A_FINDING = /^(?:in \S+$|[\w.]*(?:Error|Exception|Failed)$|in [`'])/
const NOTE = /^(?:note|remark):/
/** gcc's lines that lead up to a finding. */
const LEAD_IN =
  /^(?:In file included from | +from \S+[:,]$|\S+: (?:In|At) |\S+ +(?:recursively )?required (?:from|by) )/
const EXCERPT = /^[ >\d]*[|│]|^ *\d+ [-+~] |^ +[\^~]+ *$|^\.\.\.$/
const REMARK = /^ *(?:= )?(?:help|note):/
const GUTTER = /^ *(\d+) \|/
const MAX_BODY = 80
const MAX_PARTED = 20

export interface Finding {
  /** The lines that give its message and its place. */
  head: Line[]
  leadIn: Line[]
  /** The excerpt of source and the remarks under it. */
  body: Line[]
  notes: Finding[]
  /** The line that names its file, if `head` does not. */
  heading?: Line
  path: string
  row: string
  message: string
  warning: boolean
  /** Its body is known, and is only a suggested fix. */
  suggests?: boolean
}

export function parseFindings(lines: Line[]): Finding[] {
  const findings: Finding[] = []
  let leadIn: Line[] = []
  let heading: Line | undefined
  let endOfLast = -1
  for (let at = 0; at < lines.length; ) {
    const line = lines[at]!
    const readable = isOpen(line) && line.text.length <= 4 * READ_LIMIT
    if (readable && LEAD_IN.test(line.text)) {
      leadIn.push(line)
      if (endOfLast === at++) endOfLast++
      continue
    }
    const finding = readable ? findingAt(lines, at, heading) : undefined
    if (finding) {
      finding.leadIn = leadIn
      at += finding.head.length
      if (!finding.heading && !finding.suggests) finding.body = bodyAt(lines, at)
      const follows = endOfLast === at - finding.head.length
      if (!NOTE.test(finding.message)) findings.push(finding)
      else if (follows) findings.at(-1)?.notes.push(finding)
      at += finding.body.length
      if (follows || !NOTE.test(finding.message)) endOfLast = at
    } else {
      heading = readable && FILE_HEADING.test(line.text) ? line : undefined
      at++
    }
    leadIn = []
  }
  reuniteExcerpts(findings, lines)
  return findings
}

/** Parallel jobs write between an error and its excerpt, which then seems to belong to another finding or to none. */
function reuniteExcerpts(findings: Finding[], lines: Line[]): void {
  const parted = findings.filter(({ warning, heading, body }) => !warning && !heading && body.length === 0)
  for (const finding of parted.slice(0, MAX_PARTED)) {
    const start = lines.indexOf(finding.head.at(-1)!) + 1
    const after = lines.slice(start, start + MAX_BODY)
    const at = after.findIndex(({ text }) => GUTTER.exec(text)?.[1] === finding.row)
    if (at < 0) continue
    const marks = after.slice(at + 1, at + 6).find(({ text }) => /^ +\|.*\^/.test(text))
    finding.body = marks ? [after[at]!, marks] : [after[at]!]
  }
}

function findingAt(lines: Line[], at: number, heading: Line | undefined): Finding | undefined {
  const line = lines[at]!
  const under = heading && UNDER_FILE.exec(line.text)
  if (under) return { ...newFinding([line], heading.text, under[1]!, under[2]!), heading }
  const inline = (line.text.includes(':') || line.text.includes('(')) && INLINE.exec(line.text)
  if (inline) {
    const [, label = '', path, row, message] = inline
    return NOT_A_FINDING.test(message!) ? undefined : newFinding([line], path!, row!, label + message)
  }
  const perl = line.text.includes(' at line ') && AT_LINE.exec(line.text)
  if (perl) return newFinding([line], perl[1]!, perl[3]!, perl[2]! + perl[4])
  if (IN_FILE.test(line.text)) return pointedFinding(lines, at)
  const arrow = /^\w/.test(line.text) && ARROW.exec(lines[at + 1]?.text ?? '')
  return arrow ? newFinding([line, lines[at + 1]!], arrow[1]!, arrow[2]!, line.text) : undefined
}

/** All that is said about one line is one finding, with the suggested fix as its body. */
function pointedFinding(lines: Line[], at: number): Finding | undefined {
  const [, path, row] = IN_FILE.exec(lines[at]!.text)!
  const messages = new Set<string>()
  let end = at + 2
  for (; POINTER.test(lines[end]?.text ?? ''); end++) messages.add(POINTER.exec(lines[end]!.text)![1]!)
  if (messages.size === 0) return undefined
  const message = [...messages].sort().join(' ')
  const finding = newFinding(lines.slice(at, end), path!, row!, message)
  const body = lines[end + 1]?.text.startsWith('Did you mean:') ? lines.slice(end, end + 3) : []
  return { ...finding, body, suggests: true, warning: !message.includes('(error)') }
}

function newFinding(head: Line[], path: string, row: string, text: string): Finding {
  const message = text.replace(/\s{2,}|━+/g, ' ').trim()
  const warning = /^\W?(?:warn|info|style|hint|w: |⚠|[WCR]\d{3,4}\b)|\wWarning:/i.test(message)
  return { head, leadIn: [], body: [], notes: [], path, row, message, warning }
}

function bodyAt(lines: Line[], start: number): Line[] {
  let end = start
  for (let at = start; at < lines.length && at < start + MAX_BODY && isOpen(lines[at]!); at++) {
    const line = lines[at]!
    if (isBlank(line)) continue
    const belongs = isExcerpt(lines, at) || (at === end && REMARK.test(line.text)) || indentOf(line) > 0
    if (!belongs || LEAD_IN.test(line.text)) break
    end = at + 1
  }
  return lines.slice(start, end)
}

/** Source in a gutter, the marks under it, or bare source that has such marks under it. */
export function isExcerpt(lines: Line[], at: number): boolean {
  const afterGutter = /^ +[-+] /.test(lines[at]!.text) && /^[ \d]+\|/.test(lines[at - 1]?.text ?? '')
  return afterGutter || EXCERPT.test(lines[at]!.text.slice(0, 200)) || /^\s*[\^~]+\s*$/.test(lines[at + 1]?.text ?? '')
}

export function isRemark({ text }: Line): boolean {
  return REMARK.test(text.slice(0, 200))
}
