// `/winnow`, for any host that has slash commands.

import { table } from '../base/columns.js'
import { suggest } from '../base/nearest.js'
import { errorMessage } from '../base/text.js'
import { execute } from './execute.js'
import type { CommandContext, WinnowCommand } from './types.js'

interface Entry {
  usage?: string
  summary: string
  /** On demand, so that a part that cannot load costs one command. */
  load(): Promise<WinnowCommand>
}

const COMMANDS: Record<string, Entry> = {
  status: { summary: 'The engine, the index, the switches and this conversation', load: () => import('./status.js') },
  stats: { usage: '[--days N]', summary: 'Savings by feature and by program', load: () => import('./stats.js') },
  gain: { usage: '[--days N]', summary: 'Savings by day', load: () => import('./gain.js') },
  tools: { summary: 'What is condensed, declared and deferred', load: () => import('./tools.js') },
  explain: { usage: 'COMMAND', summary: 'What would happen to a command, and why', load: () => import('./explain.js') },
  doctor: { summary: 'Test each part and suggest fixes', load: () => import('./doctor.js') },
  recall: {
    usage: 'ID [--lines RANGES] [--grep PATTERN]',
    summary: 'Show an original',
    load: () => import('./recall.js'),
  },
  on: { usage: 'FEATURE…', summary: 'Switch a feature on', load: async () => (await import('./switch.js')).on },
  off: { usage: 'FEATURE…', summary: 'Switch a feature off', load: async () => (await import('./switch.js')).off },
}

export const WINNOW_COMMAND = {
  name: 'winnow',
  description: 'See what Winnow saved, test it, or switch its features',
  hint: Object.keys(COMMANDS).join(' | '),
}

export interface WinnowReply {
  kind: 'success' | 'error'
  /** Its first line is a summary. */
  text: string
}

function help(): string {
  const rows = Object.entries(COMMANDS).map(([name, { usage = '', summary }]) => [`/winnow ${name} ${usage}`, summary])
  return [`Commands: ${Object.keys(COMMANDS).join(', ')}. Each takes --json.`, '', ...table(rows, 2)].join('\n')
}

/** Splits at blanks outside quotes. A backslash stays as it is, for patterns. */
function splitWords(text: string): string[] {
  const words = text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'))
}

/** A shell command keeps its own quotes and options, and may be quoted as a whole. */
function splitOffCommand(text: string): string[] {
  const [, before, command = '', after] = /^(--json\s+)?(.*?)((?<=["'])\s+--json)?$/s.exec(text)!
  const quoted = /^(?:"([^"]*)"|'([^']*)')$/.exec(command)
  if (!quoted) return [...(before ? ['--json'] : []), '--', command + (after ?? '')]
  return [...(before || after ? ['--json'] : []), '--', quoted[1] ?? quoted[2]!]
}

/** Answers what the user typed after `/winnow`. Never rejects. */
export async function runWinnowCommand(context: Omit<CommandContext, 'prefix'>, input: string): Promise<WinnowReply> {
  const line = input.trim()
  const [, typed = 'status', rest = line] = /^(?!--json$)(\S+)\s*(.*)$/s.exec(line) ?? []
  const name = typed.toLowerCase()
  if (/^(help|--help|-h)$/.test(name) || rest === '--help') return { kind: 'success', text: help() }
  try {
    if (!Object.hasOwn(COMMANDS, name)) {
      throw new Error(`There is no command "${typed}". ${suggest(name, Object.keys(COMMANDS))} See "/winnow help".`)
    }
    const command = await COMMANDS[name]!.load()
    const argv = name === 'explain' ? splitOffCommand(rest) : splitWords(rest)
    const { text, failed } = await execute(command, { ...context, prefix: '/winnow' }, argv)
    return { kind: failed ? 'error' : 'success', text }
  } catch (error) {
    return { kind: 'error', text: errorMessage(error) }
  }
}
