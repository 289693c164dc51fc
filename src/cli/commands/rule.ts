import { statSync } from 'node:fs'
import { counted } from '../../base/text.js'
import { describeRemoval, listRules, parseRuleInput } from '../../commands/rule.js'
import { winnowHome } from '../../config/home.js'
import { changeProjectRules, pinRule, projectFolder, readProjectRules, rulesNumbered } from '../../memory/index.js'
import { parseFlags, print, UsageError } from '../command.js'

export const help = `Usage: winnow rule TEXT
       winnow rule list
       winnow rule remove N...

Keeps your rules for a project. Claude Code, Codex and OpenCode give them to the model at the start and after
compaction, Copilot CLI and Gemini CLI at the start. In DSH and Pi, use /rule.
A rule holds in the whole repository and all its worktrees, or outside one in the current folder and below. It is
stored in Winnow's own folder, never in the project.

  --project DIR   Act as if run in this folder
  --json          Print { project, rules: [{ number, text, folder }] } as they stand afterwards
  --              What follows is the rule, as in: winnow rule -- never use --force`

function pin(home: string, cwd: string, text: string): string[] {
  const project = projectFolder(cwd)
  const { rules, number, outcome } = pinRule(readProjectRules(home, cwd), { text, by: 'user' })
  if (outcome === 'present') return [`Already pinned as rule ${number}.`]
  const added = rules[number - 1]!.text
  changeProjectRules(home, project, { add: added })
  return [`Pinned for ${project}: ${added}`]
}

function list(home: string, cwd: string): string[] {
  const project = projectFolder(cwd)
  const rules = readProjectRules(home, cwd)
  if (rules.length === 0) return [`No rules are pinned for ${project}. Pin one with "winnow rule TEXT".`]
  const lines = listRules(rules, ({ folder }) => (folder === project ? undefined : `from ${folder}`))
  return [`${counted(rules.length, 'pinned rule')} for ${project}:`, ...lines]
}

function remove(home: string, cwd: string, numbers: number[]): string[] {
  const removed = rulesNumbered(readProjectRules(home, cwd), numbers)
  for (const { folder, text } of removed) changeProjectRules(home, folder, { remove: text })
  return describeRemoval(removed)
}

const FLAGS = { project: { type: 'string' }, json: { type: 'boolean' } } as const

/** Rules often name an option, so the error shows how to pin those same words. */
function parse(args: string[]): ReturnType<typeof parseFlags<typeof FLAGS>> {
  try {
    return parseFlags(args, FLAGS)
  } catch (error) {
    if (!(error instanceof UsageError)) throw error
    throw new UsageError(`${error.message} To pin these words, use "winnow rule -- ${args.join(' ')}".`)
  }
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals, tokens } = parse(args)
  const cwd = values.project ?? process.cwd()
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) throw new UsageError(`${cwd} is not a folder.`)
  const input = positionals.join(' ')
  const literal = tokens.find((token) => token.kind !== 'option')?.kind === 'option-terminator'
  // An empty argument is more likely an unset variable than a wish to see the list.
  const blank = positionals.length > 0 && input.trim() === ''
  const request = parseRuleInput(literal || blank ? `-- ${input}` : input, 'winnow rule')

  const home = winnowHome()
  let lines: string[]
  if (request.action === 'pin') lines = pin(home, cwd, request.text)
  else lines = request.action === 'list' ? list(home, cwd) : remove(home, cwd, request.numbers)

  if (values.json) {
    const rules = readProjectRules(home, cwd).map(({ text, folder }, index) => ({ number: index + 1, text, folder }))
    lines = [JSON.stringify({ project: projectFolder(cwd), rules })]
  }
  await print(`${lines.join('\n')}\n`)
  return 0
}
