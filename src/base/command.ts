/** What a command line runs, as far as its text tells. A hint for settings and the ledger: the guard trusts none of it. */

import { type Command, forEachChild, parse, type SyntaxNode } from 'unbash'
import { matchesWildcard } from './wildcard.js'

/** Longer command lines are scripts or file contents, and only their start is read. */
const MAX_CHARS = 20_000
/** Programs that only start the program named after them. */
const LAUNCHER = /^(?:env|time|nice|nohup|sudo|timeout|command|exec|npx|bunx|pnpx|uvx)$/
const LAUNCHER_ARGUMENT = /^(?:-|\w+=|\d+(?:\.\d+)?[smhd]?$)/
/** A launcher and one of its options that takes the next word as its value. */
const TAKES_VALUE = /^(?:sudo -[ugCDhp]|env -[uC]|timeout -[sk]|npx (?:-p|--package)|uvx --(?:from|with))$/
const SETUP = /^(?:cd|pushd|export|set|source|\.|echo|printf|true|sleep|mkdir|Set-Location)$/

export interface Invocation {
  /** The program's bare name, then its arguments, unquoted. */
  words: string[]
  /** The `NAME=value` words and the options of launchers in front of it. */
  preamble: string[]
}

export function bareName(program: string): string {
  return program.replace(/^.*[\\/]/s, '').replace(/\.(?:exe|cmd|bat)$/i, '')
}

/** The program that `all` runs, past any launchers. */
export function pastLaunchers(all: readonly string[], assignments: readonly string[] = []): Invocation {
  const preamble = [...assignments]
  let start = 0
  while (LAUNCHER.test(bareName(all[start] ?? ''))) {
    const launcher = bareName(all[start++]!)
    while (LAUNCHER_ARGUMENT.test(all[start] ?? '')) {
      preamble.push(all[start]!)
      start += TAKES_VALUE.test(`${launcher} ${all[start]}`) ? 2 : 1
    }
  }
  const words = all.slice(start).map((word, index) => (index === 0 ? bareName(word) : word))
  return { words, preamble }
}

export function invocationOf(command: Command): Invocation {
  const assignments = command.prefix.flatMap((part) => (part.type === 'Assignment' ? [part.text] : []))
  const all = [...(command.name ? [command.name] : []), ...command.args]
  return pastLaunchers(
    all.map((word) => (word.type === 'Word' ? word.value : word.text)),
    assignments,
  )
}

export function parseCommandLine(commandLine: string): SyntaxNode {
  return parse(commandLine.slice(0, MAX_CHARS))
}

/** Every simple command in `commandLine`, in order, past launchers such as `env` and `npx`. */
export function invocationsOf(commandLine: string): Invocation[] {
  const found: Invocation[] = []
  const visit = (node: SyntaxNode): void => {
    if (node.type === 'Command') found.push(invocationOf(node))
    forEachChild(node, visit)
  }
  visit(parseCommandLine(commandLine))
  return found
}

/** Whether some command starts with the words of `pattern`, in which `*` stands for any characters of one word. */
export function runs(invocations: readonly Invocation[], pattern: string): boolean {
  const wanted = invocationsOf(pattern)[0]?.words ?? []
  const fits = (text: string, word: string | undefined): boolean => word !== undefined && matchesWildcard(text, word)
  return wanted.length > 0 && invocations.some(({ words }) => wanted.every((text, at) => fits(text, words[at])))
}

/** The program to which the ledger credits a command line. Never an argument, which may be a secret. */
export function programOf(invocations: readonly Invocation[]): string | undefined {
  const named = invocations.filter(({ words }) => words.length > 0)
  const main = named.find(({ words }) => !SETUP.test(words[0]!)) ?? named[0]
  // After a launcher's option, the next word may be that option's value.
  if (!main || main.preamble.some((word) => /^-(?!y$|-yes$|-no-install$|-$)/.test(word))) return undefined
  return /^[\w.+-]{1,64}$/.test(main.words[0]!) ? main.words[0] : undefined
}

/** Whether the command line sets `WINNOW_DISABLE` to `all` or to a list with `feature`, in bash or in PowerShell. */
export function optsOut(invocations: readonly Invocation[], feature: string): boolean {
  return invocations.some(({ preamble, words }) => {
    const exported = words[0] === 'export' ? words : words[0]?.startsWith('$env:') ? [words.join('').slice(5)] : []
    return [...preamble, ...exported].some((text) => {
      const names = /^WINNOW_DISABLE=(.*)/.exec(text)?.[1]?.split(/[^a-z]+/) ?? []
      return names.includes('all') || names.includes(feature)
    })
  })
}
