import { parseArgs } from 'node:util'
import { suggest } from '../base/nearest.js'
import type { Arguments, CommandContext, WinnowCommand } from './types.js'

export interface Outcome {
  text: string
  failed: boolean
}

/** Takes `--name value` and `--name=value`. A word with one dash is a word, as is everything after `--`. */
function parseArguments(command: WinnowCommand, args: string[]): Arguments & { json: boolean } {
  const known = command.options ?? []
  const options = Object.fromEntries(known.map((name) => [name, { type: 'string' as const }]))
  const { values, tokens } = parseArgs({ args, options, strict: false, tokens: true })
  /** By position, because `-la` comes as two tokens. */
  const words = new Map<number, string>()
  for (const token of tokens) {
    if (token.kind === 'option-terminator') continue
    if (token.kind === 'positional' || !token.rawName.startsWith('--')) words.set(token.index, args[token.index]!)
    else if (known.includes(token.name)) {
      if (!token.value) throw new Error(`--${token.name} needs a value.`)
    } else if (token.name !== 'json') {
      throw new Error(
        `There is no option ${token.rawName}. ${suggest(token.name, [...known, 'json'], (one) => `--${one}`)}`,
      )
    }
  }
  const [first] = words.values()
  if (first !== undefined && !command.takesWords) throw new Error(`Unexpected argument "${first}".`)
  const given = Object.fromEntries(known.map((name) => [name, values[name] as string | undefined]))
  return { words: [...words.values()], options: given, json: values.json === true }
}

/** Runs one command and renders its report, as text or with `--json` as data. */
export async function execute(command: WinnowCommand, context: CommandContext, argv: string[]): Promise<Outcome> {
  const { json, ...args } = parseArguments(command, argv)
  const { lines, data, failed = false } = await command.run(context, args)
  return { text: json ? JSON.stringify(data) : lines.join('\n'), failed }
}
