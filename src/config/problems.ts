// Words for what is wrong with a setting, and for what was probably meant.
import type { $ZodIssue } from 'zod/v4/core'
import { isFeature } from '../base/features.js'
import { isSlipFor, nameDistance, suggest } from '../base/nearest.js'
import { type KeyPath, keysAt, settingNames } from './shape.js'

const TYPE_NAMES: Record<string, string> = {
  boolean: 'true or false',
  number: 'a number',
  int: 'a whole number',
  string: 'a string',
  array: 'a list',
  object: 'an object',
  record: 'an object',
}
const WORDS_FOR = { true: ['true', 'on', 'yes', 'enabled', '1'], false: ['false', 'off', 'no', 'disabled', '0'] }
const MAX_QUOTED_LENGTH = 60

export function quote(value: unknown): string {
  const text = typeof value === 'number' ? String(value) : (JSON.stringify(value) ?? typeof value)
  return text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text
}

function nameOf(path: KeyPath): string {
  const steps = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
  return quote(steps.join('').slice(1))
}

function adviceForKey(parent: KeyPath, key: string, value: unknown): string {
  const section = parent.join('.')
  if (isFeature(section) && /^(enabled?|disabled?|on|off)$/.test(key)) return `Did you mean "features.${section}"?`
  const siblings = keysAt(parent)
  if (parent.length === 0 && typeof value === 'boolean') siblings.unshift(...keysAt(['features']))
  if (settingNames().includes(key)) return 'Write it as nested objects.'
  const elsewhere = settingNames().find((name) => isSlipFor(key, name.split('.').at(-1)!))
  if (elsewhere && !siblings.some((sibling) => isSlipFor(key, sibling))) return `Did you mean "${elsewhere}"?`
  return suggest(key, [...new Set(siblings)], (name) => nameOf([...parent, name]))
}

export function unknownKey(parent: KeyPath, key: string, value: unknown): string {
  return `${nameOf([...parent, key])} is not a setting, so it is ignored. ${adviceForKey(parent, key, value)}`
}

function requirement(issue: $ZodIssue): string {
  // A section may word its own.
  if (issue.message.startsWith('must ')) return issue.message
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`
    case 'invalid_value':
      return `must be ${issue.values.map(quote).join(' or ')}`
    case 'too_small':
      if (issue.origin !== 'number') return `must have a length of at least ${issue.minimum}`
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`
    case 'too_big':
      if (issue.origin !== 'number') return `must have a length of at most ${issue.maximum}`
      return `must be ${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum}`
    default:
      return 'must have the form that docs/settings.md describes'
  }
}

/** The right value nearest to `value`, if there is one. */
function intendedValue(issue: $ZodIssue, value: unknown): unknown {
  if (typeof value === 'object') return undefined
  const text = String(value)
  const nearestOf = <T>(options: T[]): T | undefined =>
    options.toSorted((a, b) => nameDistance(text, String(a)) - nameDistance(text, String(b)))[0]
  if (issue.code === 'invalid_value') return nearestOf(issue.values)
  if (issue.code !== 'invalid_type') return undefined
  if (issue.expected === 'array') return typeof value === 'string' ? text.split(/\s*,\s*/) : undefined
  if (issue.expected === 'number') return /^\d/.test(text) ? Number.parseFloat(text) : undefined
  const word = nearestOf([...WORDS_FOR.true, ...WORDS_FOR.false])!
  const couldBeSwitch = issue.expected === 'boolean' || isFeature(issue.path.join('.'))
  return couldBeSwitch && isSlipFor(text, word) ? WORDS_FOR.true.includes(word) : undefined
}

export function badValue(issue: $ZodIssue, value: unknown): string {
  const intended = intendedValue(issue, value)
  const advice = intended === undefined ? '' : ` Did you mean ${quote(intended)}?`
  const orSwitch = isFeature(issue.path.join('.')) ? ', true or false' : ''
  return `${nameOf(issue.path)} ${requirement(issue)}${orSwitch}, so ${quote(value)} is ignored.${advice}`
}

export function missingKey(path: KeyPath): string {
  return `${nameOf(path.slice(0, -1))} has no valid ${nameOf(path.slice(-1))}, so it is ignored.`
}
