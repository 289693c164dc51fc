import * as stock from '@deepseek-ai/dsh-tool-fs-search'
import { pathMap } from '../../../tools/map/render.js'
import { listingHints } from '../../../tools/search-hints.js'
import { type Answer, hintWording, MAX_FULL_CHARS, pageSize, type SearchCall } from './answer.js'

export async function glob(args: stock.GlobInput, call: SearchCall): Promise<Answer> {
  const { workspace, signal } = call
  const result = await workspace.glob({
    pattern: args.pattern,
    path: args.path,
    globs: stock.GLOB_VCS_EXCLUDES.flatMap((name) => [`!**/${name}`, `!**/${name}/**`]),
    hidden: true,
    noIgnore: true,
    sort: 'modified',
    limit: Infinity,
    signal,
  })
  const { total } = result
  const root = args.path === undefined ? '.' : stock.toWorkdirRelative(args.path, workspace.root)
  const paths = result.paths.map((path) => stock.toWorkdirRelative(path, workspace.root))
  const hints = listingHints(result, hintWording(call))
  const size = pageSize(call)
  if (total <= size) return { value: { root, paths }, hints }

  const map = pathMap(paths, size)
  const full = paths.join('\n')
  const render: NonNullable<Answer['cut']>['render'] = (saved) => {
    const rest = saved && `Full sorted result stored at: ${saved.locator}. ${saved.retrievalHint}`
    return `${map.text}\n\n(Narrow with path or pattern. ${rest ?? 'The complete result could not be saved.'})`
  }
  const page = stock.formatGlobOutput({ items: paths.slice(0, size), shown: total, total }, total, undefined)
  return {
    value: { root, paths: map.shown },
    cut: { total, full: full.length > MAX_FULL_CHARS ? undefined : full, render, page },
    hints,
  }
}
