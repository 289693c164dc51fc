/** Stack traces. The project's own frames are kept, and of the others the one where the error was raised. */
import { READ_LIMIT } from '../alarm.js'
import { ends } from '../collections.js'
import { cut, indentOf, isOpen, keep, type Line, type Recogniser } from '../line.js'

/** JavaScript, the JVM and .NET; Vitest; Ruby. The innermost frame is the first. */
const FRAME = /^\s+(?:at \S.*(?:\)|:\d+|\]|\) \{)$|❯ .*:\d+:\d+$|(?:from |# )?\S+:\d+:in )/
/** Python, whose innermost frame is the last, and is followed by its source line. */
const PYTHON_FRAME = /^\s+File ".*", line \d+/
const LIBRARY =
  /node_modules|\bnode:|\(<anonymous>\)|\(native\)|\(index \d+\)|(?:site|dist)-packages|\/lib\/(?:python|ruby)|<frozen |\/gems\/|at (?:[\w.]+\/+)?(?:javax?|jdk|sun|kotlinx?|scala|junit|System|Microsoft|org\.(?:junit|opentest4j|testng|gradle|springframework|apache\.(?:maven|catalina|tomcat)))\./

const OWN_FRAMES = 8
/** Distinct traces that are decided here. The general path folds the rest. */
const MAX_TRACES = 40

export const recogniseStacks: Recogniser = (lines) => {
  const seen = new Set<string>()
  for (let at = 0; at < lines.length && seen.size < MAX_TRACES; at++) {
    const frames: Line[][] = []
    for (let frame = frameAt(lines, at); frame; frame = frameAt(lines, at)) {
      frames.push(frame)
      at += frame.length
    }
    if (frames.length === 0) continue
    const all = frames.flat()
    const text = all.map((line) => line.text).join('\n')
    if (!seen.has(text)) telling(frames).flat().forEach(keep)
    seen.add(text)
    all.forEach(cut)
  }
}

function frameAt(lines: Line[], at: number): Line[] | undefined {
  const line = lines[at]
  if (!line || !isOpen(line) || line.text.length > READ_LIMIT) return undefined
  if (FRAME.test(line.text)) return [line]
  if (!PYTHON_FRAME.test(line.text)) return undefined
  let end = at + 1
  while (end < lines.length && end < at + 3 && indentOf(lines[end]!) > indentOf(line)) end++
  return lines.slice(at, end)
}

function telling(frames: Line[][]): Line[][] {
  const inward = PYTHON_FRAME.test(frames[0]![0]!.text) ? frames.toReversed() : frames
  const distinct = [...new Map(inward.toReversed().map((frame) => [frame[0]!.text, frame])).values()]
  const own = distinct.filter(([line]) => !LIBRARY.test(line!.text))
  return own.length > 0 ? [inward[0]!, ...ends(own, OWN_FRAMES, OWN_FRAMES)] : inward.slice(0, 3)
}
