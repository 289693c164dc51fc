// Lines to put below a search result, so that a model's next call is a better one. They know no host: how to widen a
// search depends on the tool's schema, so the host supplies those words.
import type { FileCount, GrepResult, PassedOver, PathsResult, Skipped } from '../search/index.js'

export interface HintWording {
  /** A sentence on how to include what was left out, such as "To search one, give it as `path`." */
  howToInclude(leftOut: { hidden: boolean; ignored: boolean }): string
  /** Turns a result's path into the one that the host shows. */
  showPath?(path: string): string
}

type GrepSummary = Pick<GrepResult, 'total' | 'skipped' | 'files' | 'passedOver'>
type ShowPath = (path: string) => string

const MAX_FILES = 10
const MAX_SKIPPED = 5
const MAX_EXAMPLES = 3
const MAX_PATH_LENGTH = 200

const counted = (count: number, one: string, many = `${one}s`): string => `${count} ${count === 1 ? one : many}`

/** A file name can hold a line break, and must not pass for a line of its own. */
export function printablePath(path: string, maxLength = MAX_PATH_LENGTH): string {
  const short = path.length > maxLength ? `…${path.slice(-maxLength).toWellFormed()}` : path
  return /[\0-\x1f]/.test(short) ? JSON.stringify(short) : short
}

function pathShower({ showPath = (path) => path }: HintWording): ShowPath {
  return (path) => printablePath(showPath(path))
}

export function whereMatchesLie(files: FileCount[], total: number, show: ShowPath): string[] {
  if (files.length < 2) return files.map(({ path }) => `All ${total} matches lie in ${show(path)}.`)
  const top = files.toSorted((a, b) => b.count - a.count).slice(0, MAX_FILES)
  const list = top.map(({ path, count }) => `${show(path)} (${count})`).join(', ')
  const elsewhere = total - top.reduce((sum, { count }) => sum + count, 0)
  const rest = elsewhere > 0 ? `, and ${elsewhere} in ${counted(files.length - top.length, 'other file')}` : ''
  return [`The ${total} matches lie in ${files.length} files: ${list}${rest}.`]
}

function whatWasLeftOut(passedOver: PassedOver | undefined, wording: HintWording, verb: string): string[] {
  const show = pathShower(wording)
  const kinds = (['ignored', 'hidden'] as const).filter((kind) => passedOver?.[kind].length)
  if (!passedOver || kinds.length === 0) return []
  const phrases = kinds.map((kind) => {
    const paths = passedOver[kind]
    const examples = paths
      .slice(0, MAX_EXAMPLES)
      .map((path) => (path.endsWith('/') ? `${show(path.slice(0, -1))}/` : show(path)))
    return `${kind} files (${examples.join(', ')}${paths.length > MAX_EXAMPLES ? ', …' : ''})`
  })
  const how = wording.howToInclude({ hidden: kinds.includes('hidden'), ignored: kinds.includes('ignored') })
  return [`Not ${verb}: ${phrases.join(' and ')}. ${how}`]
}

function whatWasUnreadable(skipped: Skipped[], show: ShowPath): string[] {
  if (skipped.length === 0) return []
  const list = skipped.slice(0, MAX_SKIPPED).map(({ path, reason }) => `${show(path)}: ${reason}`)
  if (skipped.length > MAX_SKIPPED) list.push(`and ${skipped.length - MAX_SKIPPED} more`)
  return [`This result may be incomplete. ${counted(skipped.length, 'path')} could not be read: ${list.join('; ')}.`]
}

/** `shown` is how many matches the model sees. Ask for `countByFile`, or a cut result cannot say where the rest lie. */
export function grepHints(result: GrepSummary, shown: number, wording: HintWording): string[] {
  const show = pathShower(wording)
  return [
    ...(shown < result.total ? whereMatchesLie(result.files ?? [], result.total, show) : []),
    ...(result.total === 0 ? whatWasLeftOut(result.passedOver, wording, 'searched') : []),
    ...whatWasUnreadable(result.skipped, show),
  ]
}

/** For a glob or a find. */
export function listingHints(result: Omit<PathsResult, 'paths'>, wording: HintWording): string[] {
  return [
    ...(result.total === 0 ? whatWasLeftOut(result.passedOver, wording, 'listed') : []),
    ...whatWasUnreadable(result.skipped, pathShower(wording)),
  ]
}
