// When rules and state are put into a conversation. History is only appended to, so a new message supersedes the last
// one, which stays where it is until compaction takes it.

import { contentId } from '../base/content-id.js'
import { counted } from '../base/text.js'
import { type Rule, renderRemovals, renderRules } from './rules.js'
import { renderState, type TaskState } from './state.js'
import { preview } from './text.js'

/** Where a host keeps one conversation's rules and state. What is saved must survive resume and fork. */
export interface PinStore {
  rules(): readonly Rule[]
  state(): TaskState
  saveRules(rules: readonly Rule[]): void
  saveState(state: TaskState): void
}

/** The newest message of its kind in a conversation. */
export interface Published<T> {
  value: T
  digest: string
  /** False once compaction has hidden it. */
  visible: boolean
}

export interface PinMessage {
  text: string
  digest: string
  /** One line for the host's interface. */
  summary: string
}

/** DSH refuses a longer summary. */
const SUMMARY_CHARS = 120

/** Of the content and not of its rendering, so that new wording in a later Winnow republishes nothing. */
function digestOf(value: readonly unknown[]): string {
  return contentId(JSON.stringify(value))
}

function isDue(value: readonly unknown[], last: Published<unknown> | undefined): boolean {
  if (!last) return value.length > 0
  return last.digest !== digestOf(value) || (!last.visible && value.length > 0)
}

/** The message that the next request needs in order to carry `rules`, if it needs one. */
export function dueRules(rules: readonly Rule[], last: Published<readonly Rule[]> | undefined): PinMessage | undefined {
  if (!isDue(rules, last)) return undefined
  const before = last?.value ?? []
  const fromModel = rules.filter(({ text, by }) => by === 'model' && !before.some((rule) => rule.text === text))
  const summary = fromModel.length
    ? `The model pinned: ${fromModel.map((rule) => rule.text).join(' | ')}`
    : counted(rules.length, 'pinned rule')
  return {
    text: [renderRules(rules), ...renderRemovals(before, rules)].join('\n'),
    digest: digestOf(rules),
    summary: preview(summary, SUMMARY_CHARS),
  }
}

/** The message that the next request needs in order to carry `state`, if it needs one. */
export function dueState(state: TaskState, last: Published<TaskState> | undefined): PinMessage | undefined {
  if (!isDue(state, last)) return undefined
  const summary = `Task state: ${state.map(([key]) => key).join(', ') || 'empty'}`
  return { text: renderState(state), digest: digestOf(state), summary: preview(summary, SUMMARY_CHARS) }
}
