import { isSlipFor } from '../base/nearest.js'
import { counted, errorMessage } from '../base/text.js'
import type { Runtime } from '../conversation/runtime.js'
import { type PinStore, pinRule, preview, type Rule, rulesNumbered } from '../memory/index.js'

export const RULE_COMMAND = {
  name: 'rule',
  description: 'Pin a rule that survives compaction, or list or remove rules',
  hint: 'TEXT | list | remove N',
}

export type RuleRequest = { action: 'list' } | { action: 'remove'; numbers: number[] } | { action: 'pin'; text: string }

export interface RuleReply {
  kind: 'success' | 'error'
  /** Its first line says what happened. */
  text: string
}

const LIST = /^(list|ls|show)( all)?( rules)?$|^$/i
const REMOVE = /^(?:remove|delete|del|rm|unpin)(?:\s+rules?)?((?:\s[\s\d#,.+-]*)?|\s+all(?:\s+rules)?)$/i
const ADD = /^(?:add|pin)(?:\s+rule)?(:\s*|\s+)(.+)$/is
/** After "add", one of these starts a rule of its own, as in "add never push". An article goes on with the sentence. */
const RULE_START = /^(["'“]|(always|never|do|don['’]?t|use|prefer|avoid|keep|run|write|make|only|please)\s)/i
const ARTICLE = /^(a|an|the)\s/i
/** A word alone, or with nothing after it but numbers or "all". */
const BARE_WORD = /^([a-z]+)(\s+(all|rules?|#?\d+,?))*$/i
const OTHER_VERBS = /^(help|add|pin|clear|reset|purge|drop|edit|undo|status|on|off)$/i
const MISTYPED = ['list', 'remove', 'delete', 'clear', 'help']

function looksLikeCommand(text: string): boolean {
  const verb = BARE_WORD.exec(text)?.[1] ?? /^(edit) #?\d+\s/i.exec(text)?.[1]
  if (verb === undefined) return false
  // A much longer word, such as "listen", is no slip.
  return OTHER_VERBS.test(verb) || MISTYPED.some((known) => verb.length <= known.length + 1 && isSlipFor(verb, known))
}

/**
 * A verb is a command only if nothing but numbers follows: "remove unused imports" is a rule. What could be either gets
 * a hint, and after `--` anything is a rule. `command` is what the user types before this input.
 */
export function parseRuleInput(input: string, command: string): RuleRequest {
  const text = input.trim()
  if (/^--(\s|$)/.test(text)) return { action: 'pin', text: text.slice(2) }
  const bare = text.replace(/^--?(?=[a-z])/i, '')
  if (LIST.test(bare)) return { action: 'list' }
  const literally = `To pin these words, use "${command} -- ${text}".`
  const numbers = REMOVE.exec(bare)?.[1]
    ?.split(/[\s,]+/)
    .filter(Boolean)
  if (numbers?.length && numbers.every((word) => /^#?\d+$/.test(word))) {
    return { action: 'remove', numbers: numbers.map((word) => Number(word.replace('#', ''))) }
  }
  if (numbers)
    throw new Error(`Give the numbers that "${command} list" shows, as in "${command} remove 2 3". ${literally}`)
  if (looksLikeCommand(bare)) {
    throw new Error(`Use "${command} TEXT" to pin a rule, "${command} list", or "${command} remove N". ${literally}`)
  }
  const [, separator, rest] = ADD.exec(bare) ?? []
  if (rest === undefined) return { action: 'pin', text }
  if (separator!.startsWith(':') || RULE_START.test(rest))
    return { action: 'pin', text: rest.replace(/^["“]([^"”]*)["”]$/, '$1') }
  if (ARTICLE.test(rest) || /^pin/i.test(bare)) return { action: 'pin', text }
  throw new Error(
    `Nothing was pinned, because "add" may be a command here. Use "${command} ${rest}" without it. ${literally}`,
  )
}

/** The list as the user sees it. `note` may say something about a rule. */
export function listRules<T extends Rule>(rules: readonly T[], note: (rule: T) => string | undefined): string[] {
  return rules.map((rule, index) => {
    const label = note(rule)
    return `${index + 1}. ${label ? `[${label}] ` : ''}${rule.text.replaceAll('\n', '\n   ')}`
  })
}

/** Quotes the whole text, so that the user can pin it again. */
export function describeRemoval(removed: readonly Rule[]): string[] {
  return removed.map((rule) => `Removed: ${rule.text}`)
}

function pin(store: PinStore, text: string): string {
  const { rules, number, outcome } = pinRule(store.rules(), { text, by: 'user' })
  if (outcome === 'present') return `Already pinned as rule ${number}.`
  store.saveRules(rules)
  return outcome === 'adopted'
    ? `Rule ${number} was the model's and is now yours.`
    : `Pinned rule ${number}: ${text.trim()}`
}

function list(rules: readonly Rule[]): string {
  if (rules.length === 0) return 'No rules are pinned. Pin one with "/rule TEXT".'
  const lines = listRules(rules, (rule) => (rule.by === 'model' ? 'pinned by the model' : undefined))
  return [`${counted(rules.length, 'pinned rule')}:`, ...lines].join('\n')
}

function remove(store: PinStore, numbers: number[]): string {
  const rules = store.rules()
  const removed = rulesNumbered(rules, numbers)
  const rest = rules.filter((rule) => !removed.includes(rule))
  store.saveRules(rest)
  const renumbered = rest.some((rule, index) => rule !== rules[index])
  const remaining = rest.map(({ text, by }) => ({ text: preview(text, 100), by }))
  return [...describeRemoval(removed), ...(renumbered ? [`Renumbered, ${list(remaining)}`] : [])].join('\n')
}

/** `/rule`. It works while `pins` is off too, so that nothing the user types is lost. */
export function runRuleCommand(runtime: Runtime, store: PinStore, input: string): RuleReply {
  let request: RuleRequest | undefined
  try {
    request = parseRuleInput(input, '/rule')
    let text: string
    if (request.action === 'pin') text = pin(store, request.text)
    else text = request.action === 'list' ? list(store.rules()) : remove(store, request.numbers)
    const off = runtime.enabled('pins') ? '' : 'Pins are off, so the model is not told until "/winnow on pins". '
    return { kind: 'success', text: off + text }
  } catch (error) {
    const typed = request?.action === 'pin' && request.text.trim() ? `\nNot pinned: ${request.text.trim()}` : ''
    return { kind: 'error', text: errorMessage(error) + typed }
  }
}
