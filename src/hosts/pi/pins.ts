// Rules, state and each message that has shown them are entries of the session, so they follow resume, fork and
// `/tree`. The messages are put into every request at the place where they first stood, which keeps the prefix still.
// Doing that just before the request also covers a compaction in mid-run, after which Pi takes no new message.
import { RULE_COMMAND, runRuleCommand } from '../../commands/rule.js'
import type { PinMessage, PinStore, Published, Rule, TaskState } from '../../memory/index.js'
import { rulePinTool } from '../../tools/rule-pin.js'
import { stateWriteTool } from '../../tools/state-write.js'
import type { Context, Message } from './api.js'
import { addTool, type PiHost, tellUser } from './host.js'

const FORMAT_VERSION = 1

interface Shown<T> {
  value: T
  digest: string
  text: string
  /** The message that it follows. Once compaction has taken that, this one is gone too. */
  after: Pick<Message, 'role' | 'timestamp'>
}

interface Entries {
  'winnow-rules': { value: readonly Rule[] }
  'winnow-state': { value: TaskState }
  'winnow-rules-shown': Shown<readonly Rule[]>
  'winnow-state-shown': Shown<TaskState>
}

function entries<T extends keyof Entries>(ctx: Context, type: T): Entries[T][] {
  const found = ctx.sessionManager.getBranch().filter((entry) => entry.type === 'custom' && entry.customType === type)
  if (found.some(({ data }) => Object(data).v > FORMAT_VERSION)) {
    throw new Error('This conversation was saved by a newer Winnow. Update Winnow to use its rules and state.')
  }
  return found.map(({ data }) => data as Entries[T])
}

function append<T extends keyof Entries>({ pi }: PiHost, type: T, data: Entries[T]): void {
  pi.appendEntry(type, { v: FORMAT_VERSION, ...data })
}

function storeOf(host: PiHost, ctx: Context): PinStore {
  return {
    rules: () => entries(ctx, 'winnow-rules').at(-1)?.value ?? [],
    state: () => entries(ctx, 'winnow-state').at(-1)?.value ?? [],
    saveRules: (value) => append(host, 'winnow-rules', { value }),
    saveState: (value) => append(host, 'winnow-state', { value }),
  }
}

function placeOf(messages: Message[], { after }: Shown<unknown>): number {
  return messages.findLastIndex(({ role, timestamp }) => role === after.role && timestamp === after.timestamp)
}

/** Records a message for whatever `messages` lacks. */
function publishDue(host: PiHost, ctx: Context, messages: Message[]): void {
  const anchor = messages.at(-1)
  if (!anchor) return
  const lastOf = <T>(all: Shown<T>[]): Published<T> | undefined => {
    const last = all.at(-1)
    return last && { ...last, visible: placeOf(messages, last) >= 0 }
  }
  const after = { role: anchor.role, timestamp: anchor.timestamp }
  const show = <T>(value: T, { text, digest }: PinMessage): Shown<T> => ({ value, digest, text, after })
  const store = storeOf(host, ctx)
  const rules = { value: store.rules(), last: lastOf(entries(ctx, 'winnow-rules-shown')) }
  const state = { value: store.state(), last: lastOf(entries(ctx, 'winnow-state-shown')) }
  const due = host.runtime.conversation(ctx.sessionManager.getSessionId()).duePins(rules, state)
  if (due.rules) append(host, 'winnow-rules-shown', show(rules.value, due.rules))
  if (due.state) append(host, 'winnow-state-shown', show(state.value, due.state))
}

function withPins(ctx: Context, messages: Message[]): Message[] {
  const following = new Map<number, Message[]>()
  for (const shown of [...entries(ctx, 'winnow-rules-shown'), ...entries(ctx, 'winnow-state-shown')]) {
    const at = placeOf(messages, shown)
    const { text: content, after } = shown
    const message = { role: 'custom', customType: 'winnow-pins', display: false, content, timestamp: after.timestamp }
    following.set(at, [...(following.get(at) ?? []), message])
  }
  return messages.flatMap((message, at) => [message, ...(following.get(at) ?? [])])
}

export function mountPins(host: PiHost): void {
  const { pi, runtime } = host
  host.on('session_start', 'the model cannot pin rules or state', async (_event, ctx) => {
    const store = (): PinStore => storeOf(host, ctx)
    for (const tool of [rulePinTool(runtime, store), stateWriteTool(runtime, store)]) {
      addTool(host, ctx, tool, runtime.enabled('pins'))
    }
  })

  // A change made in the plain `context` event would fold later system messages into the first, and move the prefix.
  host.on(
    'context_with_system',
    'pinned rules and task state are not reaching the model',
    async ({ messages }, ctx) => {
      publishDue(host, ctx, messages)
      return { messages: withPins(ctx, messages) }
    },
  )

  host.on('tool_result', 'a pinned rule was not announced', async ({ toolName, details }, ctx) => {
    const { number, rule } = Object(details)
    if (toolName === 'rule_pin' && rule) tellUser(ctx, `The model pinned rule ${number}: ${rule}`, 'info')
    return undefined
  })

  pi.registerCommand(RULE_COMMAND.name, {
    description: RULE_COMMAND.description,
    async handler(input, ctx) {
      const { kind, text } = runRuleCommand(runtime, storeOf(host, ctx), input)
      tellUser(ctx, text, kind === 'error' ? 'error' : 'info')
    },
  })
}
