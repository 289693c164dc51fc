/** Which output is never shortened, whatever it holds. */
import { type Invocation, optsOut, runs } from '../../base/command.js'
import type { CondenseSettings } from '../../config/sections/condense.js'

const WINNOW = /^(?:agent-)?winnow(?:\.js)?$/
/** Winnow's own commands that print recalled text or search results. */
const EXACT_COMMANDS = ['recall', 'grep', 'glob', 'find', 'ls']
/** Tools, by the last part of their name, that return recalled text, search results or schemas. */
const EXACT_TOOL = /(?:^|__|[./])(?:recall|grep|glob|find|ls|tool_search|search_files|search_code|search_for_pattern)$/

function isOwnLookup({ words }: Invocation): boolean {
  const [program = '', command = ''] = words[0] === 'node' ? words.slice(1) : words
  if (program === 'rtk') return command === 'recall'
  return WINNOW.test(program.replace(/^.*[\\/]/, '')) && EXACT_COMMANDS.includes(command)
}

/** Why a command's output is left alone, if it is. */
export function commandExemption(invocations: readonly Invocation[], settings: CondenseSettings): string | undefined {
  if (optsOut(invocations, 'condense')) return 'the command sets WINNOW_DISABLE'
  if (invocations.some(isOwnLookup)) return 'recalled text and search results stay exact'
  const pattern = settings.exclude.find((entry) => runs(invocations, entry))
  return pattern && `condense.exclude lists "${pattern}"`
}

export function isExactTool(name: string): boolean {
  return EXACT_TOOL.test(name)
}
