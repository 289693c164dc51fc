import { counted } from '../base/text.js'
import { escapeTags, oneLine } from './text.js'

export interface Rule {
  text: string
  by: 'user' | 'model'
}

/** Every rule is sent with every request, so the model's share is small. Sizes are in characters. */
const RULE_LIMITS = {
  user: { count: 200, each: 8000, total: 32_000 },
  model: { count: 10, each: 500, total: 3000 },
} as const

export interface Pinned {
  rules: readonly Rule[]
  /** The rule's place in `rules`, from 1. */
  number: number
  /** `adopted`: the model had pinned this text, and now it is the user's. */
  outcome: 'added' | 'adopted' | 'present'
}

function checkRoom(rules: readonly Rule[], { text, by }: Rule): void {
  const limit = RULE_LIMITS[by]
  const own = rules.filter((rule) => rule.by === by)
  if (text.length > limit.each) {
    throw new Error(`The rule has ${text.length} characters and the limit is ${limit.each}. Shorten it.`)
  }
  const total = own.reduce((sum, rule) => sum + rule.text.length, text.length)
  if (own.length < limit.count && total <= limit.total) return
  const advice = by === 'user' ? 'Remove one first.' : 'Only the user can remove one. Use state_write for notes.'
  throw new Error(`There is no room: the limit is ${limit.count} rules or ${limit.total} characters. ${advice}`)
}

/** Adds a rule at the end, so that the numbers that the user last saw still hold. Throws if it does not fit. */
export function pinRule(rules: readonly Rule[], { text, by }: Rule): Pinned {
  // On one line, the model's text cannot pass for a further entry of the list.
  const rule = { text: by === 'model' ? oneLine(text) : text.trim(), by }
  if (rule.text === '') throw new Error('The rule is empty.')
  const index = rules.findIndex((other) => other.text === rule.text)
  if (index >= 0 && (by === 'model' || rules[index]?.by === 'user')) {
    return { rules, number: index + 1, outcome: 'present' }
  }
  checkRoom(rules, rule)
  if (index < 0) return { rules: [...rules, rule], number: rules.length + 1, outcome: 'added' }
  return { rules: rules.map((other, at) => (at === index ? rule : other)), number: index + 1, outcome: 'adopted' }
}

/** The rules with these numbers. Throws if any is missing. */
export function rulesNumbered<T extends Rule>(rules: readonly T[], numbers: readonly number[]): T[] {
  return [...new Set(numbers)].map((number) => {
    const rule = rules[number - 1]
    if (rule) return rule
    const present = rules.length === 0 ? 'No rules are pinned.' : `The list has ${counted(rules.length, 'rule')}.`
    throw new Error(`There is no rule ${number}, so nothing was removed. ${present}`)
  })
}

/** A subagent follows the user's rules as its parent has them now, and keeps only its own pins beside them. */
export function inheritRules(parent: readonly Rule[], own: readonly Rule[]): Rule[] {
  const users = parent.filter((rule) => rule.by === 'user')
  return [...users, ...own.filter((rule) => rule.by === 'model' && !users.some(({ text }) => text === rule.text))]
}

/** The block that the model sees. The same rules always give the same bytes. */
export function renderRules(rules: readonly Rule[]): string {
  const lines = rules.map(({ text, by }, index) => `${index + 1}. [${by}] ${escapeTags(text)}`)
  const rank = rules.some((rule) => rule.by === 'model') ? ' [model] rules are your own and yield to the user.' : ''
  const intro =
    rules.length === 0
      ? 'No rules are pinned now. Those pinned earlier no longer hold.'
      : `Follow these rules. This list replaces any earlier one.${rank}`
  return ['<pinned_rules>', intro, ...lines, '</pinned_rules>'].join('\n')
}

/** A line for each rule of `before` that is not in `now`. */
export function renderRemovals(before: readonly Rule[], now: readonly Rule[]): string[] {
  return before
    .filter(({ text }) => !now.some((rule) => rule.text === text))
    .map(({ text }) => `The user removed this rule, and it no longer holds: ${escapeTags(oneLine(text))}`)
}
