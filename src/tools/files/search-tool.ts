import { realpathSync } from 'node:fs'
import platformPath, { posix } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Feature } from '../../base/features.js'
import { expandHome } from '../../config/home.js'
import type { Runtime } from '../../conversation/runtime.js'
import { SearchError } from '../../search/errors.js'
import type { Workspace } from '../../search/index.js'
import { estimateTokens } from '../../tokens/estimate.js'
import type { HintWording } from '../search-hints.js'
import type { Tool, ToolResult, WorkspaceSource } from '../tool.js'
import { textArgument } from './arguments.js'

export interface SearchToolOptions {
  /** With one, each call is counted in the ledger. */
  runtime?: Runtime
  /** Whether a grep with few hits names the definition around each. By default, the runtime's `search.enclosing`. */
  enclosing?: boolean
}

/** What one call searches. */
export interface Scope {
  workspace: Workspace
  /** For the query: from the root if it lies there, else absolute. Empty for the root. */
  path: string
  signal: AbortSignal | undefined
  enclosing: boolean
  /** A result's path as Pi prints it: from `path`, or the bare name if that is a file. */
  shown(path: string): string
}

/** A hint's paths stay relative to the root, so that they can be given as `path`. */
export const HINT_WORDING: HintWording = { howToInclude: () => 'To look in one, give it as `path`.' }

interface SearchAnswer extends ToolResult {
  /** They follow the text, each on its own line. */
  hints?: string[]
  /** Set if the text is a map: the page that it stands for. */
  page?: string
}

export interface SearchToolDefinition extends Omit<Tool, 'run'> {
  feature: Feature
  search(args: Record<string, unknown>, scope: Scope): Promise<SearchAnswer>
}

/** Only on this machine do `~` and `file:` mean anything, and can the root be spelled by its real path too. */
function locate(workspace: Workspace, given: string): { absolute: string; path: string } {
  const isLocal = workspace.status().engine === 'local'
  const { resolve, relative, isAbsolute, sep } = isLocal ? platformPath : posix
  let text = given.replace(/^@/, '')
  if (isLocal) text = text.startsWith('file://') ? fileURLToPath(text) : expandHome(text)
  const absolute = resolve(workspace.root, text)
  const from = (root: string): string | undefined => {
    const path = relative(root, absolute)
    return isAbsolute(path) || path.split(sep)[0] === '..' ? undefined : path
  }
  const path = from(workspace.root) ?? (isLocal ? from(realpathSync(workspace.root)) : undefined) ?? absolute
  return { absolute, path: path.replaceAll(sep, '/') }
}

function shownFrom(start: string): Scope['shown'] {
  const folder = start.replace(/(?<=[^/])$/, '/')
  return (path) => (path === start ? posix.basename(path) : path.startsWith(folder) ? path.slice(folder.length) : path)
}

function inPiWords(error: unknown, absolute: string): unknown {
  if (!(error instanceof SearchError)) return error
  if (error.code === 'ABORTED') return new SearchError('ABORTED', 'Operation aborted', { cause: error })
  if (error.code !== 'PATH_NOT_FOUND') return error
  const what = error.message.endsWith(': Not a directory') ? 'Not a directory' : 'Path not found'
  return new SearchError('PATH_NOT_FOUND', `${what}: ${absolute}`, { cause: error })
}

/** What grep, find and ls share: the workspace, the meaning of `path`, the wording of errors, and the ledger. */
export function searchTool(
  { feature, search, ...tool }: SearchToolDefinition,
  source: WorkspaceSource,
  { runtime, enclosing }: SearchToolOptions,
): Tool {
  return {
    ...tool,
    async run(args, call) {
      const workspace = typeof source === 'function' ? await source(call) : source
      const { absolute, path } = locate(workspace, textArgument(args, 'path') ?? '')
      const scope = {
        workspace,
        path,
        signal: call.signal,
        shown: shownFrom(path),
        enclosing: enclosing ?? runtime?.settings().search.enclosing ?? false,
      }
      const {
        hints = [],
        page,
        ...result
      } = await search(args, scope).catch((error) => {
        throw inPiWords(error, absolute)
      })
      const text = [result.text, ...hints].join('\n')
      const count = runtime?.conversation(call.conversation).count
      if (page === undefined) count?.call(feature, tool.name, hints.join('\n'))
      else count?.result(feature, tool.name, { before: estimateTokens(page), after: estimateTokens(text) })
      return { ...result, text }
    },
  }
}
