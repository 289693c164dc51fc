// What a call was for.
import type { ResultKind } from '../conversation/types.js'
import type { Call } from './transcript.js'

export const CATEGORY_NAMES = {
  prompt: 'Prompt and schemas',
  reads: 'File reads',
  searches: 'Searches',
  shell: 'Other shell commands',
  mcp: 'MCP tools',
  edits: 'Edits',
  tools: 'Other tools',
  reasoning: 'Reasoning',
  messages: 'Messages',
  other: 'Summaries, images and the rest',
} as const

export type Category = keyof typeof CATEGORY_NAMES

const KINDS: [ResultKind, RegExp][] = [
  ['read', /^(read|read_file|read_many_files)$/i],
  ['search', /^(grep|glob|ls|find|list|list_directory|grep_search|search_file_content)$/i],
  ['edit', /^(edit|multiedit|write|notebookedit|apply_patch|patch|write_file|replace)$/i],
]
const CATEGORY_OF_KIND = { read: 'reads', search: 'searches', edit: 'edits', shell: 'shell', other: 'tools' } as const

/** Only the first program past any `cd` is looked at, because parsing every command would double an audit's time. */
const FIRST_PROGRAM = /^\s*(?:cd\s[^&;\n]*(?:&&|[;\n])\s*)*(.{0,200})/
const PROGRAMS: [Category, RegExp][] = [
  ['edits', /^(apply_patch|sed -i|cat\s*(>|<<[^|]*>))/],
  ['reads', /^(cat|nl|head|tail|sed|bat|Get-Content)\s/],
  ['searches', /^(rg|e?grep|git (grep|ls-files)|find|fd|ls|tree|Select-String|Get-ChildItem)(\s|$)/],
]

export function kindOf({ tool, command }: Call): ResultKind {
  return command === undefined ? (KINDS.find(([, name]) => name.test(tool))?.[0] ?? 'other') : 'shell'
}

export function serverOf(tool: string): string | undefined {
  return /^mcp__(.+?)__/.exec(tool)?.[1]
}

export function categoryOf(call: Call): Category {
  if (call.server ?? serverOf(call.tool)) return 'mcp'
  if (call.command === undefined) return CATEGORY_OF_KIND[kindOf(call)]
  const start = FIRST_PROGRAM.exec(call.command)![1]!
  return PROGRAMS.find(([, program]) => program.test(start))?.[0] ?? 'shell'
}

/** A call's arguments as text of about the size that a model is sent. */
export function argumentText(value: unknown): string {
  if (!value || typeof value !== 'object') return String(value)
  return Object.entries(value)
    .map(([key, item]) => `${key}:${typeof item === 'string' && item.includes('\n') ? '\n' : ' '}${argumentText(item)}`)
    .join('\n')
}

/** About how many of a model's tokens one o200k token comes to, where a transcript does not show it. */
export function usualScale(model: string): number {
  return /claude/.test(model) ? 1.25 : 1
}
