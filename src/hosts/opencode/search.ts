// OpenCode's grep and glob on Winnow's engine, with its arguments, permissions, limits and wording.
import { statSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import type { Runtime } from '../../conversation/runtime.js'
import type { Match, Skipped, WorkspaceRegistry } from '../../search/index.js'
import { estimateTokens } from '../../tokens/estimate.js'
import { patternArgument, textArgument } from '../../tools/files/arguments.js'
import { grepMap, pathMap } from '../../tools/map/render.js'
import { surveyHits } from '../../tools/map/survey.js'
import type { PluginInput, PluginTool, ToolContext } from './api.js'

const LIMIT = 100
const MAX_LINE_CHARS = 2000
const NOT_GIT = '!**/.git/**'
const NOTHING = 'No files found'
const TEXT = { type: 'string' }

function contains(folder: string, path: string): boolean {
  const way = relative(folder, path)
  return !isAbsolute(way) && way.split(sep)[0] !== '..'
}

/** Asks what the built-in tool would ask, and resolves with the folder to search in and the file, if one was named. */
async function permitted(
  { directory, worktree }: PluginInput,
  permission: string,
  args: Record<string, unknown>,
  { ask }: ToolContext,
): Promise<{ folder: string; file?: string }> {
  await ask({ permission, patterns: [patternArgument(args)], always: ['*'], metadata: args })
  const path = resolve(directory, textArgument(args, 'path') ?? '.')
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory()
  const folder = isFolder ? path : dirname(path)
  if (!contains(directory, path) && (worktree === '/' || !contains(worktree, path))) {
    const patterns = [join(folder, '*').replaceAll('\\', '/')]
    const metadata = { filepath: path, parentDir: folder }
    await ask({ permission: 'external_directory', patterns, always: patterns, metadata })
  }
  return isFolder ? { folder } : { folder, file: basename(path) }
}

const hitLine = (lineNumber: number, text: string): string => `  Line ${lineNumber}: ${text}`

function mapText({ text }: { text: string }, folder: string): string {
  return `${text}\n\n(Paths are relative to ${folder}. To see the rest, use a more specific path or pattern.)`
}

function matchLines(folder: string, matches: Match[]): string[] {
  return matches.flatMap(({ path, lineNumber, line }, at) => {
    const text = line.length > MAX_LINE_CHARS ? `${line.slice(0, MAX_LINE_CHARS).toWellFormed()}...` : line
    const heading = path === matches[at - 1]?.path ? [] : [...(at > 0 ? [''] : []), `${join(folder, path)}:`]
    return [...heading, hitLine(lineNumber, text)]
  })
}

function skippedLines([first, ...others]: Skipped[]): string[] {
  if (!first) return []
  return ['', `(Could not read ${first.path}${others.length > 0 ? ` and ${others.length} more` : ''}: ${first.reason})`]
}

/** The descriptions are only seen if OpenCode's own cannot be taken over. */
export function searchTools(
  runtime: Runtime,
  input: PluginInput,
  workspaces: WorkspaceRegistry,
): Record<string, PluginTool> {
  /** `page` is what the built-in tool would have shown, and `map` what is shown in its place if there is more. */
  function finish(tool: string, { sessionID }: ToolContext, page: string[], skipped: Skipped[], map?: string): string {
    const text = [...(map ? [map] : page), ...skippedLines(skipped)].join('\n')
    const sizes = { before: estimateTokens(page.join('\n')), after: estimateTokens(text) }
    runtime.conversation(sessionID).count.result('search', tool, sizes)
    return text
  }

  const grep: PluginTool = {
    description: 'Searches the files under `path` whose names match `include` for a regular expression.',
    args: { pattern: TEXT, path: TEXT, include: TEXT },
    async execute(args, context) {
      const { folder, file } = await permitted(input, 'grep', args, context)
      const [pattern, include] = [patternArgument(args), textArgument(args, 'include')]
      const globs = [...(include ? [include] : []), NOT_GIT]
      const query = { pattern, path: file, globs, hidden: true, countByFile: true, limit: LIMIT, signal: context.abort }
      return workspaces.use(folder, async (workspace) => {
        const { matches, total, skipped, files = [] } = await workspace.grep(query)
        const page = total === 0 ? [NOTHING] : [`Found ${total} matches`, ...matchLines(folder, matches)]
        const map =
          total > LIMIT ? grepMap(await surveyHits(workspace, query, files), files, LIMIT, hitLine) : undefined
        const output = finish('grep', context, page, skipped, map && mapText(map, folder))
        return { title: pattern, output, metadata: { matches: total } }
      })
    },
  }

  const glob: PluginTool = {
    description: 'Lists the files under `path` that match a glob.',
    args: { pattern: TEXT, path: TEXT },
    async execute(args, context) {
      const { folder, file } = await permitted(input, 'glob', args, context)
      if (file) throw new Error(`glob path must be a directory: ${join(folder, file)}`)
      const query = { pattern: patternArgument(args), globs: [NOT_GIT], limit: Infinity, signal: context.abort }
      const { paths, total, skipped } = await workspaces.use(folder, (workspace) => workspace.glob(query))
      const page = total === 0 ? [NOTHING] : paths.slice(0, LIMIT).map((path) => join(folder, path))
      const output = finish(
        'glob',
        context,
        page,
        skipped,
        total > LIMIT ? mapText(pathMap(paths, LIMIT), folder) : undefined,
      )
      return { title: relative(input.worktree, folder), output, metadata: { count: total } }
    },
  }

  return { grep, glob }
}
