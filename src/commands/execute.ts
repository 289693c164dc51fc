import { suggest } from '../base/nearest.js'
import type { Arguments, CommandContext, WinnowCommand } from './types.js'

export interface Outcome {
  text: string
  failed: boolean
}

/** Takes `--name value` and `--name=value`. After `--`, everything is a word. */
function parseArguments(command: WinnowCommand, argv: string[]): Arguments & { json: boolean } {
  const known = command.options ?? []
  const parsed = { words: [] as string[], options: {} as Arguments['options'], json: false }
  const rest = [...argv]
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, name, inline] = /^--([^=]+)(?:=(.*))?$/s.exec(word) ?? []
    if (word === '--') parsed.words.push(...rest.splice(0))
    else if (word === '--json') parsed.json = true
    else if (name === undefined) parsed.words.push(word)
    else if (known.includes(name)) {
      parsed.options[name] = inline ?? rest.shift()
      if (!parsed.options[name]) throw new Error(`--${name} needs a value.`)
    } else throw new Error(`There is no option --${name}. ${suggest(name, [...known, 'json'], (one) => `--${one}`)}`)
  }
  if (parsed.words.length > 0 && !command.takesWords) throw new Error(`Unexpected argument "${parsed.words[0]}".`)
  return parsed
}

/** Runs one command and renders its report, as text or with `--json` as data. */
export async function execute(command: WinnowCommand, context: CommandContext, argv: string[]): Promise<Outcome> {
  const { json, ...args } = parseArguments(command, argv)
  const { lines, data, failed = false } = await command.run(context, args)
  return { text: json ? JSON.stringify(data) : lines.join('\n'), failed }
}
