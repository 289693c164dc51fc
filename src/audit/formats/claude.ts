// Claude Code writes a line for each block of a reply, each with the usage so far, and a fork copies its parent's lines.
import { basename } from 'node:path'
import type { Emit, Format, Json, Offered, OpenThread, Request, Thread, Usage } from '../transcript.js'
import { callOf, count, listOf, offered, PendingCalls, stringOr, textOf, timeOf, usageFromParts } from './fields.js'

const OWN_LINES = /^(file-history-snapshot|queue-operation|api-request-route)$/
const EXIT_LINE = /^(?:Error: )?Exit code (\d+)\n?/
/** Attachments that every conversation starts with. */
const STANDING = /^(environment|model|deferred_tools_delta|agent_listing_delta|skill_listing|mcp_instructions_delta)$/
/** The attachment that lists what a tool can start. It leaves the request with that tool. */
const LISTINGS: Record<string, string> = { skill_listing: 'Skill', agent_listing_delta: 'Agent' }

function usageOf(usage: Json): Usage {
  const { input_tokens, cache_read_input_tokens, cache_creation_input_tokens, output_tokens } = usage
  const parts = usageFromParts(input_tokens, cache_read_input_tokens, cache_creation_input_tokens, output_tokens)
  parts.writtenForHour = Math.min(parts.written, count(usage.cache_creation?.ephemeral_1h_input_tokens))
  return parts
}

const sizeOf = (usage: Usage | undefined): number => (usage ? usage.input + usage.output : 0)

class ClaudeThread {
  private readonly emit: Emit
  private readonly seen = new Set<string>()
  private readonly requests = new Map<string, Request>()
  private readonly calls = new PendingCalls()
  private schemas: Offered[] = []
  private readonly deferred = new Set<string>()
  private readonly listings = new Map<string, string>()

  constructor(
    open: OpenThread,
    readonly thread: Thread,
  ) {
    this.emit = open(thread)
  }

  read(line: Json): void {
    const repeated = this.seen.has(line.uuid)
    if (typeof line.uuid === 'string') this.seen.add(line.uuid)
    if (line.type === 'assistant') this.readUsage(line)
    if (repeated) return
    if (line.type === 'assistant') this.readReply(line.message.content)
    else if (line.type === 'user') this.readUser(line)
    else if (line.type === 'attachment') this.readAttachment(line)
    else if (line.subtype === 'compact_boundary') this.emit({ type: 'compaction' })
    else if (line.type === 'api-request-shape') this.setSchemas(listOf(line.shape?.tools))
  }

  private request(key: string, line: Json, model: unknown, usage: Json, aside = false): void {
    let request = this.requests.get(key)
    if (!request) {
      const conversation = stringOr(line.requestSessionId ?? line.sessionId, undefined)
      request = { type: 'request', key, at: timeOf(line.timestamp), model: stringOr(model, ''), aside, conversation }
      this.requests.set(key, request)
      this.emit(request)
    }
    const counts = usageOf(usage ?? {})
    if (sizeOf(counts) > sizeOf(request.usage)) request.usage = counts
  }

  private readUsage(line: Json): void {
    const { id, model, usage } = line.message
    const key = String(id || line.requestId || line.uuid || `${line.sessionId} ${line.timestamp}`)
    this.request(key, line, model, usage)
    // An advisor, or the provider's own compaction, runs in mid-reply, and the reply's counts leave it out.
    for (const [index, part] of listOf(usage?.iterations).entries()) {
      if (/^(advisor_message|compaction)$/.test(part.type))
        this.request(`${key} ${index}`, line, part.model, part, true)
    }
  }

  private readReply(content: unknown): void {
    this.emit({ type: 'message', role: 'assistant', text: textOf(content) })
    for (const block of listOf(content)) {
      if (block.type === 'thinking') this.emit({ type: 'message', role: 'thinking', text: textOf(block.thinking) })
      if (block.type !== 'tool_use') continue
      const call = callOf(block.name, block.input)
      this.calls.add(block.id, call)
      this.emit({ type: 'use', tool: call.tool })
    }
  }

