import {
  type FileSystem,
  type GrepResult,
  openWorkspace,
  SearchError,
  type Skipped,
  type Workspace,
} from '../../search/index.js'
import type { RgOptions } from './flags.js'
import { needsLines, rendererFor } from './render.js'

export interface RgStreams {
  /** Whether a person reads the output. That turns on colours, headings and line numbers. */
  terminal: boolean
  /** All of stdin, for the path `-`. */
  read(): Promise<Uint8Array>
  /** The search waits for each write. */
  write(bytes: Buffer): Promise<void> | void
  /** One problem that did not end the search. */
  complain(message: string): void
}

/** What ripgrep calls its standard input. */
const STDIN_NAME = '<stdin>'

/** A workspace whose only file, `STDIN_NAME`, holds `bytes`. */
function inputWorkspace(bytes: Uint8Array): Promise<Workspace> {
  const fs: FileSystem = {
    readdir: async () => [STDIN_NAME],
    stat: async (path) => ({ isFile: path !== '/', isDirectory: path === '/' }),
    readFileBuffer: async () => bytes,
  }
  return openWorkspace({ root: '/', fs, allowOutsideRoot: true })
}

/** The engine's advice is for tools that have no flags. */
function withFlagAdvice(error: unknown): unknown {
  if (!(error instanceof SearchError && error.code === 'INVALID_PATTERN')) return error
  const [complaint] = error.message.split('\n\n')
  if (complaint!.startsWith('the literal "\\n"')) error.message = `${complaint}\n\nTo match across lines, add -U.`
  if (complaint!.startsWith('pattern contains "\\0"')) error.message = `${complaint}\n\nTo search binary files, add -a.`
  return error
}

async function* answer(workspace: Workspace, options: RgOptions, path: string | undefined): AsyncIterable<GrepResult> {
  const { mode, query } = options
  // A workspace takes it for the root, but here it is most likely a shell variable that was not set.
  if (path === '') throw new SearchError('PATH_NOT_FOUND', ': No such file or directory')
  if (mode === 'files') {
    // A glob that excludes nothing, since a glob that includes everything would outrank the ignore rules.
    const { paths, total, skipped } = await workspace.glob({ ...query, pattern: '!/.', path, limit: Infinity })
    yield { matches: [], total, skipped, searchedAny: true, files: paths.map((file) => ({ path: file, count: 0 })) }
    return
  }
  const forPrinting = { rawLines: true, lineFeeds: true, contextOnce: true, countByFile: true }
  const shape = !needsLines(options) ? { limit: 0, countByFile: true } : mode === 'json' ? {} : forPrinting
  yield* workspace.grepStream({ ...query, ...shape, path })
}

/** Runs a parsed ripgrep command line. Resolves with ripgrep's exit code: 0 found, 1 not found, 2 trouble. */
export async function runRg(workspace: Workspace, options: RgOptions, streams: RgStreams): Promise<number> {
  const renderer = rendererFor(options, streams.terminal)
  const write = (text = ''): Promise<void> | void => (text ? streams.write(Buffer.from(text, 'latin1')) : undefined)
  const skipped: Skipped[] = []
  let total = 0
  let searchedAny = false

  if (options.maxCount === 0 && options.mode !== 'files') {
    await write(renderer.end?.(total, skipped))
    return 1
  }
  if (options.unrestricted > 2) streams.complain('-uuu acts as -uu. To search binary files, add -a.')

  for (const given of options.paths.length > 0 ? options.paths : [undefined]) {
    const [source, path] = given === '-' ? [await inputWorkspace(await streams.read()), STDIN_NAME] : [workspace, given]
    const render = renderer.target(path)
    try {
      for await (const part of answer(source, options, path)) {
        total += part.total
        searchedAny ||= part.searchedAny
        for (const entry of part.skipped) skipped.push(entry)
        if (options.quiet && total > 0) return 0
        await write(render(part))
      }
    } catch (error) {
      // One target that cannot be reached does not keep the others from being searched.
      if (!(error instanceof SearchError && error.code === 'PATH_NOT_FOUND')) throw withFlagAdvice(error)
      const { message } = error
      skipped.push({
        path: path ?? '.',
        reason: message.startsWith(`${path}: `) ? message.slice(`${path}: `.length) : message,
      })
    }
  }
  await write(renderer.end?.(total, skipped))

  for (const { path, reason } of options.silent ? [] : skipped) streams.complain(`${path}: ${reason}`)
  const nothingToSearch = !searchedAny && options.paths.length === 0 && skipped.length === 0
  if (nothingToSearch && !options.silent)
    streams.complain('No files were searched. Check -g and -t, or try --hidden and --no-ignore.')
  return skipped.length > 0 || nothingToSearch ? 2 : total > 0 ? 0 : 1
}
