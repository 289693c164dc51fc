// What is in the context of a Claude Code conversation, read from its transcript. The transcript is a tree: each row
// names its parent, and a rewind starts a new branch. Its format is no contract, so on any doubt less counts as seen.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { HistoryItem, Seam } from '../../../conversation/types.js'
import { onlyText } from '../../content.js'
import type { HookEvent } from '../client.js'
import { linesFromEnd, type TranscriptLine } from '../transcript.js'

interface Block {
  type: string
  id: string
  name: string
  input: unknown
  tool_use_id: string
  content: unknown
}

interface Row {
  uuid: string
  parentUuid: string | null
  timestamp: string
  subtype?: string
  message?: { id?: string; content: string | Block[] }
  attachment?: { type: string; toolUseID?: string; content?: unknown }
}

/** After a pause of about an hour, Claude Code clears old results and leaves them in the transcript. */
const MAX_PAUSE_MS = 50 * 60_000
/** Rows reach the file in order, but about 100 ms late. A hook's own start takes most of that. */
const MAX_WAIT_MS = 250
const POLL_MS = 5
const CUT = /^<persisted-output>|^\.\.\. \[\d+ (?:characters|lines) truncated\] \.\.\.$/m
const SHELLS = ['Bash', 'PowerShell']

function transcriptOf({ transcript_path: file, agent_id: agent }: HookEvent): string {
  return agent ? join(file!.replace(/\.jsonl$/, ''), 'subagents', `agent-${agent}.jsonl`) : file!
}

/**
 * The transcript's lines, newest first, and whether they reach the event's own call. Until they do, they may lack a
 * compaction or a rewind that has already happened, so this waits a moment for it.
 */
function linesUpTo(event: HookEvent): { lines: TranscriptLine[]; isCurrent: boolean } {
  const [file, call] = [transcriptOf(event), `"id":${JSON.stringify(event.tool_use_id)}`]
  // Where no transcript is kept, there is nothing to wait for. A subagent's own file comes with its first rows.
  const deadline = performance.now() + (existsSync(event.transcript_path!) ? MAX_WAIT_MS : 0)
  for (;;) {
    const lines = existsSync(file) ? [...linesFromEnd(file)] : []
    const isCurrent = lines.some((line) => line.includes(call))
    if (isCurrent || performance.now() >= deadline) return { lines, isCurrent }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS)
  }
}

/** Whether the line says that results from before it were taken out of the context. */
function clearsResults({ head, includes }: TranscriptLine): boolean {
  if (head.startsWith('{"type":"api-request",')) return includes('"clear_tool_uses')
  return head.startsWith('{"type":"content-replacement"')
}

/** The rows since the context was last cleared, on every branch, newest first. */
function recentRows(lines: TranscriptLine[]): Row[] {
  const rows: Row[] = []
  let later = Date.now()
  for (const line of lines) {
    if (clearsResults(line)) break
    if (!line.head.startsWith('{"parentUuid"')) continue
    const row = line.parse<Row>()
    const time = Date.parse(row.timestamp)
    if (!(later - time < MAX_PAUSE_MS) || /compact|snip/.test(row.subtype ?? '')) break
    later = time
    rows.push(row)
  }
  return rows
}

/** The newest row and its ancestors. */
function branchOf(rows: Row[]): Row[] {
  let wanted = rows[0]?.uuid ?? null
  return rows.filter(({ uuid, parentUuid }) => {
    if (uuid !== wanted) return false
    wanted = parentUuid
    return true
  })
}

function historyOf(rows: Row[]): HistoryItem[] {
  // Calls that were made together are rows of one message, and their results hang off the branch.
  const messages = new Set(branchOf(rows).map(({ message }) => message?.id))
  const notes = new Map(
    rows.flatMap(({ attachment: it }) => (it?.type === 'hook_additional_context' ? [[it.toolUseID, it.content]] : [])),
  )
  const calls = new Set<string>()
  return rows.toReversed().flatMap(({ message }) =>
    (Array.isArray(message?.content) ? message.content : []).flatMap((block): HistoryItem[] => {
      if (block.type === 'tool_use' && messages.has(message!.id)) {
        calls.add(block.id)
        return [{ callId: block.id, tool: block.name, args: () => block.input }]
      }
      if (block.type !== 'tool_result' || !calls.has(block.tool_use_id)) return []
      const text = [onlyText(block.content) ?? '', notes.get(block.tool_use_id) ?? []].flat().join('\n')
      return [{ callId: block.tool_use_id, text, cutByHost: () => CUT.test(text) }]
    }),
  )
}

/** False if the requests that offer this tool offer no shell, as for a subagent that may only read. */
function hasShell(lines: TranscriptLine[], tool = ''): boolean {
  if (SHELLS.includes(tool)) return true
  const offers = (line: TranscriptLine, name: string): boolean => line.includes(`"name":"${name}"`)
  const shapes = lines.filter(({ head }) => head.startsWith('{"type":"api-request-shape"'))
  const shape = shapes.find((line) => offers(line, tool) || offers(line, 'ToolSearch'))
  return !shape || SHELLS.some((name) => offers(shape, name))
}

export function contextOf(event: HookEvent): Seam {
  try {
    const { lines, isCurrent } = linesUpTo(event)
    const history = isCurrent ? historyOf(recentRows(lines)) : []
    return { canRecall: hasShell(lines, event.tool_name), history: () => history }
  } catch {
    return {} // There is no transcript, or it is damaged. Nothing counts as seen.
  }
}
