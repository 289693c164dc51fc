import { isUtf8 } from 'node:buffer'
import * as stock from '@deepseek-ai/dsh-tool-fs-search'
import type { ToolDefinition } from '@deepseek-ai/dsh-tools'
import type { GrepResult, Match } from '../../../search/index.js'
import { enclosingHint } from '../../../tools/files/enclosing.js'
import { BestHits } from '../../../tools/map/best-hits.js'
import { grepMap } from '../../../tools/map/render.js'
import { grepHints } from '../../../tools/search-hints.js'
import { textOf } from '../compat.js'
import { type Answer, hintWording, MAX_FULL_CHARS, pageSize, type SearchCall } from './answer.js'

type HostMatch = Pick<Match, 'path' | 'lineNumber' | 'line'>

/** The host fails a search whose `rg --json` output passes 20 MB. An event takes about this much beside its line. */
const STOCK_MAX_BYTES = 20_000_000
const EVENT_BYTES = 150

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
  const best = new BestHits({ pattern: args.pattern })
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
    const matches = part.matches.map(({ path, lineNumber, line }) => ({
      path: stock.toWorkdirRelative(path, workspace.root),
      lineNumber,
      line: decodeLine(line),
    }))
    const ranked = page.length
    for (const match of matches) if (page.length < size) page.push(match)
    // Nothing is ranked until it is known that the page overflows.
    if (summary.total > size)
      best.add(summary.total - part.total > size ? matches : page.slice(0, ranked).concat(matches))
    if (!listing.overflowed) listing.add(previewed(matches, lineCap(tool)))
    if (listing.overflowed && size === Infinity) {
      throw new stock.SearchError(
        'grep matched over 64 MiB of text, too much for one value; narrow pattern, path, or include and retry',
        'SEARCH_RAW_OUTPUT_OVERFLOW',
      )
    }
  }

  const { total } = summary
  const hints = grepHints(summary, total, hintWording(call))
  if (!summary.searchedAny && args.path === undefined) {
    const why =
      args.include === undefined ? 'the workspace has only hidden or ignored files, or none' : 'no file matches include'
    throw new stock.SearchError(
      [`grep search failed (exit 2): No files were searched: ${why}.`, ...hints].join('\n'),
      'SEARCH_FAILED',
    )
  }
  if (call.enclosing && !call.forProgram)
    hints.unshift(...(await enclosingHint(workspace, { matches: page, total }, signal)))
  if (total <= size) return { value: { matches: page }, hints }

  const files = summary.files!.map(({ path, count }) => ({
    path: stock.toWorkdirRelative(path, workspace.root),
    count,
  }))
  const map = grepMap(best, files, size, (number, text) => `Line ${number}: ${stock.previewLine(text, lineCap(tool))}`)
  const render: NonNullable<Answer['cut']>['render'] = (saved) => {
    const rest = saved && `Full grep result stored at: ${saved.locator}. ${saved.retrievalHint}`
    return `${map.text}\n\n(Narrow with path, include or pattern. ${rest ?? 'The complete result could not be saved.'})`
  }
  const full = listing.text(total)
  const stockFails = !full || full.length + total * EVENT_BYTES > STOCK_MAX_BYTES
  const stockPage = stockFails ? '' : stock.formatGrepMatches(previewed(page, lineCap(tool)))
  const matches = map.shown.map(({ path, lineNumber, line }) => ({ path, lineNumber, line }))
  return { value: { matches }, cut: { total, full, render, page: stockPage }, hints }
}
