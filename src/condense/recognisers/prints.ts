/** What tests print themselves. A few prints were put there to be read; many, from all over, are chatter. */
import { severityOf } from '../alarm.js'
import { cut, isBlank, isOpen, keep, type Line, type Recogniser, runsOf, sizeOf } from '../line.js'

/** What Jest and Vitest put over and under each call to `console`. */
const HEADING = /^(?:stdout \| \S| +console\.(?:log|info|debug)$)/
const CALL_SITE = /^ +at .*:\d+\)?$/
const MIN_BLOCKS = 4

/** Options that only serve to let prints through. */
const ASKS_FOR_PRINTS =
  /(?:pytest|py\.test)\b.* (?:-[a-z]*s[a-z]*|--capture=(?:no|tee-sys)|-rP)(?: |$)|--(?:no-?capture|show-output)\b/
const ASKED_CHARS = 12_000
/** Without such an option, prints are shown if they come from this few tests and take no more than this. */
const FEW_TESTS = 3
const FEW_CHARS = 3000
const MIN_PRINTS = 6
const TEST_COUNT = /\b(\d+) (?:passed|passing|failed|failing|skipped|pending|tests?|examples?|runs?)\b/g

const isVaried = (prints: Line[]): boolean => new Set(prints.map(({ text }) => text)).size > prints.length / 2

function cutConsoleHeadings(lines: Line[]): Line[] {
  const headings = [...lines.keys()].filter((at) => isOpen(lines[at]!) && HEADING.test(lines[at]!.text))
  if (headings.length < MIN_BLOCKS) return []
  const seen = new Set<string>()
  const prints: Line[] = []
  const sources = new Set<string>()
  for (const at of headings) {
    const [heading, printed, gap, site] = lines.slice(at, at + 4) as [Line, ...(Line | undefined)[]]
    if (!printed || severityOf(printed.text) !== 'none') continue
    const hasSite = gap && site && isBlank(gap) && CALL_SITE.test(site.text)
    prints.push(printed)
    sources.add(hasSite ? site.text : heading.text)
    // The first of each wording says where it comes from.
    const wording = printed.text.replace(/\d+/g, '')
    if (!seen.has(wording) && seen.size < MIN_BLOCKS) {
      seen.add(wording)
      continue
    }
    cut(heading)
    if (hasSite) cut(site)
  }
  return sources.size <= FEW_TESTS ? prints : []
}

/** The longer stretches of undecided lines between the first and the last test that passed, if there are few. */
function bursts(lines: Line[]): Line[] {
  const isPass = ({ routine }: Line): boolean => routine
  const during = lines.slice(lines.findIndex(isPass) + 1, lines.findLastIndex(isPass) + 1)
  const runs = runsOf(during, MIN_PRINTS, (line) => (line.inBlock || isBlank(line) ? undefined : line))
  return runs.length <= FEW_TESTS ? runs.flat() : []
}

export const recognisePrints: Recogniser = (lines, { command }) => {
  const asked = ASKS_FOR_PRINTS.test(command) ? [lines.filter((line) => isOpen(line) && !line.inBlock)] : []
  for (const prints of asked) if (sizeOf(prints) <= ASKED_CHARS) prints.forEach(keep)
  for (const prints of [cutConsoleHeadings(lines), bursts(lines)]) {
    if (isVaried(prints) && sizeOf(prints) <= FEW_CHARS) prints.forEach(keep)
  }
}

/** Whoever runs only a test or two is looking at what they print. This comes last, and keeps what nothing else claimed. */
export const recogniseLonePrints: Recogniser = (lines) => {
  const prints = lines.filter(isOpen)
  if (sizeOf(prints) > ASKED_CHARS) return
  const tests = lines.filter(({ opensBlock, text }) => opensBlock || text.startsWith('--- PASS: ')).length
  const counts = lines.flatMap(({ text }) =>
    [...text.slice(0, 200).matchAll(TEST_COUNT)].map(([, count]) => Number(count)),
  )
  const most = Math.max(tests, ...counts)
  if (most > 0 && most <= FEW_TESTS && !lines.some(({ routine }) => routine) && isVaried(prints)) prints.forEach(keep)
}
