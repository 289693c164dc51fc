import { escapeTags, oneLine, preview } from './text.js'

type StateValue = string | readonly string[]

/** In the order of first writing. Pairs, because an object reorders numeric keys and mistreats `__proto__`. */
export type TaskState = readonly (readonly [key: string, value: StateValue])[]

/** Each write sends the whole snapshot again, so it stays small. Sizes are in characters. */
const STATE_LIMITS = { keys: 64, key: 100, total: 12_000 } as const

function isStateValue(value: unknown): value is StateValue {
  return typeof value === 'string' || (Array.isArray(value) && value.every((item) => typeof item === 'string'))
}

function renderEntry([key, value]: TaskState[number]): string {
  if (typeof value === 'string') return `${key}: ${value}`
  return value.length === 0 ? `${key}: []` : [`${key}:`, ...value.map((item) => `- ${item}`)].join('\n')
}

function refuse(reason: string): never {
  throw new Error(`${reason} Nothing was changed.`)
}

/** Sets each key of `changes`, or deletes it if its value is null. All of it applies, or this throws. */
export function writeState(state: TaskState, changes: Record<string, unknown>): TaskState {
  const next = new Map(state)
  for (const [name, value] of Object.entries(changes)) {
    const key = oneLine(name)
    if (key === '' || key.length > STATE_LIMITS.key) refuse(`A key must have 1 to ${STATE_LIMITS.key} characters.`)
    if (value === null) next.delete(key)
    else if (isStateValue(value)) next.set(key, value)
    else refuse(`The value of "${preview(key, 40)}" must be a string, a list of strings, or null to delete the key.`)
  }
  if (next.size > STATE_LIMITS.keys) {
    refuse(`The state would have ${next.size} keys and the limit is ${STATE_LIMITS.keys}. Delete some with null.`)
  }
  const size = [...next].reduce((sum, entry) => sum + renderEntry(entry).length, 0)
  if (size > STATE_LIMITS.total) {
    refuse(`The state would have ${size} characters and the limit is ${STATE_LIMITS.total}. Shorten or delete keys.`)
  }
  return [...next]
}

/** The block that the model sees. The same state always gives the same bytes. */
export function renderState(state: TaskState): string {
  const intro = `Your own notes from state_write${state.length === 0 ? ' are now empty' : ''}. This replaces any earlier snapshot.`
  return ['<task_state>', intro, ...state.map((entry) => escapeTags(renderEntry(entry))), '</task_state>'].join('\n')
}
