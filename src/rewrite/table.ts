/** The flags that Winnow may add. Each beats condensing alone and loses no fact: see `npm run bench -- rewrite`. */
import type { Step } from './script.js'

export interface Rule {
  program: string
  /** They go directly after the program's name, and need no quoting. */
  flags: string[]
  /** What they do, for `winnow explain`. */
  effect: string
  accepts(args: string[]): boolean
}

const LONG_STATUS_OPTION = /^(?:--|-u(?:no|normal|all)?|--untracked-files(?:=\w+)?|--ignored(?:=\w+)?|--long)$/
const isOption = (arg: string): boolean => arg.startsWith('-')

/** Git's arguments from the subcommand on. Of the options that may precede it, only these two are harmless. */
function gitSubcommand(args: string[]): string[] {
  if (args[0] === '-C') return gitSubcommand(args.slice(2))
  return args[0] === '--no-pager' ? gitSubcommand(args.slice(1)) : args
}

const RULES: Rule[] = [
  {
    program: 'git',
    flags: ['-c', 'advice.statusHints=false'],
    effect: 'leaves out the advice on which git command to use next',
    accepts(args) {
      const [subcommand, ...rest] = gitSubcommand(args)
      return subcommand === 'status' && rest.filter(isOption).every((option) => LONG_STATUS_OPTION.test(option))
    },
  },
  {
    program: 'jq',
    flags: ['-c'],
    effect: 'prints the same JSON without indentation',
    // `jq . FILE` is a way to read a file, which an edit may follow.
    accepts: (args) => args.length > 0 && args[0]!.trim() !== '.' && !args.some(isOption),
  },
]

/** Every word of a step, if the text alone decides them all. */
function valuesOf({ words }: Step): string[] | undefined {
  const values = words.flatMap(({ value }) => value ?? [])
  return values.length === words.length ? values : undefined
}

export function ruleFor(step: Step): Rule | undefined {
  const [program, ...args] = valuesOf(step) ?? []
  return RULES.find((rule) => rule.program === program && rule.accepts(args))
}

/** Programs that change nothing, whatever their arguments. */
const READERS = new Set(['cd', 'pwd', 'echo', 'true', 'ls', 'cat', 'head', 'wc', 'grep', 'jq', 'du', 'df'])
const GIT_READERS = new Set(['status', 'diff', 'log', 'show', 'rev-parse', 'ls-files'])
const GIT_BRANCH_LISTING = /^(?:-[arv]+|--show-current|--all)$/
/** Git takes any unambiguous start of a long option. */
const GIT_WRITING_OPTION = /^--(?:ou|ext)/

/** Whether running the step a second time is harmless. When in doubt, it is not. */
export function isReadOnly(step: Step): boolean {
  if (!step.redirects.every((redirect) => /^(?:2>&1|2>\/dev\/null)$/.test(redirect))) return false
  // A variable can name a program for git to run.
  if (!step.assignments.every((assignment) => /^(?:LANG|LC_\w+|TZ|NO_COLOR)=/.test(assignment))) return false
  if (READERS.has(step.words[0]?.value ?? '')) return true
  const [program, ...args] = valuesOf(step) ?? []
  const [subcommand = '', ...rest] = gitSubcommand(args)
  if (program !== 'git') return false
  if (subcommand === 'branch') return rest.every((arg) => GIT_BRANCH_LISTING.test(arg))
  return GIT_READERS.has(subcommand) && !rest.some((arg) => GIT_WRITING_OPTION.test(arg))
}
