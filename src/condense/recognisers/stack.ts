/** Stack traces. Each of the project's own frames is kept once, and of the others those where the error was raised. */
import { READ_LIMIT } from '../alarm.js'
import { ends } from '../collections.js'
import { cut, indentOf, isBlank, isOpen, keep, type Line, type Recogniser, sizeOf } from '../line.js'

/** JavaScript, the JVM and .NET; Vitest; Ruby. The innermost frame is the first. */
const FRAME = /^\s+(?:at \S.*(?:\)|:\d+|\]|\) \{)$|❯ .*:\d+:\d+$)|^\s*(?:from |# )?\S+:\d+:in /
/** gdb, the sanitizers and Valgrind. */
const NATIVE_FRAME = /^\s*#\d+ +(?:0x[0-9a-f]+ |\S+ \()|^==\d+== +(?:at|by) 0x/
/** Rust and Go give the function on one line and its place on the next. */
const FUNCTION_NAME = /^ +\d+: |^created by |^\S+\(.*\)$|^\S+\.\w+$/
const PLACE_UNDER_NAME = /^ {10,40}at \S+:\d|^\t\S+\.go:\d+/
/** Python, whose innermost frame is the last, and is followed by its source line. */
const PYTHON_FRAME = /^\s+File ".*", line \d+/
/** Where packages are installed. */
const INSTALLED = /node_modules|(?:site|dist)-packages|\/gems\/|\/pkg\/mod\/|\/\.cargo\/registry\//
/** A language's own library, and the frameworks that run tests and serve requests. */
const RUNTIME =
  /\bnode:|\(<anonymous>\)|\(native\)|\(index \d+\)|\/(?:_pytest|pluggy)\/|\/lib\/(?:python|ruby|x86_64)(?!.*(?:-packages|\/gems\/))|<frozen |\/rustc\/|\/src\/(?:runtime|testing)\/|\/usr\/(?:lib(?!.*(?:-packages|node_modules))|local\/go\/)| in __?[a-z]|at (?:[\w.]+\/+)?(?:javax?|jdk|sun|kotlinx?|scala|junit|System|Microsoft|org\.(?:junit|opentest4j|testng|gradle|springframework|apache\.(?:maven|catalina|tomcat)))\./
/** What differs between two visits to one place in native code. */
const ADDRESSES = /#\d+ +|0x[0-9a-f]+/gi

/** Python's faulthandler lists the innermost frame first, and gives no source lines. */
const INNERMOST_FIRST = /most recent call first/

const OWN_FRAMES = 8
/** Innermost frames that are kept whoever wrote them: the project may be installed like a library. */
const INNERMOST = { besideOwn: 3, alone: 6 }
/** Traces under a heading of their own that say where they were raised, even if an earlier one was raised there too. */
const MAX_HEADINGS = 40
/** Characters of frames that are kept here. The general path folds the traces that come after. */
const FRAME_CHARS = 9000

type Frame = Line[]

export const recogniseStacks: Recogniser = (lines) => {
  const seen = new Set<string>()
  const headings = new Set<string>()
  let left = FRAME_CHARS
  for (let at = 0; at < lines.length && left > 0; at++) {
    const heading = lines[at - 1]
    const frames: Frame[] = []
    for (let frame = frameAt(lines, at); frame; frame = frameAt(lines, at)) {
      frames.push(frame)
      at += frame.length
    }
    if (frames.length === 0) continue
    const isOutermostFirst = PYTHON_FRAME.test(frames[0]![0]!.text) && !INNERMOST_FIRST.test(heading?.text ?? '')
    const inward = isOutermostFirst ? frames.toReversed() : frames
    const message = (isOutermostFirst ? lines[at] : heading)?.text ?? ''
    const isNews = !headings.has(message) && headings.add(message).size <= MAX_HEADINGS
    const origin = isNews ? (inward.find(isOwn) ?? inward[0]!) : []
    const shown = [...new Set([...origin, ...newFrames(inward, seen).flat()])]
    // The line over a trace says what it is a trace of, often without any alarming word.
    if (shown.length > 0 && heading && !isBlank(heading)) keep(heading)
    shown.forEach(keep)
    left -= sizeOf(shown)
    for (const line of frames.flat()) {
      cut(line)
      if (heading && !line.inBlock && !isBlank(heading)) line.head = heading
    }
  }
}

function frameAt(lines: Line[], at: number): Frame | undefined {
  const line = lines[at]
  if (!line || !isOpen(line) || line.text.length > READ_LIMIT) return undefined
  const place = lines[at + 1]
  if (place && PLACE_UNDER_NAME.test(place.text) && FUNCTION_NAME.test(line.text)) return [line, place]
  if (FRAME.test(line.text) || NATIVE_FRAME.test(line.text)) return [line]
  if (!PYTHON_FRAME.test(line.text)) return undefined
  let end = at + 1
  while (end < lines.length && end < at + 3 && indentOf(lines[end]!) > indentOf(line)) end++
  return lines.slice(at, end)
}

function placeOf(frame: Frame): string {
  return frame[PYTHON_FRAME.test(frame[0]!.text) ? 0 : frame.length - 1]!.text
}

function isOwn(frame: Frame): boolean {
  return !RUNTIME.test(placeOf(frame)) && !INSTALLED.test(placeOf(frame))
}

/** The frames worth showing that no earlier trace had. */
function newFrames(inward: Frame[], seen: Set<string>): Frame[] {
  const innermost = inward.some(isOwn) ? INNERMOST.besideOwn : INNERMOST.alone
  let depth = 0
  const fresh = inward.filter((frame, at) => {
    const isInnermost = at === 0 || (!RUNTIME.test(placeOf(frame)) && depth < innermost)
    if (!RUNTIME.test(placeOf(frame))) depth = isOwn(frame) ? innermost : depth + 1
    if (!isInnermost && !isOwn(frame)) return false
    const place = placeOf(frame).replace(ADDRESSES, '')
    return !seen.has(place) && seen.add(place)
  })
  return ends(fresh, OWN_FRAMES, OWN_FRAMES)
}
