/**
 * Decides what an output is for. An answer is what the command was run to see; noise is what a build, a test run, an
 * install or a server prints on the way. When in doubt, it is an answer.
 */
import { estimateTokens } from '../../tokens/estimate.js'
import { hasCiMarks } from '../ci/marks.js'
import type { Hints } from '../line.js'
import { hasNulSeparators, hasTracesOfBuild, isPlainlyNoise, isTimedLog, readsAsLog } from './content.js'
import { type Pipeline, pipelinesOf } from './pipelines.js'
import { filesReadBy, roleOf } from './programs.js'

/**
 * - `exact`: a file that was read, whose bytes an edit will be matched against, or a format for programs. It is never cut.
 * - `answer`: whole up to the limit. Past it, its start and what stands out.
 * - `log`: a log that was read, or noise that the agent filtered. Whole up to the limit, and noise past it.
 * - `unknown`: an answer, unless its content shows it to be noise.
 * - `tailored`: the agent bounded or scripted it. Whole up to the limit, and past it as `unknown`.
 * - `task`: a task runner's, for a task of no known kind. Noise if it failed or has traces of a build, or else `unknown`.
 * - `noise`: cut to what tells.
 */
export type Purpose = 'exact' | 'answer' | 'log' | 'unknown' | 'tailored' | 'task' | 'noise'

const LOG_FILE = /(?:\.(?:log|out|err|output|tap|trace|jsonl|ndjson)(?:[.-]\d+)*|\b(?:syslog|messages|stdout|stderr))$/i
const DATA_FILE = /\.[ct]sv$/i
/** Names that say nothing about what is in the file. */
const PLAIN_NAME = /(?:^|[/\\])[^./\\]+(?:\.txt)?$/
const LOG_PLACE = /(?:^|[/\\_.-])(?:logs?|out|output|results?)(?:[/\\_.-]|$)/i
/** Filters that keep a stretch of their input, or only restyle it. The others pick lines, as a search does. */
const KEEPS_STRETCH = /^(?:head|tail|sed|tr|cut|nl|fold|expand|select|Select-Object)$/i
const MAY_BE_NOISE = new Set<Purpose>(['noise', 'task', 'unknown'])
/** Up to this size, a file that was read keeps the output of the commands beside it whole too. */
const BESIDE_FILE_CHARS = 48_000

function purposeOfFile(file: string, output: string): Purpose {
  if (DATA_FILE.test(file)) return 'answer'
  return LOG_FILE.test(file) || (PLAIN_NAME.test(file) && (LOG_PLACE.test(file) || isTimedLog(output)))
    ? 'log'
    : 'exact'
}

/** Nothing if the pipeline prints next to nothing. */
function purposeOfPipeline(pipeline: Pipeline, output: string): Purpose | undefined {
  const roles = pipeline.map((stage, at) => roleOf(stage, at > 0))
  const source = roles.findLastIndex((role) => role !== 'filter' && role !== 'pass-through')
  const filters = pipeline.filter((_, at) => at > source && roles[at] === 'filter')
  const picks = filters.some(([program]) => !KEEPS_STRETCH.test(program!))
  const files = filesReadBy(pipeline[source] ?? []).map((file) => purposeOfFile(file, output))
  const role = roles[source]
  if (role === 'quiet' || role === undefined) return undefined
  if (role === 'machine') return 'exact'
  if (picks) return 'answer'
  if (files.length > 0) return files.includes('exact') ? 'exact' : files[0]
  if (role === 'noisy') return filters.length > 0 ? 'log' : 'noise'
  if (role === 'log-reader' || (role === 'task' && filters.length > 0)) return 'log'
  if (role === 'lookup' || filters.length > 0) return 'answer'
  return role === 'task' || role === 'tailored' ? role : 'unknown'
}

export function purposeOf(command: string, output: string): Purpose {
  if (hasNulSeparators(output)) return 'exact'
  const purposes = new Set(pipelinesOf(command).flatMap((pipeline) => purposeOfPipeline(pipeline, output) ?? []))
  if (purposes.size <= 1) return [...purposes][0] ?? 'unknown'
  if (purposes.has('exact') && output.length <= BESIDE_FILE_CHARS) return 'exact'
  if ([...purposes].every((purpose) => MAY_BE_NOISE.has(purpose))) return purposes.has('unknown') ? 'unknown' : 'task'
  return purposes.has('noise') || purposes.has('log') || purposes.has('task') ? 'log' : 'answer'
}

/** `answer` is one past the limit. */
type Treatment = 'whole' | 'answer' | 'noise'

/** What becomes of an output, given its purpose and its size. */
export function treatmentOf(
  output: string,
  hints: Hints,
  rules: { answerTokens: number; asNoise: boolean },
): Treatment {
  const purpose = purposeOf(hints.command, output)
  if (purpose === 'exact') return 'whole'
  if (purpose === 'noise' || rules.asNoise) return 'noise'
  if (purpose === 'task' && (hints.exitCode || hasTracesOfBuild(output))) return 'noise'
  if (MAY_BE_NOISE.has(purpose) && isPlainlyNoise(output, hints)) return 'noise'
  if (estimateTokens(output) <= rules.answerTokens) return 'whole'
  if (purpose === 'log' || hasCiMarks(output)) return 'noise'
  return purpose !== 'answer' && readsAsLog(output, Boolean(hints.exitCode)) ? 'noise' : 'answer'
}
