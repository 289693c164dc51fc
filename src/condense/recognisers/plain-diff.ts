/** What `diff` prints without `-u`. Changed lines that read alike are still each a change. */
import { keepExact, type Recogniser, runsOf } from '../line.js'

const RANGE = /^\d+(?:,\d+)?[acd]\d+(?:,\d+)?$/
const BODY = /^(?:[<>](?: |$)|---$|\\ )/
/** Past this, the general path looks for what is odd among the rest. */
const DIFF_CHARS = 16_000

export const recognisePlainDiff: Recogniser = (lines) => {
  let left = DIFF_CHARS
  for (const run of runsOf(lines, 2, (line) => (RANGE.test(line.text) || BODY.test(line.text) ? line : undefined))) {
    if (!RANGE.test(run[0]!.text)) continue
    for (const line of run) {
      left -= line.text.length + 1
      if (left < 0) return
      keepExact(line)
    }
  }
}
