/**
 * Gives each line the heading that it is under: a failed test's name, or the title of a section. A line is never shown
 * without its heading, so the details of one failure cannot pass for another's.
 */
import { forEachChild, type SyntaxNode } from 'unbash'
import { invocationOf, parseCommandLine } from '../base/command.js'
import { READ_LIMIT } from './alarm.js'
import { indentOf, isBlank, type Line } from './line.js'
import { isPassText, isTotalsText } from './recognisers/tests.js'

interface Layout {
  header: RegExp
  /** The first line that is no longer part of the block, unless another header comes first. */
  ends(line: Line, header: Line): boolean
}

const matching = (pattern: RegExp) => (line: Line) => pattern.test(line.text)
const atMargin = (line: Line, header: Line): boolean => !isBlank(line) && indentOf(line) <= indentOf(header)
const NEXT_TEST =
  /^(?:=== (?:RUN|CONT|NAME|PAUSE) |\[ RUN +\] |\s*(?:PASS|FAIL)\b|⎯{3,}|Finished in |Failed examples:|There (?:was|were) \d+ |\s*\d+\) Skipped:$|Top \d+ slowest )/
const atNextTest = ({ text }: Line): boolean => NEXT_TEST.test(text) || isPassText(text) || isTotalsText(text)

const LAYOUTS: readonly Layout[] = [
  {
    header: /^_+ (?!_ _)\S.* _+$/,
    ends: matching(/^(?:={3,} .* ={3,}|!{3,} .*|\d+ (?:failed|errors?)\b.* in [\d.]+s.*)$/),
  }, // pytest
  { header: /^---- .+ stdout ----$/, ends: matching(/^(?:failures:$|test result: )/) }, // cargo
  { header: /^(?:FAIL|ERROR): \S+ \(/, ends: matching(/^Ran \d+ tests? in /) }, // unittest
  { header: /<<< (?:FAILURE|ERROR)!$/, ends: matching(/^\[(?:INFO|WARNING|ERROR)\] |^Running |^Results ?:/) }, // Maven
  { header: /^ +\d+\) (?:test|doctest|property) .* \([\w.]+\)$/, ends: atMargin }, // ExUnit
  { header: /^(?:\s*● (?!Console$)| FAIL {2}\S+ [>[]|\s*\d+\) \S| +Failed \S+ \[)/, ends: atNextTest }, // Jest, Vitest, Mocha, RSpec, dotnet
  {
    header: /^\s*not ok \d/,
    ends: (line, header) => atMargin(line, header) && !/^\s*# (?!Subtest|tests )/.test(line.text),
  }, // TAP
  { header: /^\s*(?:--- FAIL: |[✖✗✘×✕] (?!failing tests:|\d+ problems?))|^\S.* > .* FAILED$/, ends: atMargin }, // go, node:test, Gradle
]
const ANY_HEADER = new RegExp(LAYOUTS.map(({ header }) => header.source).join('|'))

/** go and GoogleTest print a test's details under the line that starts it, and its verdict after them. */
const STARTED = /^(?:=== (?:RUN|CONT|NAME) +|\[ RUN +\] )(\S+)/
const FAILED = /^(?:\s*--- FAIL: |\[ +FAILED +\] )([^\s,]+)/
const STARTED_LAYOUT: Layout = { header: STARTED, ends: (line) => FAILED.test(line.text) || atNextTest(line) }

/** `1) name` heads a failure only in the report of a runner that numbers them. */
const NUMBERED = /^\s*\d+\) /
const NUMBERS_FAILURES =
  /^\s*(?:\d+ fail(?:ing|ed)$|Failures:$|There (?:was|were) \d+ |\d+\) (?:Failure|Error):|Errors, Failures|\d+ (?:\w+, \d+ )?tests?, [1-9]\d* failures?)/
/** Runners number the tests that they skipped too: under a title of their own, or with a label each. */
const LIST_TITLE = /^(?:Failures:$|Pending:|There (?:was|were) \d+ )/
const EXCUSED = /^Pending:|^There (?:was|were) \d+ (?:skipped|incomplete)|^\s*\d+\) Skipped:$/
const SECTION = /^(?:={2,}>?|-{3,}>?|#{2,}|>{3}) +(?!RUN |PAUSE |CONT |NAME |PASS:|SKIP:|a\/)\S*\w/
const MAX_LOOP_TITLES = 200

/** Tells the lines that a shell loop echoes before each of its records. */
function loopTitles(command: string): (text: string) => boolean {
  const [starts, whole] = [new Set<string>(), new Set<string>()]
  const visit = (node: SyntaxNode, inLoop: boolean): void => {
    if (node.type === 'For') for (const { value } of node.wordlist?.slice(0, MAX_LOOP_TITLES) ?? []) whole.add(value)
    const words = inLoop && node.type === 'Command' ? invocationOf(node).words : []
    const start = /^(?:echo(?: -e)?|printf) (?:\\n)*([^$%]{2,})[$%]/.exec(words.join(' '))?.[1]
    if (start) starts.add(start)
    forEachChild(node, (child) => visit(child, inLoop || /^(?:For|While|ArithmeticFor)$/.test(node.type)))
  }
  if (/\bdone\b/.test(command)) visit(parseCommandLine(command), false)
  return (text) => whole.has(text) || (starts.size > 0 && [...starts].some((start) => text.startsWith(start)))
}

/** Sets the `head` of the lines, and marks the header of each failure block as a failure. */
export function markBlocks(lines: Line[], command: string): void {
  const failed = new Set(lines.flatMap(({ text }) => FAILED.exec(text)?.[1] ?? []))
  const isLoopTitle = loopTitles(command)
  let numbers: boolean | undefined
  let listsSkips = false
  const layoutOf = (text: string): Layout | undefined => {
    if (failed.size > 0 && failed.has(STARTED.exec(text)?.[1] ?? '')) return STARTED_LAYOUT
    if (!ANY_HEADER.test(text)) return undefined
    if (NUMBERED.test(text)) {
      numbers ??= lines.some(matching(NUMBERS_FAILURES))
      if (!numbers || listsSkips || EXCUSED.test(text)) return undefined
    }
    return LAYOUTS.find(({ header }) => header.test(text))
  }

  let section: Line | undefined
  let head: Line | undefined
  let layout: Layout | undefined
  for (const line of lines) {
    const text = line.text.length <= READ_LIMIT ? line.text : ''
    if (LIST_TITLE.test(text)) listsSkips = EXCUSED.test(text)
    const own = layoutOf(text)
    const isTitle = !own && (isLoopTitle(text) || (SECTION.test(text) && (!layout || layout.ends(line, head!))))
    if (isTitle) section = line
    else if (own || (text && layout?.ends(line, head!))) line.head = section ?? line.head
    else {
      line.head = head ?? line.head
      line.inBlock = layout !== undefined
      continue
    }
    head = line
    layout = own
    line.opensBlock = own !== undefined
    line.failure ||= line.opensBlock
  }
}
