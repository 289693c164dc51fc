import { isUtf8 } from 'node:buffer'
import * as stock from '@deepseek-ai/dsh-tool-fs-search'
import type { ToolDefinition } from '@deepseek-ai/dsh-tools'
import type { GrepResult, Match } from '../../../search/index.js'
import { grepHints } from '../../../tools/search-hints.js'
import { textOf } from '../compat.js'
import { type Answer, hintWording, MAX_FULL_CHARS, pageSize, type SearchCall } from './answer.js'

type HostMatch = Pick<Match, 'path' | 'lineNumber' | 'line'>

const lineCaps = new WeakMap<ToolDefinition, number>()

/** How many bytes of a line the host shows. That is a setting of its own, so its renderer is asked. */
function lineCap(tool: ToolDefinition): number {
  if (!lineCaps.has(tool)) {
    const shown = tool.output.render(
      { pattern: '#' },
      { matches: [{ path: 'a', lineNumber: 1, line: '#'.repeat(2 ** 17) }] },
    )
    lineCaps.set(tool, /#+/.exec(textOf(shown))?.[0].length ?? stock.GREP_MAX_LINE_BYTES)
  }
  return lineCaps.get(tool)!
}

function decodeLine(raw: string): string {
  const line = raw.endsWith('\r') ? raw.slice(0, -1) : raw
  if (!/[\x80-\xff]/.test(line)) return line
  const bytes = Buffer.from(line, 'latin1')
  return isUtf8(bytes) ? bytes.toString() : '(line is not valid UTF-8)'
}

function previewed(matches: HostMatch[], maxBytes: number): HostMatch[] {
  const mayBeLong = (line: string): boolean => line.length * 3 > maxBytes
  return matches.map((match) =>
    mayBeLong(match.line) ? { ...match, line: stock.previewLine(match.line, maxBytes) } : match,
  )
}

/** The host's listing of every match, built a part at a time so that the event loop keeps turning. */
class FullListing {
  private parts: string[] | undefined = []
  private length = 0
  private lastPath: string | undefined

  add(matches: HostMatch[]): void {
    if (!this.parts || !matches[0]) return
    const text = stock.formatGrepMatches(matches)
    this.parts.push(matches[0].path === this.lastPath ? text.slice(this.lastPath.length) : `\n\n${text}`)
    this.lastPath = matches.at(-1)?.path
    this.length += text.length
    if (this.length > MAX_FULL_CHARS) this.parts = undefined
  }

  get overflowed(): boolean {
    return !this.parts
  }

  text(total: number): string | undefined {
    return this.parts && `Found ${total} matches${this.parts.join('')}`
  }
}

function addToSummary(summary: GrepResult, part: GrepResult): void {
  summary.total += part.total
  summary.searchedAny ||= part.searchedAny
  summary.passedOver = part.passedOver
  for (const entry of part.skipped) summary.skipped.push(entry)
  for (const file of part.files ?? []) summary.files?.push(file)
}

export async function grep(args: stock.GrepInput, call: SearchCall): Promise<Answer> {
  const { workspace, tool, signal } = call
  const size = pageSize(call)
  const listing = new FullListing()
  const page: HostMatch[] = []
  const summary: GrepResult = { matches: [], total: 0, skipped: [], searchedAny: false, files: [] }
  const globs = args.include === undefined ? [] : [args.include]

  for await (const part of workspace.grepStream({
    pattern: args.pattern,
    path: args.path,
    globs,
    signal,
    rawLines: true,
    countByFile: true,
  })) {
    addToSummary(summary, part)
    if (listing.overflowed && page.length >= size) continue
    const matches = part.matches.map(({ path, lineNumber, line }) => ({
      path: stock.toWorkdirRelative(path, workspace.root),
      lineNumber,
      line: decodeLine(line),
    }))
    for (const match of matches) if (page.length < size) page.push(match)
    listing.add(previewed(matches, lineCap(tool)))
    if (listing.overflowed && size === Infinity) {
      throw new stock.SearchError(
        'grep matched over 64 MiB of text, too much for one value; narrow pattern, path, or include and retry',
        'SEARCH_RAW_OUTPUT_OVERFLOW',
      )
    }
  }

  const { total } = summary
  const hints = grepHints(summary, page.length, hintWording(call))
  if (!summary.searchedAny && args.path === undefined) {
    const why =
      args.include === undefined ? 'the workspace has only hidden or ignored files, or none' : 'no file matches include'
    throw new stock.SearchError(
      [`grep search failed (exit 2): No files were searched: ${why}.`, ...hints].join('\n'),
      'SEARCH_FAILED',
    )
  }
  if (total <= size) return { value: { matches: page }, hints }
  const retained = { items: previewed(page, lineCap(tool)), kept: page.length, seen: total, truncated: true }
  const omitted = { kind: 'exact', count: total - page.length } as const
  const render: NonNullable<Answer['cut']>['render'] = (saved) =>
    stock.formatGrepOutput({ ...retained, omitted }, saved)
  return { value: { matches: page }, cut: { total, full: listing.text(total), render }, hints }
}