  private readUser({ message, isMeta, isCompactSummary }: Json): void {
    for (const block of listOf(message.content)) {
      if (block.type !== 'tool_result') continue
      const call = this.calls.take(block.tool_use_id)
      const [text, error] = [textOf(block.content), block.is_error === true]
      const [frame = '', code] = (error && call.command !== undefined && EXIT_LINE.exec(text)) || []
      const exitCode = code ? Number(code) : call.command === undefined || error ? undefined : 0
      this.emit({ type: 'result', ...call, text: text.slice(frame.length), frame, exitCode, error })
    }
    this.emit({ type: 'message', role: isMeta || isCompactSummary ? 'system' : 'user', text: textOf(message.content) })
  }

  private readAttachment(line: Json): void {
    const { attachment } = line
    const { type } = attachment
    const text = listOf(line.rendered)
      .map(({ content }) => textOf(content))
      .join('\n')
    this.emit({ type: 'message', role: STANDING.test(type) ? 'prompt' : 'system', text })
    if (type === 'model_call' && attachment.came?.usage) {
      this.request(String(attachment.came.requestId ?? line.uuid), line, '', attachment.came.usage, true)
    } else if (type === 'prompt_snapshot' && attachment.tools && this.schemas.length === 0) {
      this.setSchemas(listOf(attachment.tools).map((tool) => tool.schema ?? tool))
    } else if (type === 'deferred_tools_delta') {
      for (const name of listOf(attachment.addedNames)) this.deferred.add(String(name))
      for (const name of listOf(attachment.removedNames)) this.deferred.delete(name)
      this.offer()
    } else if (Object.hasOwn(LISTINGS, type) && attachment.isInitial) {
      this.listings.set(LISTINGS[type]!, text || textOf(attachment.content))
      this.offer()
    }
  }

  /** The provider keeps a schema that is marked for deferral out of the prompt. */
  private setSchemas(schemas: Json[]): void {
    if (schemas.length === 0) return
    this.schemas = offered(schemas.filter((schema) => !schema.defer_loading))
    this.offer()
  }

  private offer(): void {
    const whole = this.schemas.map(({ name, text }) => ({ name, text: text + (this.listings.get(name) ?? '') }))
    const named = [...this.deferred].filter((name) => !whole.some((tool) => tool.name === name))
    this.emit({ type: 'tools', tools: [...whole, ...named.map((name) => ({ name, text: `${name}\n` }))] })
  }
}

export const claude: Format = {
  host: 'claude',

  claims: (line) =>
    OWN_LINES.test(line.type) ||
    (typeof line.type === 'string' && ('sessionId' in line || 'parentUuid' in line || 'leafUuid' in line)) ||
    (line.type === 'assistant' && typeof line.message?.usage?.input_tokens === 'number'),

  read(open, path) {
    const threads = new Map<string, ClaudeThread>()
    /** Some kinds of line do not say whose they are, and belong to the thread of the line before. */
    let agent = ''

    function threadOf(name: string, line: Json): ClaudeThread {
      let reader = threads.get(name)
      if (!reader) {
        reader = new ClaudeThread(open, { conversation: basename(path, '.jsonl'), subagent: name !== '' })
        threads.set(name, reader)
      }
      reader.thread.conversation = stringOr(line.sessionId, reader.thread.conversation)
      reader.thread.project ??= stringOr(line.cwd, undefined)
      return reader
    }

    return (line) => {
      if ('isSidechain' in line) agent = line.isSidechain ? stringOr(line.agentId, 'sidechain') : ''
      // Versions of early 2026 copy a subagent's lines into its parent's file, which may be the only one that is kept.
      if (line.type === 'progress' && line.data?.type === 'agent_progress' && line.data.message?.message) {
        const inner = { timestamp: line.timestamp, sessionId: line.sessionId, ...line.data.message }
        threadOf(String(line.data.agentId ?? line.parentToolUseID), line).read(inner)
      } else threadOf(agent, line).read(line)
    }
  },
}
