// Rules and state live in the conversation's own log, so resume and fork need nothing else. An event type of our own
// would make the log unreadable, so a change is saved as a message that enters the agent's inbox and leaves it at once.
// Both moves are logged. Unlike a pending message, that survives a cancelled turn and never starts a step; unlike a
// message in the history, it cannot land between a tool call and its result.
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { MessageSource } from '@deepseek-ai/dsh-llm'
import type { Session, UserMessage } from '@deepseek-ai/dsh-session'
import type { PinMessage, Published, Rule, TaskState } from '../../../memory/index.js'
import { eventAt } from '../compat.js'
import { ownMessage } from '../logs/message.js'
import { dataIn } from '../logs/sources.js'

interface Values {
  rules: readonly Rule[]
  state: TaskState
}

export type Topic = keyof Values

interface Snapshot<T extends Topic = Topic> {
  v: typeof FORMAT_VERSION
  topic: T
  value: Values[T]
  /** Counts saves. A message may reach the history after a later save, and must not undo it. */
  revision: number
  /** Only on a message for the model. */
  digest?: string
}

const KIND = 'winnow-pins'
const FORMAT_VERSION = 1

interface Fold {
  /** The first event that has not been read. */
  next: number
  newest: Map<Topic, Snapshot>
  published: Map<Topic, Snapshot & { seq: number }>
}

const folds = new WeakMap<Session, Fold>()

function snapshotIn(source: MessageSource): Snapshot | undefined {
  const data = dataIn(source, KIND)
  return data?.v === FORMAT_VERSION && Array.isArray(data.value) ? (data as unknown as Snapshot) : undefined
}

function fold(session: Session): Fold {
  const state: Fold = folds.get(session) ?? { next: 0, newest: new Map(), published: new Map() }
  folds.set(session, state)
  for (; state.next < session.seq; state.next++) {
    const event = eventAt(session, state.next)
    const inHistory = event?.type === 'user/message'
    const messages = inHistory ? [event.data] : event?.type === 'agent/inbox/spliced' ? event.data.inserted : []
    for (const snapshot of messages.flatMap(({ source }) => snapshotIn(source) ?? [])) {
      const { topic, revision } = snapshot
      if (revision >= (state.newest.get(topic)?.revision ?? 0)) state.newest.set(topic, snapshot)
      if (inHistory) state.published.set(topic, { ...snapshot, seq: state.next })
    }
  }
  return state
}

function revisionOf(session: Session, topic: Topic): number {
  return fold(session).newest.get(topic)?.revision ?? 0
}

export function saved<T extends Topic>(session: Session, topic: T): Values[T] {
  return (fold(session).newest.get(topic)?.value ?? []) as Values[T]
}

export function save<T extends Topic>({ session, inbox }: Agent, topic: T, value: Values[T]): void {
  const snapshot = { v: FORMAT_VERSION, topic, value, revision: revisionOf(session, topic) + 1 }
  const record = ownMessage(session, `[winnow] Saved the ${topic}.`, { kind: KIND, ...snapshot })
  inbox.append('next-step', record)
  inbox.remove(record.id)
}

export function lastPublished<T extends Topic>(session: Session, topic: T): Published<Values[T]> | undefined {
  const last = fold(session).published.get(topic)
  if (!last) return undefined
  const visible = session.surface.nodes.includes(last.seq)
  return { value: last.value as Values[T], digest: last.digest ?? '', visible }
}

/** The message that shows `value` to the model, and as a one-line notice to the user. */
export function publication<T extends Topic>(
  session: Session,
  topic: T,
  value: Values[T],
  { text, digest, summary }: PinMessage,
): UserMessage {
  const snapshot = { v: FORMAT_VERSION, topic, value, revision: revisionOf(session, topic), digest } as const
  return ownMessage(session, text, { kind: KIND, ...snapshot, form: 'notice', summary })
}
