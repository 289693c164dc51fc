import type { Match } from '../search/index.js'
import { countArgument, flagArgument, patternArgument, textArgument } from './files/arguments.js'
import { enclosingHint } from './files/enclosing.js'
import { MAX_SHOWN, needsMap, present } from './files/output.js'
import {
  HINT_WORDING,
  type Scope,
  type SearchToolDefinition,
  type SearchToolOptions,
  searchTool,
} from './files/search-tool.js'
import { grepMap } from './map/render.js'
import { surveyHits } from './map/survey.js'
import { grepHints } from './search-hints.js'
import type { Tool, WorkspaceSource } from './tool.js'

const DEFAULT_LIMIT = 100
const MAX_LINE_LENGTH = 500
const LINES_CUT = `Some lines truncated to ${MAX_LINE_LENGTH} chars. Use read tool to see full lines`

/** A workspace anchors a glob at its root, and this tool at `path`. */
function anchored(glob: string, path: string): string {
  const [, negation, rest] = /^(!?)(?:\.\/)*(.*)$/s.exec(glob)!
  if (path === '' || !rest!.slice(0, -1).includes('/')) return negation! + rest
  const folder = path.replace(/[\\*?[\]{}]/g, '\\$&').replace(/\/$/, '')
  return `${negation}${path.startsWith('/') ? '**' : '/'}${folder}/${rest!.replace(/^\//, '')}`
}

function shorten(line: string): string {
  const head = line.slice(0, MAX_LINE_LENGTH)
  return `${head.isWellFormed() ? head : head.slice(0, -1)}... [truncated]`
}

/** A match past the limit is shown as context. */
function render(matches: Match[], shown: Scope['shown']): { lines: string[]; linesCut?: string } {
  let isCut = false
  const lines = matches.flatMap(({ path, lineNumber, line, before = [], after = [] }) =>
    [...before, line, ...after].map((text, index) => {
      const mark = index === before.length ? ':' : '-'
      const isLong = text.length > MAX_LINE_LENGTH
      isCut ||= isLong
      return `${shown(path)}${mark}${lineNumber - before.length + index}${mark} ${isLong ? shorten(text) : text}`
    }),
  )
  return { lines, linesCut: isCut ? LINES_CUT : undefined }
}

const GREP: SearchToolDefinition = {
  name: 'grep',
  feature: 'search',
  description: `Search file contents for a pattern. Returns matching lines with file paths and line numbers. Respects .gitignore. Output is truncated to ${DEFAULT_LIMIT} matches or 50KB (whichever is hit first). Long lines are truncated to ${MAX_LINE_LENGTH} chars.`,
  inputSchema: {
    type: 'object',
    required: ['pattern'],
    properties: {
      pattern: { type: 'string', description: 'Search pattern (regex or literal string)' },
      path: { type: 'string', description: 'Directory or file to search (default: current directory)' },
      glob: {
        type: 'string',
        description:
          "Filter files by glob pattern relative to path, e.g. 'src/**/*.ts'. Without '/', e.g. '*.ts', it matches file names at any depth",
      },
      ignoreCase: { type: 'boolean', description: 'Case-insensitive search (default: false)' },
      literal: { type: 'boolean', description: 'Treat pattern as literal string instead of regex (default: false)' },
      context: { type: 'number', description: 'Number of lines to show before and after each match (default: 0)' },
      limit: { type: 'number', description: `Maximum number of matches to return (default: ${DEFAULT_LIMIT})` },
    },
  },
  async search(args, { workspace, path, signal, shown, enclosing }) {
    const limit = countArgument(args, 'limit', DEFAULT_LIMIT, 1)
    const glob = textArgument(args, 'glob')
    const query = {
      pattern: patternArgument(args),
      path,
      globs: [...(glob ? [anchored(glob, path)] : []), '!.git'],
      ignoreCase: flagArgument(args, 'ignoreCase'),
      literal: flagArgument(args, 'literal'),
      context: countArgument(args, 'context', 0, 0),
      contextOnce: true,
      hidden: true,
      countByFile: true,
      limit: Math.min(limit, MAX_SHOWN),
      shownLength: MAX_LINE_LENGTH,
      signal,
    }
    const result = await workspace.grep(query)
    const wording = { noun: 'matches', limitKey: 'matchLimitReached', advice: ', or refine pattern' }
    const { matches, total, files = [] } = result
    const output = present({ ...render(matches, shown), empty: 'No matches found', limit, total, wording })
    if (!needsMap(total, limit, DEFAULT_LIMIT)) {
      const hints = grepHints(result, output.details?.truncation ? 0 : matches.length, HINT_WORDING)
      return { ...output, hints: enclosing ? [...(await enclosingHint(workspace, result, signal)), ...hints] : hints }
    }

    const map = grepMap(await surveyHits(workspace, query, files), files, limit, (number, text) => `${number}: ${text}`)
    const context = query.context > 0 ? ' Context is left out.' : ''
    const more = Math.min(total, 10 * DEFAULT_LIMIT)
    const advice = `[Narrow with path, glob or pattern, or use limit=${more} to list matches in path order.${context}]`
    const hints = grepHints(result, total, HINT_WORDING)
    return { text: `${map.text}\n\n${advice}`, details: { matchLimitReached: limit }, hints, page: output.text }
  },
}

/** Pi's `grep`: its parameters, text, limits and notices. */
export function grepTool(source: WorkspaceSource, options: SearchToolOptions = {}): Tool {
  return searchTool(GREP, source, options)
}
