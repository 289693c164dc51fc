/** The pipelines of a command line whose output reaches the reader, seen through whatever only wraps a command. */
import { type Command, forEachChild, type SyntaxNode } from 'unbash'
import { invocationOf, parseCommandLine, pastLaunchers } from '../../base/command.js'
import { quoteWords } from '../../base/quote.js'

/** A program's bare name, then its arguments. */
export type Stage = readonly string[]
export type Pipeline = readonly Stage[]

const SHELL = /^(?:(?:ba|z|da|k)?sh|pwsh|powershell|cmd|su)$/i
const SCRIPT_OPTION = /^(?:-[a-z]*c|-Command|\/c)$/i

interface Wrapper {
  /** Matches the first words of a command that runs another. */
  start: RegExp
  /** Its options that take the next word as their value. */
  valued?: RegExp
  /** Whether a host or a container is named before the command. */
  target?: boolean
}

const WRAPPERS: readonly Wrapper[] = [
  { start: /^ssh /, valued: /^-[bcDEeFiJLlmoOpRSWw]$/, target: true },
  { start: /^(?:docker|podman)(?:[ -]compose)? (?:exec|run) /, valued: /^(?:-[euwvp]|--name|--user)$/, target: true },
  { start: /^(?:kubectl|oc) (?:-n \S+ )?exec /, valued: /^-[cn]$/, target: true },
  { start: /^(?:uv|poetry|pipenv|pdm|hatch|conda|coverage) run /, valued: /^(?:-n|--(?:with|extra|group|python))$/ },
  { start: /^(?:(?:bundle|npm|pnpm|yarn|mise) (?:exec|dlx|x)|stdbuf|xvfb-run|doas|winpty|rtk) / },
  { start: /^(?:python[\d.]*|py) (?:-[XW] \S+ |-[a-zA-Z] )*?-m / },
  { start: /^xargs /, valued: /^-[IndPL]$/ },
]
/** Wrappers inside wrappers that are followed. */
const MAX_DEPTH = 5

/** The command line that `stage` only passes on, if it does. */
function wrappedIn(stage: Stage): string | undefined {
  const [program = ''] = stage
  if (SHELL.test(program)) {
    const option = stage.findIndex((word) => SCRIPT_OPTION.test(word))
    return option < 0 ? undefined : stage.slice(option + 1).join(' ')
  }
  const exec = program === 'find' ? stage.indexOf('-exec') : -1
  if (exec > 0) return quoteWords(stage.slice(exec + 1).filter((word) => word !== ';' && word !== '+'))
  const text = `${stage.slice(0, 8).join(' ')} `
  for (const { start, valued, target } of WRAPPERS) {
    const match = start.exec(text)
    if (!match) continue
    let at = match[0].split(' ').length - 1
    const skipOptions = (): void => {
      while (stage[at]?.startsWith('-')) at += valued?.test(stage[at]!) ? 2 : 1
    }
    skipOptions()
    if (target) at++
    skipOptions()
    const { words } = pastLaunchers(stage.slice(at))
    if (words.length === 0) return undefined
    // ssh joins its arguments and hands them to a shell. xargs adds operands of its own.
    return program === 'ssh' ? stage.slice(at).join(' ') : quoteWords(program === 'xargs' ? [...words, '{}'] : words)
  }
  return undefined
}

/** Whether what `command` prints goes to a file. */
function isRedirected({ redirects }: Command): boolean {
  return redirects.some(({ operator, descriptor }) => {
    const isStdout = descriptor?.type !== 'FileDescriptor' || descriptor.value === 1
    return isStdout && /^&?>[>|]?$/.test(operator)
  })
}

function pipelinesIn(node: SyntaxNode, depth: number): Pipeline[] {
  if (node.type === 'Command') {
    const { words } = invocationOf(node)
    if (words.length === 0 || isRedirected(node)) return []
    const wrapped = depth < MAX_DEPTH ? wrappedIn(words) : undefined
    const input = node.redirects.flatMap((from) => (from.operator === '<' ? (from.target?.value ?? []) : []))
    return wrapped ? pipelinesIn(parseCommandLine(wrapped), depth + 1) : [[[...words, ...input]]]
  }
  if (node.type === 'Pipeline') {
    const [sources = [], ...rest] = node.commands.map((command) => pipelinesIn(command, depth))
    if (rest.at(-1)?.length === 0) return []
    const stages = rest.flatMap((pipelines) => pipelines.at(-1) ?? [])
    return (sources.length > 0 ? sources : [[]]).map((source) => [...source, ...stages])
  }
  // What a substitution prints becomes a word, and is not shown.
  if (node.type === 'Word') return []
  const found: Pipeline[] = []
  forEachChild(node, (child) => {
    found.push(...pipelinesIn(child, depth))
  })
  return found
}

export function pipelinesOf(commandLine: string): Pipeline[] {
  return pipelinesIn(parseCommandLine(commandLine), 0)
}
