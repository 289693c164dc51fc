// Codex has two records of usage. `token_usage_record` names its response, and is the one to trust. Older versions have
// only `token_count`, an event that repeats, and that a fork copies from its parent under a new time.
import { basename } from 'node:path'
import { entryOf } from '../../store/ledger/totals.js'
import type { Call, Emit, Format, Json, Offered, Request, Result, Thread, Usage } from '../transcript.js'
import { callOf, count, listOf, offered, PendingCalls, stringOr, textOf, timeOf } from './fields.js'

const LINE_TYPES = /^(session_meta|response_item|event_msg|turn_context|token_usage_record|compacted)$/
const FRAME = /^(?:Command: [\s\S]*?\n)?(?:Chunk ID|Exit code|Wall time|Script \w+)[:\n](?:.*\n){1,5}?Output:\n*/
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (-?\d+)$/m
/** The host's own additions to the first user message. */
const STANDING = /^(<environment_context>|<user_instructions>|# AGENTS\.md)/
/** Instructions that leave the request with the tools for subagents. */
const ABOUT_SUBAGENTS = /^<multi_agent_\w+>/
/** A fork writes its copy of the history first, with less than this between one count and the next. */
const COPYING_MS = 2000

function usageOf(usage: Json): Usage {
  const input = count(usage?.input_tokens)
  const cached = Math.min(input, count(usage?.cached_input_tokens ?? usage?.cache_read_input_tokens))
  const written = Math.min(input - cached, count(usage?.cache_write_input_tokens))
  return { input, cached, written, writtenForHour: 0, output: count(usage?.output_tokens) }
}

function growth(now: Usage, before: Usage | undefined): Usage {
  if (!before || now.input < before.input) return now
  const more = (field: keyof Usage): number => Math.max(0, now[field] - before[field])
  return { ...now, input: more('input'), cached: more('cached'), written: more('written'), output: more('output') }
}

/** An id of version 7 starts with the time at which it was made. */
function timeOfId(id: string): number {
  return /^[\da-f]{8}-[\da-f]{4}-7/.test(id) ? Number.parseInt(id.slice(0, 13).replace('-', ''), 16) : Number.NaN
}

const fullName = (namespace: unknown, name: unknown): string =>
  typeof namespace === 'string' && namespace.startsWith('mcp__')
    ? `${namespace.replace(/__$/, '')}__${name}`
    : stringOr(name, 'unknown')

/** A script that runs one command stands for that command. */
function scriptCall(call: Call): Call {
  const commands = [
    ...String(call.args.input).matchAll(/\bexec_command\(\s*\{\s*"?cmd"?:\s*(["'`])((?:\\.|(?!\1)[^\\])*)/g),
  ]
  return commands.length > 0 ? { ...call, command: commands.map((found) => found[2]).join('\n') } : call
}

function shellOutput(text: string): Pick<Result, 'text' | 'frame' | 'exitCode'> {
  if (text.startsWith('{"output":')) {
    const { output, metadata } = callOf('', text).args as Json
    if (typeof output === 'string') return { text: output, exitCode: metadata?.exit_code }
  }
  const frame = FRAME.exec(text.slice(0, 20_000))?.[0] ?? ''
  const code = EXIT_CODE.exec(frame)?.[1]
  return { text: text.slice(frame.length), frame, exitCode: code === undefined ? undefined : Number(code) }
}

class Rollout {
  private readonly calls = new PendingCalls()
  /** The commands that still run, by the id through which the model polls them. */
  private readonly running = new Map<string, string>()
  private schemas: Offered[] = []
  private deferred: Offered[] = []
  private aboutSubagents = ''
  private model = ''
  private last: Request | undefined
  /** Whether the model's next item still belongs to `last`. */
  private replying = false
  private total: Usage | undefined
  private hasRecords = false
  /** This thread's id, then those of the threads that it was forked or spawned from, nearest first. */
  private lineage: string[] = []
  /** Set while the lines may still be a copy of the parent's. */
  private copying: { at: number; parentAt: number } | undefined

  constructor(
    private readonly thread: Thread,
    private readonly emit: Emit,
    private readonly known: Known,
  ) {}

  read({ type, payload, timestamp }: Json): void {
    if (type === 'response_item') this.readItem(payload)
    else if (type === 'session_meta') this.readMeta(payload, timeOf(timestamp))
    else if (type === 'token_usage_record') {
      this.hasRecords = true
      const key = stringOr(payload.response_id, `${this.lineage[0]} ${timestamp}`)
      this.bill(key, usageOf(payload.usage), timeOf(timestamp), payload.model)
    } else if (type === 'event_msg') this.readEvent(payload, timeOf(timestamp))
    else if (type === 'turn_context') {
      this.model = stringOr(payload.model, this.model)
      this.thread.project ??= stringOr(payload.cwd, undefined)
    } else if (type === 'compacted') {
      this.replying = false
      this.emit({ type: 'compaction' })
      this.emit({ type: 'message', role: 'system', text: textOf(payload.message) })
    } else if (type === 'world_state' && payload.state?.tools) {
      const servers = Object.entries(payload.state.tools).filter(([name]) => name.startsWith('mcp__'))
      this.deferred = servers.map(([name, about]) => ({ name: `${name}__*`, text: `- ${name} ${about}\n` }))
      this.offer()
    }
  }

  private readMeta(meta: Json, at: number): void {
    const id = stringOr(meta.id, this.thread.conversation)
    const spawner = meta.source?.subagent?.thread_spawn?.parent_thread_id ?? meta.parent_thread_id ?? undefined
    const parent = stringOr(meta.forked_from_id ?? spawner, undefined)
    const isOwn = this.lineage.length === 0
    // Later lines of this kind are the ancestors', nearest first.
    const ancestors = parent ? (this.known.lineages.get(parent) ?? [parent]) : []
    this.lineage = [...new Set([...this.lineage, id, ...ancestors])]
    this.known.lineages.set(this.lineage[0]!, this.lineage)
    if (!isOwn) return
    const subagent = spawner !== undefined || meta.source?.subagent !== undefined
    const top = subagent ? (this.known.conversations.get(spawner) ?? meta.session_id ?? spawner) : id
    this.known.conversations.set(id, stringOr(top, id))
    Object.assign(this.thread, {
      conversation: stringOr(top, id),
      project: stringOr(meta.cwd, undefined),
      subagent,
      continues: meta.forked_from_ordinal_exclusive > 0,
    })
    if (parent) this.copying = { at, parentAt: timeOfId(parent) }
  }

  private readEvent(event: Json, at: number): void {
    if (event.type === 'token_count' && event.info) this.readTokenCount(event.info, at)
    const call = event.item?.type === 'McpToolCall' ? event.item : event.invocation
    if (call?.server) this.emit({ type: 'use', tool: `mcp__${call.server}__${call.tool}` })
  }

  /** A request is known by the running total that it led to, which a repeat and a fork's copy share. */
  private readTokenCount({ total_token_usage: totals, last_token_usage: last }: Json, at: number): void {
    const before = this.total
    const total = totals ? usageOf(totals) : undefined
    this.total = total ?? before
    const mark = total ? `${total.input} ${total.cached} ${total.output}` : String(at)
    const key = `${this.lineage.at(-1) ?? this.thread.conversation} ${mark}`
    if (this.hasRecords) this.known.recorded.add(key)
    if (this.known.recorded.has(key)) return
    if (total && before && total.input === before.input && total.output === before.output) return
    const usage = last ? usageOf(last) : total && growth(total, before)
    if (!usage || usage.input + usage.output === 0) return
    const { copying } = this
    if (copying && at - copying.at < COPYING_MS) {
      // Some versions keep the time of the original.
      this.bill(key, usage, (at >= copying.at && copying.parentAt) || at)
      copying.at = Math.max(copying.at, at)
    } else {
      this.copying = undefined
      this.bill(this.isSiblings(key) ? `${this.lineage[0]} ${mark}` : key, usage, at)
    }
  }

  /** Whether another branch of the family reached the same total by itself, as subagents with one prompt may. */
  private isSiblings(key: string): boolean {
    const maker = entryOf(this.known.makers, key, () => this.lineage)
    return maker[0] !== undefined && !this.lineage.includes(maker[0]) && !maker.includes(this.lineage[0]!)
  }

  private begin(): Request {
    this.last = { type: 'request', key: '', at: Number.NaN, model: this.model }
    this.replying = true
    this.emit(this.last)
    return this.last
  }

  /** Usage comes before a reply's items in some versions, and after its results in others. */
  private bill(key: string, usage: Usage, at: number, model?: unknown): void {
    const request = this.last && !this.last.usage ? this.last : this.begin()
    Object.assign(request, { key, usage, at, model: stringOr(model, this.model) })
  }

  private readItem(item: Json): void {
    const { type, role } = item
    const fromModel = role === 'assistant' || type === 'reasoning' || /_call$/.test(type)
    if (!fromModel) this.replying = false
    else if (!this.replying) this.begin()

    if (/_call$/.test(type)) this.readCall(item)
    else if (/_call_output$/.test(type)) this.readOutput(item)
    else if (type === 'additional_tools') this.readTools(item.tools)
    else if (type === 'message' || type === 'agent_message') {
      const text = textOf(item.content)
      const isStanding = !this.last && (role !== 'user' || STANDING.test(text))
      const speaker = role === 'user' || role === 'assistant' ? role : 'system'
      this.emit({ type: 'message', role: isStanding ? 'prompt' : speaker, text })
      if (!isStanding || !ABOUT_SUBAGENTS.test(text)) return
      this.aboutSubagents += text
      this.offer()
    }
  }

  private readTools(tools: unknown): void {
    const members = listOf(tools).flatMap((group) =>
      listOf(group.tools ?? [group]).map((tool) => ({ ...tool, name: fullName(group.name, tool.name ?? tool.type) })),
    )
    this.schemas = offered(members)
    this.offer()
  }

  private offer(): void {
    const whole = this.schemas.map(({ name, text }) => ({
      name,
      text: name === 'spawn_agent' ? text + this.aboutSubagents : text,
    }))
    this.emit({ type: 'tools', tools: [...whole, ...this.deferred] })
  }

  private readCall(item: Json): void {
    const name = fullName(item.namespace, item.name ?? item.type.replace(/_call$/, ''))
    let call = callOf(name, item.arguments ?? item.input ?? item.action)
    if (name === 'write_stdin') call = { ...call, command: this.running.get(String(call.args.session_id)) ?? '' }
    if (name === 'exec') {
      call = scriptCall(call)
      for (const [, tool] of String(call.args.input).matchAll(/\btools\.(\w+)/g))
        this.emit({ type: 'use', tool: tool! })
    }
    this.calls.add(item.call_id, call)
    this.emit({ type: 'use', tool: name })
  }

  private readOutput({ call_id, output }: Json): void {
    const call = this.calls.take(call_id)
    const shown = shellOutput(textOf(output?.content ?? output))
    const process = /^Process running with session ID (\d+)/m.exec(shown.frame ?? '')?.[1]
    if (process && call.command) this.running.set(process, call.command)
    this.emit({ type: 'result', ...call, ...shown })
  }
}

/** What earlier files of the same run have told. */
interface Known {
  lineages: Map<string, string[]>
  /** The lineage of the thread that made each `token_count` event, by its key. */
  makers: Map<string, string[]>
  /** The conversation that each thread belongs to. */
  conversations: Map<string, string>
  /** The keys of `token_count` events whose request has a `token_usage_record`. */
  recorded: Set<string>
}

export function codex(): Format {
  const known: Known = { lineages: new Map(), makers: new Map(), conversations: new Map(), recorded: new Set() }
  return {
    host: 'codex',
    claims: (line) => LINE_TYPES.test(line.type) && typeof line.payload === 'object',
    read(open, path) {
      const thread = { conversation: basename(path).replace(/\.jsonl.*$/, '') }
      const rollout = new Rollout(thread, open(thread), known)
      return (line) => rollout.read(line)
    },
  }
}
