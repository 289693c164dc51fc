/**
 * The lists of files in `git status`, `merge`, `pull` and `commit`. They are told by their layout, which is the same in
 * every language. Each change is kept; only a heap of untracked files is summed up.
 */
import { ends } from '../collections.js'
import { cut, keep, type Line, type Recogniser, runsOf } from '../line.js'
import { type Entry, entryOf, foldEntries } from './listing/entries.js'

const CHANGE = /^(?:\t[^\t:：]{2,30}[:：] *\S|[ MADRCU][ MADRCUT] \S+(?: -> \S+)?$| \S.* \| +(?:\d+|Bin)\b)/
const UNTRACKED = /^(?:\t|\?\? )([^\t:]+)$/
const CONFLICT = /^(?:UU|AA|DD|[UAD]U|U[AD]) /
const ADVICE = /^ {2}\(.*["„“«] ?git /

const MAX_CHANGES = 250
const UNTRACKED_CHARS = 1500

export const recogniseGitStatus: Recogniser = (lines, { command }) => {
  const advice = lines.filter(({ text }) => ADVICE.test(text))
  if (advice.length === 0 && !/\bgit\b/.test(command)) return
  for (const run of runsOf(lines, 1, (line) => (CHANGE.test(line.text) ? line : undefined))) {
    for (const line of run) if (CONFLICT.test(line.text)) keep(line)
    ends(run, MAX_CHANGES, 1).forEach(keep)
    // What is left of a very long list may still hold an odd line, which the general path will find.
  }
  for (const run of runsOf(lines, 1, parseUntracked)) foldEntries(run, UNTRACKED_CHARS, UNTRACKED_CHARS)
  advice.forEach(cut)
}

function parseUntracked(line: Line): Entry | undefined {
  const path = UNTRACKED.exec(line.text)?.[1]
  return path === undefined ? undefined : entryOf(line, path)
}
