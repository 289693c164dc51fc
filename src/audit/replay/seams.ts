// What each host lets Winnow do to a result. A replay is credited with nothing more.
import { createRuntime, type Runtime } from '../../conversation/runtime.js'
import type { CallResult, Revision } from '../../conversation/types.js'
import { categoryOf, kindOf } from '../kinds.js'
import type { Result } from '../transcript.js'
import { GUTTER } from './facts.js'
import type { Presenter, Shown } from './replay.js'

/** Hooks leave a smaller result alone. */
const HOOK_MIN_BYTES = 1024
/** Codex cuts what a hook returns past this. */
const CODEX_MAX_BYTES = 9900
/** Claude Code may clear old results after an hour's pause, unannounced. */
const CLAUDE_FORGETS_MS = 50 * 60_000
const RECALL_COMMAND = 'winnow recall'

type Revise = (changes?: Partial<CallResult>) => Promise<Revision | undefined>

/** `remembering` makes the result a source and a target of pointers, and `alone` makes it neither. */
type Show = (
  result: Result,
  revise: { remembering: Revise; alone: Revise },
) => Promise<Shown | Revision | undefined> | undefined

interface HostSeam {
  show: Show
  /** Set if the model recalls through its shell, which makes the last line of a cut result longer. */
  isHook?: boolean
  forgetsAfterMs?: number
}

const isMcp = (result: Result): boolean => categoryOf(result) === 'mcp'
const isLarge = ({ text }: Result): boolean => Buffer.byteLength(text) >= HOOK_MIN_BYTES
const isShell = (result: Result): boolean => kindOf(result) === 'shell'

/** The numbered lines at the start of a read, and whatever the host wrote after them. */
function numberedPart(text: string): { first: number; gutters: string[]; bare: string; rest: string[] } | undefined {
  const lines = text.split('\n')
  const end = lines.findIndex((line) => !GUTTER.test(line))
  const rest = end < 0 ? [] : lines.splice(end)
  if (lines.length === 0) return undefined
  const gutters = lines.map((line) => GUTTER.exec(line)![0])
  const bare = lines.map((line, index) => line.slice(gutters[index]!.length)).join('\n')
  return { first: Number.parseInt(lines[0]!, 10), gutters, bare, rest }
}

/** Claude Code numbers a read after the hook. */
async function claudeRead({ text }: Result, revise: Revise): Promise<Shown | undefined> {
  const read = numberedPart(text)
  const revision = read && (await revise({ output: read.bare, firstLine: read.first }))
  if (!read || !revision) return undefined
  const skipped = (revision.firstLine ?? read.first) - read.first
  const lines = revision.text.split('\n').map((line, index) => (read.gutters[skipped + index] ?? '') + line)
  return { text: [...lines, ...read.rest, revision.note ?? ''].join('\n') }
}

/** Pi does not number a read, so the numbers in another host's recording are no saving of Winnow's. */
async function piRead({ text }: Result, revise: Revise): Promise<Shown | undefined> {
  const read = numberedPart(text)
  const stock = read ? [read.bare, ...read.rest].join('\n') : text
  const revision = await revise({ output: stock })
  return revision && { text: revision.text, stock }
}

const everything: HostSeam = { show: (_, { remembering }) => remembering() }

export const SEAMS = {
  library: everything,
  dsh: everything,
  opencode: everything,
  pi: { show: (result, { remembering }) => (kindOf(result) === 'read' ? piRead(result, remembering) : remembering()) },
  claude: {
    isHook: true,
    forgetsAfterMs: CLAUDE_FORGETS_MS,
    show(result, { remembering, alone }) {
      if (!isLarge(result)) return undefined
      if (result.error) return isShell(result) && result.exitCode ? alone() : undefined
      if (kindOf(result) === 'read') return claudeRead(result, remembering)
      return isShell(result) || kindOf(result) === 'search' || isMcp(result) ? remembering() : undefined
    },
  },
  // A hook's answer reaches the model only from a direct call of the shell, not from a script or a poll.
  codex: {
    isHook: true,
    show: (result, { remembering }) =>
      isShell(result) && isLarge(result) && result.tool !== 'exec' && result.tool !== 'write_stdin'
        ? remembering({ maxBytes: CODEX_MAX_BYTES, deliver: ({ text }) => Buffer.byteLength(text) <= CODEX_MAX_BYTES })
        : undefined,
  },
  gemini: { isHook: true, show: (result, { alone }) => (isShell(result) && isLarge(result) ? alone() : undefined) },
  copilot: {
    isHook: true,
    show: (result, { alone }) =>
      isLarge(result) && (isShell(result) || kindOf(result) === 'search' || isMcp(result)) ? alone() : undefined,
  },
  cursor: { isHook: true, show: (result, { alone }) => (isMcp(result) && isLarge(result) ? alone() : undefined) },
} satisfies Record<string, HostSeam>

export type SeamName = keyof typeof SEAMS

/** `home` is a scratch folder. It may be gone before the store's upkeep has run, which is worth no warning. */
export function replayRuntime(home: string, hostConfig?: object): Runtime {
  return createRuntime({ host: 'replay', home, hostConfig, env: {}, onWarning: () => {} })
}

export function presenterFor(runtime: Runtime, name: SeamName, id: string): Presenter {
  const { show, isHook, forgetsAfterMs = Infinity }: HostSeam = SEAMS[name]
  const recallCommand = isHook ? RECALL_COMMAND : undefined
  const remembering = runtime.conversation(id, { remember: true, recallCommand })
  const alone = runtime.conversation(undefined, { recallCommand })
  let lastAt = Number.NaN
  return {
    async present(result, at) {
      if (at - lastAt > forgetsAfterMs) remembering.compacted()
      lastAt = at
      const { tool, args, command, exitCode, text } = result
      const call = { kind: kindOf(result), tool, args, command, exitCode, output: text }
      const revise = {
        remembering: (changes = {}) => remembering.revise({ ...call, ...changes }),
        alone: (changes = {}) => alone.revise({ ...call, ...changes }),
      }
      return (await show(result, revise)) ?? { text }
    },
    compacted: async () => remembering.compacted(),
  }
}
