import { isBlank, type Line } from '../line.js'

/** A shorter repeat is left in place: `expected 200` twice is two facts about two tests. */
const MIN_RUN = 4

/** Cuts each stretch of open lines that repeats an earlier stretch word for word, such as one traceback in 24 files. */
export function cutRepeatedBlocks(all: Line[]): void {
  const lines = all.filter((line) => line.fate === 'open' && !isBlank(line))
  const firstAt = new Map<string, number>()
  for (let at = 0; at < lines.length; ) {
    const earlier = firstAt.get(lines[at]!.text)
    let length = 0
    if (earlier === undefined) firstAt.set(lines[at]!.text, at)
    else while (earlier + length < at && lines[earlier + length]!.text === lines[at + length]?.text) length++
    if (length < MIN_RUN) at++
    else for (const end = at + length; at < end; at++) lines[at]!.fate = 'cut'
  }
}
