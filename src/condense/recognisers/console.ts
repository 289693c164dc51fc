/** What tests print through `console`, which Jest and Vitest put under a heading. The headings go, the text stays open. */
import { severityOf } from '../alarm.js'
import { cut, isBlank, isOpen, type Line, type Recogniser } from '../line.js'

const HEADING = /^(?:stdout \| \S| +console\.(?:log|info|debug)$)/
const CALL_SITE = /^ +at .*:\d+\)?$/
const MIN_BLOCKS = 4

export const recogniseConsole: Recogniser = (lines) => {
  const headings = [...lines.keys()].filter((at) => isOpen(lines[at]!) && HEADING.test(lines[at]!.text))
  if (headings.length < MIN_BLOCKS) return
  const seen = new Set<string>()
  for (const at of headings) {
    const [heading, printed, gap, site] = lines.slice(at, at + 4) as [Line, ...(Line | undefined)[]]
    if (!printed || severityOf(printed.text) !== 'none') continue
    // The first of each wording says where it comes from.
    const wording = printed.text.replace(/\d+/g, '')
    if (!seen.has(wording) && seen.size < MIN_BLOCKS) {
      seen.add(wording)
      continue
    }
    cut(heading)
    if (gap && site && isBlank(gap) && CALL_SITE.test(site.text)) cut(site)
  }
}
