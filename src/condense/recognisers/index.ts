import { STDERR_LINE } from '../../base/marks.js'
import { markBlocks } from '../blocks.js'
import { type Hints, isOpen, keep, type Line, type Recogniser } from '../line.js'
import { recogniseActivity } from './activity.js'
import { recogniseDiagnostics } from './diagnostics/index.js'
import { recogniseDiff, recognisePlainDiff } from './diff.js'
import { recogniseFailures } from './failures.js'
import { recogniseGitLog } from './git-log.js'
import { recogniseGitStatus } from './git-status.js'
import { recogniseJson } from './json/index.js'
import { recogniseColumns } from './listing/columns.js'
import { recogniseLongListing } from './listing/long.js'
import { recognisePaths } from './listing/paths.js'
import { recogniseSizes } from './listing/sizes.js'
import { recogniseTree } from './listing/tree.js'
import { recogniseMatches } from './matches.js'
import { recogniseMentions } from './mentions.js'
import { recognisePlan } from './plan.js'
import { recogniseLonePrints, recognisePrints } from './prints.js'
import { recogniseStacks } from './stack.js'
import { recognisePasses, recogniseVerdicts } from './tests.js'

const recogniseErrorStream: Recogniser = (lines) => {
  const start = lines.findLast(({ text }) => text === STDERR_LINE)
  if (start) keep(start)
}

/** In order. Formats that quote other text come first, so that a `✓` or an `error:` in a diff stays a diff line. */
const RECOGNISERS: readonly Recogniser[] = [
  recogniseErrorStream,
  recogniseDiff,
  recognisePlainDiff,
  recogniseMatches,
  recogniseJson,
  recogniseLongListing,
  recogniseGitLog,
  recogniseGitStatus,
  recognisePlan,
  recognisePasses,
  recognisePrints,
  recogniseStacks,
  recogniseFailures,
  recogniseDiagnostics,
  recogniseVerdicts,
  recogniseTree,
  recognisePaths,
  recogniseSizes,
  recogniseColumns,
  recogniseMentions,
  recogniseActivity,
]

export function recognise(all: Line[], hints: Hints): void {
  markBlocks(all, hints.command)
  let lines = all
  for (const recogniser of RECOGNISERS) {
    recogniser(lines, hints)
    lines = withoutDecidedStretches(lines)
  }
  recogniseLonePrints(all, hints)
}

/** Spares later recognisers the inside of a long decided stretch. Its ends stay, so that it still parts its neighbours. */
function withoutDecidedStretches(lines: Line[]): Line[] {
  if (lines.every(isOpen)) return lines
  return lines.filter((line, at) => isOpen(line) || lines[at - 1]?.fate === 'open' || lines[at + 1]?.fate === 'open')
}
