/**
 * Proves that a rewritten command line gives the same programs the same words in the same order. Two differences are
 * allowed in a step: the flags of its rule in the table, or `rtk` in front. What cannot be proved is refused.
 */
import { rtkFault } from './rtk-faults.js'
import { isBuiltin, Refusal, readScript, type Step } from './script.js'
import { isReadOnly, ruleFor } from './table.js'

export interface GuardContext {
  /** The environment in which the shell starts. */
  env?: NodeJS.ProcessEnv | undefined
  /** Set if the user is asked about this call: they must be shown what will run. */
  needsApproval?: boolean | undefined
}

export type Verdict = { ok: true; readOnly: boolean } | { ok: false; reason: string }

/** Words that rtk passes on although they are not written after it. */
const RTK_IMPLIES = new Map([['next', ['build']]])
/** After `rtk`, these name a command of its own and not the program, or read a file, which must stay exact. */
const RTK_OWN = new Set(
  `bypass cat config deps discover env err format gain head hook init json learn lint log proxy read recall rewrite rtk
  run session smart summary tail trust verify`.split(/\s+/),
)
const MACHINE_FORMAT = /^(?:--(?:porcelain|format|pretty|json|null|name-only|name-status|numstat|raw)|-(?:z|0|print0)$)/

const same = (a: readonly string[], b: readonly string[]): boolean =>
  a.length === b.length && a.every((text, at) => text === b[at])

/** Two words are the same if both are known and equal, or if they are typed alike. */
function keysOf({ words }: Step): string[] {
  return words.map(({ text, value }) => (value === undefined ? `typed ${text}` : `is ${value}`))
}

const known = (values: readonly string[]): string[] => values.map((value) => `is ${value}`)

function differenceOf(wanted: string[], got: string[]): string {
  const show = (key: string | undefined): string => JSON.stringify(key?.replace(/^\w+ /, ''))
  if (wanted[0] !== got[0]) return `it runs ${show(got[0] ?? 'is ')} in place of ${show(wanted[0] ?? 'is ')}`
  const at = wanted.findIndex((key, index) => key !== got[index])
  if (got.length > wanted.length) return `it adds the argument ${show(got[at < 0 ? wanted.length : at])}`
  return `it ${got.length < wanted.length ? 'drops' : 'changes'} the argument ${show(wanted[at])}`
}

function checkRtk(before: Step, after: Step, env: NodeJS.ProcessEnv): void {
  const program = after.words[1]?.value ?? ''
  const passed = keysOf(after).slice(1)
  passed.splice(1, 0, ...known(RTK_IMPLIES.get(program) ?? []))
  if (!same(keysOf(before), passed)) throw new Refusal(differenceOf(keysOf(before), passed))
  if (RTK_OWN.has(program) || isBuiltin(program) || !/^\w[\w.+-]*$/.test(program)) {
    throw new Refusal(`"rtk ${program}" would not run ${program} as it is`)
  }
  const format = before.words.find(({ text, value }) => MACHINE_FORMAT.test(value ?? text))
  if (format) throw new Refusal(`${format.text} asks for a machine format, which must stay exact`)
  const args = before.words.slice(1).map(({ text, value }) => value ?? text)
  const fault = rtkFault(program, args, env.PATH)
  if (fault) throw new Refusal(fault)
}

function checkFlags(before: Step, after: Step, readOnly: boolean): void {
  const wanted = keysOf(before)
  wanted.splice(1, 0, ...known(ruleFor(before)?.flags ?? []))
  if (!same(wanted, keysOf(after))) throw new Refusal(differenceOf(keysOf(before), keysOf(after)))
  if (!readOnly) throw new Refusal('another part of it may change something, so it could not be run again')
}

function checkChange(before: Step, after: Step, readOnly: boolean, env: NodeJS.ProcessEnv): void {
  if (before.piped) throw new Refusal('a pipe consumes the output')
  const redirect = before.redirects.find((text) => text !== '2>&1')
  if (redirect) throw new Refusal(`the redirect ${redirect} takes a stream of the command`)
  if (after.words[0]?.value === 'rtk') checkRtk(before, after, env)
  else checkFlags(before, after, readOnly)
}

/** Returns whether the original is read-only. */
function prove(original: string, proposal: string, { env = {}, needsApproval }: GuardContext): boolean {
  if (needsApproval) throw new Refusal('the call needs approval')
  if (env.BASH_ENV) throw new Refusal('BASH_ENV is set, and its file may define shell functions')
  const [before, after] = [readScript(original), readScript(proposal)]
  const shape = ({ joint, assignments, redirects }: Step): string => JSON.stringify([joint, assignments, redirects])
  if (!same(before.map(shape), after.map(shape))) {
    throw new Refusal('it changes the commands, pipes, redirects or variables around the program')
  }
  for (const name of [...before, ...after].map(({ words }) => words[0]?.value)) {
    if (env[`BASH_FUNC_${name}%%`] ?? env[`BASH_FUNC_${name}()`]) throw new Refusal(`${name} is a shell function`)
  }
  const readOnly = before.every(isReadOnly)
  const changed = [...before.keys()].filter((at) => !same(keysOf(before[at]!), keysOf(after[at]!)))
  if (changed.length === 0) throw new Refusal('it changes nothing')
  for (const at of changed) checkChange(before[at]!, after[at]!, readOnly, env)
  return readOnly
}

/** Whether `proposal` may run in place of `original`. Never throws. */
export function guard(original: string, proposal: string, context: GuardContext = {}): Verdict {
  try {
    return { ok: true, readOnly: prove(original, proposal, context) }
  } catch (error) {
    return { ok: false, reason: error instanceof Refusal ? error.message : 'it could not be parsed' }
  }
}
