/**
 * Reads a command line for the guard. It accepts only the part of bash whose meaning is plain from the text: simple
 * commands joined by `;`, `&&`, `||` and `|`. Everything else is a `Refusal`.
 */
import { type Command, forEachChild, type PipelineNode, parse, type Redirection, type SyntaxNode } from 'unbash'

const MAX_CHARS = 4000

export class Refusal extends Error {}

interface Word {
  /** As typed. */
  text: string
  /** What the program receives, if the text alone decides that. */
  value: string | undefined
  end: number
}

export interface Step {
  /** What joins it to the step before: `;`, `&&`, `||`, `|` or `|&`. */
  joint: string
  assignments: string[]
  /** The program, then its arguments. */
  words: Word[]
  redirects: string[]
  /** Whether a pipe takes its output. */
  piped: boolean
}

/** Builtins that cannot change how a later command is found, parsed or connected. */
const PLAIN_BUILTINS = new Set(['cd', 'pushd', 'popd', 'pwd', 'echo', 'true', 'false', ':', 'export'])
const OTHER_BUILTINS = new Set(
  `. [ alias bg bind break builtin caller command compgen complete compopt continue declare dirs disown enable eval exec
  exit fc fg getopts hash help history jobs kill let local logout mapfile printf read readarray readonly return set shift
  shopt source suspend test time times trap type typeset ulimit umask unalias unset wait`.split(/\s+/),
)
/** Variables that decide which program runs, or whose value depends on the command line's own text. */
const SHELL_VARIABLE = /^(?:_|PATH|EXECIGNORE|IFS|ENV|BASH\w*|SHELLOPTS|POSIXLY_CORRECT|LINENO|PS4|LD_\w+|DYLD_\w+)$/
/** A tilde that bash may expand. */
const MAY_EXPAND = /^~|^[^'"]*=(?:.*:)?~/s
const STATIC_PARTS = new Set(['Literal', 'SingleQuoted', 'DoubleQuoted'])
const INERT_NODES = new Set([
  ...STATIC_PARTS,
  'AnsiCQuoted',
  'Word',
  'Glob',
  'BraceExpansion',
  'Redirect',
  'FileDescriptor',
])

export function isBuiltin(program: string): boolean {
  return PLAIN_BUILTINS.has(program) || OTHER_BUILTINS.has(program)
}

function variableOf(node: SyntaxNode): string | undefined {
  if (node.type === 'Assignment') return node.index ? undefined : node.name
  if (node.type === 'SimpleExpansion') return node.text.slice(1)
  if (node.type !== 'ParameterExpansion') return undefined
  return node.text === `\${${node.parameter}}` ? node.parameter : undefined
}

/** Refuses any part of a command that could run something, or that a rewrite could change the value of. */
function checkParts(node: SyntaxNode): void {
  if (node.type === 'CommandExpansion' || node.type === 'ProcessSubstitution') {
    throw new Refusal('a substitution consumes output')
  }
  if (!INERT_NODES.has(node.type)) {
    const name = variableOf(node)
    if (name === undefined) throw new Refusal('it has a here-document or an expansion that the guard does not follow')
    if (SHELL_VARIABLE.test(name)) throw new Refusal(`it uses the shell's own variable ${name}`)
  }
  forEachChild(node, checkParts)
}

function isStatic(node: SyntaxNode): boolean {
  let result = node.type === 'Word' ? !MAY_EXPAND.test(node.text) : STATIC_PARTS.has(node.type)
  forEachChild(node, (child) => {
    result &&= isStatic(child)
  })
  return result
}

function redirectText(redirect: Redirection): string {
  if (redirect.type !== 'Redirect') throw new Refusal('it has a here-document')
  const from = redirect.descriptor?.type === 'FileDescriptor' ? redirect.descriptor.value : ''
  return `${from}${redirect.operator}${redirect.target?.text}`
}

function stepOf(command: Command, joint: string, piped: boolean): Step {
  forEachChild(command, checkParts)
  const words = [...(command.name ? [command.name] : []), ...command.args].map((word) => ({
    text: word.text,
    value: word.type === 'Word' && isStatic(word) ? word.value : undefined,
    end: word.end,
  }))
  const program = words[0]?.value
  if (words[0] && program === undefined) throw new Refusal(`the program ${words[0].text} is only known at run time`)
  const setsUnknown = program === 'export' && command.args.some((word) => word.type !== 'Assignment')
  if (OTHER_BUILTINS.has(program ?? '') || setsUnknown) {
    throw new Refusal(`the shell builtin ${program} can change what runs`)
  }
  const assignments = command.prefix.flatMap((part) => (part.type === 'Assignment' ? [part.text] : []))
  return { joint, assignments, words, redirects: command.redirects.map(redirectText), piped }
}

function stepsOf(node: PipelineNode, joint: string, piped = false): Step[] {
  if (node.type === 'Command') return [stepOf(node, joint, piped)]
  if (node.type === 'Function') throw new Refusal(`it defines a shell function, ${node.name.text}`)
  if (node.type !== 'Pipeline' || node.prefixes.length > 0) {
    throw new Refusal('it has a loop, a condition, a group or a keyword that the guard does not follow')
  }
  const last = node.commands.length - 1
  return node.commands.flatMap((command, at) => stepsOf(command, node.operators[at - 1] ?? joint, at < last))
}

/** The simple commands of `source`, in order. Throws a `Refusal` for anything that it cannot vouch for. */
export function readScript(source: string): Step[] {
  if (source.length > MAX_CHARS) throw new Refusal(`it is longer than ${MAX_CHARS} characters`)
  if (/[\0-\x08\x0b-\x1f]|\\\n|\\$/.test(source)) throw new Refusal('it has a control character or a continued line')
  const script = parse(source)
  if (script.errors?.length) throw new Refusal(`it does not parse as bash (${script.errors[0]!.message})`)
  return script.commands.flatMap(({ command, background }) => {
    if (background) throw new Refusal('it starts a command in the background')
    if (command.type !== 'AndOr') return stepsOf(command, ';')
    return command.commands.flatMap((part, at) => stepsOf(part, command.operators[at - 1] ?? ';'))
  })
}
