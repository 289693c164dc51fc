// What is in the context of a Claude Code conversation, read from its transcript. The transcript is a tree: each row
// names its parent, and a rewind starts a new branch. Its format is no contract, so on any doubt less counts as seen.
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
  promptId?: string
  timestamp: string
  subtype?: string
  message?: { id?: string; content: string | Block[] }
  attachment?: { type: string; toolUseID?: string; content?: unknown }
}

/** After a pause of about an hour, Claude Code clears old results and leaves them in the transcript. */
const MAX_PAUSE_MS = 50 * 60_000
const CUT = /^<persisted-output>|^\.\.\. \[\d+ (?:characters|lines) truncated\] \.\.\.$/m
const SHELLS = ['Bash', 'PowerShell']

function transcriptOf({ transcript_path: file, agent_id: agent }: HookEvent): string {
  return agent ? join(file!.replace(/\.jsonl$/, ''), 'subagents', `agent-${agent}.jsonl`) : file!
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

function historyOf(rows: Row[], { agent_id: agent, prompt_id: prompt }: HookEvent): HistoryItem[] {
  const branch = branchOf(rows)
  // Rows are written late. Until the current prompt is there, the newest may be on a branch that was just left.
  if (!agent && prompt && !branch.some(({ promptId }) => promptId === prompt)) return []
  // Calls that were made together are rows of one message, and their results hang off the branch.
  const messages = new Set(branch.map(({ message }) => message?.id))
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
    const lines = [...linesFromEnd(transcriptOf(event))]
    const history = historyOf(recentRows(lines), event)
    return { canRecall: hasShell(lines, event.tool_name), history: () => history }
  } catch {
    return {} // There is no transcript, or it is damaged. Nothing counts as seen.
  }
}
