import {
  compilePattern,
  type GrepResult,
  type Match,
  matchSpans,
  SearchError,
  type Skipped,
  type Workspace,
} from '../../search/index.js'
import type { RgOptions } from './flags.js'
import { inputWorkspace, STDIN_NAME } from './input.js'
import { asBytes, type Layout, LinePrinter, paint } from './printer.js'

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

/** Turns the parts of an answer into text, one character per byte. */
interface Renderer {
  part(result: GrepResult, path: string | undefined): string
  end(total: number, skipped: Skipped[]): string
}

function layoutFor(options: RgOptions, terminal: boolean): Layout {
  const { query } = options
  return {
    lineNumbers: options.lineNumbers ?? terminal,
    fileNames: options.fileNames ?? true,
    heading: options.heading ?? terminal,
    colour: options.colour ?? terminal,
    onlyMatching: options.onlyMatching,
    separators: Boolean((query.before ?? query.context) || (query.after ?? query.context)),
    spans: (line) => matchSpans(compilePattern(query), Buffer.from(line, 'latin1')),
  }
}

/** A filter that passes the first `most` matches of each file. */
function perFile(most: number): (match: Match) => boolean {
  let path: string | undefined
  let seen = 0
  return (match) => {
    seen = match.path === path ? seen + 1 : 1
    path = match.path
    return seen <= most
  }
}

function rendererFor(options: RgOptions, terminal: boolean): Renderer {
  const layout = layoutFor(options, terminal)
  const wanted = perFile(options.maxCount)
  const printer = new LinePrinter(layout)
  let opening = '{"matches":['

  function lines({ matches, files = [] }: GrepResult): string {
    const name = (path: string): string => paint(layout, 'path', asBytes(path))
    if (options.mode === 'lines')
      return matches
        .filter(wanted)
        .map((match) => printer.match(match))
        .join('')
    if (options.mode === 'files-with-matches' || options.mode === 'files')
      return files.map(({ path }) => `${name(path)}\n`).join('')
    if (options.mode !== 'count') return ''
    return files
      .map(({ path, count }) => `${layout.fileNames ? `${name(path)}:` : ''}${Math.min(count, options.maxCount)}\n`)
      .join('')
  }

  function json({ matches }: GrepResult): string {
    const items = JSON.stringify(matches.filter(wanted)).slice(1, -1)
    if (!items) return ''
    const text = asBytes(opening + items)
    opening = ','
    return text
  }

  if (options.mode === 'json') {
    const end: Renderer['end'] = (total, skipped) =>
      asBytes(`${opening === ',' ? '' : opening}],${JSON.stringify({ total, skipped }).slice(1)}\n`)
    return { part: json, end }
  }
  return {
    part(result, path) {
      // ripgrep leaves out the name when its only target is one file.
      const first = result.matches[0] ?? result.files?.[0]
      if (first && options.paths.length === 1 && first.path === path) layout.fileNames = options.fileNames ?? false
      if (result.binaryAt === undefined || options.mode !== 'lines') return lines(result)
      const name = layout.fileNames ? `${paint(layout, 'path', asBytes(path ?? ''))}: ` : ''
      return `${printer.flush()}${name}binary file matches (found "\\0" byte around offset ${result.binaryAt})\n`
    },
    end: () => printer.flush(),
  }
}

async function* answer(workspace: Workspace, options: RgOptions, path: string | undefined): AsyncIterable<GrepResult> {
  const { mode, query } = options
  if (mode === 'files') {
    // A glob that excludes nothing, since a glob that includes everything would outrank the ignore rules.
    const { paths, total, skipped } = await workspace.glob({ ...query, pattern: '!/.', path, limit: Infinity })
    yield { matches: [], total, skipped, searchedAny: true, files: paths.map((file) => ({ path: file, count: 0 })) }
    return
  }
  const showsLines = mode === 'lines' || mode === 'json'
  const shape = showsLines ? { rawLines: mode === 'lines' } : { limit: 0, countByFile: true }
  yield* workspace.grepStream({ ...query, ...shape, path })
}

/** Runs a parsed ripgrep command line. Resolves with ripgrep's exit code: 0 found, 1 not found, 2 trouble. */
export async function runRg(workspace: Workspace, options: RgOptions, streams: RgStreams): Promise<number> {
  const renderer = rendererFor(options, streams.terminal)
  const write = (text: string): Promise<void> | void => (text ? streams.write(Buffer.from(text, 'latin1')) : undefined)
  const skipped: Skipped[] = []
  let total = 0
  let searchedAny = false

  for (const given of options.paths.length > 0 ? options.paths : [undefined]) {
    const [source, path] = given === '-' ? [await inputWorkspace(await streams.read()), STDIN_NAME] : [workspace, given]
    try {
      for await (const part of answer(source, options, path)) {
        total += part.total
        searchedAny ||= part.searchedAny
        skipped.push(...part.skipped)
        if (options.mode === 'quiet' && total > 0) return 0
        await write(renderer.part(part, path))
      }
    } catch (error) {
      // One missing target does not keep the others from being searched.
      if (!(error instanceof SearchError && error.code === 'PATH_NOT_FOUND')) throw error
      skipped.push({ path: path ?? '.', reason: 'No such file or directory' })
    }
  }
  await write(renderer.end(total, skipped))

  for (const { path, reason } of skipped) streams.complain(`${path}: ${reason}`)
  const nothingToSearch = !searchedAny && options.paths.length === 0
  if (nothingToSearch) streams.complain('No files were searched. Check -g and -t, or try --hidden and --no-ignore.')
  return skipped.length > 0 || nothingToSearch ? 2 : total > 0 ? 0 : 1
}
