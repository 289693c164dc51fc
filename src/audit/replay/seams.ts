// What each host lets Winnow do to a result. A replay is credited with nothing more.
import { createRuntime, type Runtime } from '../../conversation/runtime.js'
import type { CallResult, HistoryItem, Revision } from '../../conversation/types.js'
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
/** Claude Code shows only a preview of a longer search, and the hook leaves that alone. */
const CLAUDE_MAX_SEARCH_CHARS = 20_000
/** The marks that Claude Code and Codex leave in a result that they have cut. */
const HOST_CUT = /^<persisted-output>|\[\d+ (?:characters|lines) truncated\]|…\d+ (?:chars|tokens) truncated…/
const RECALL_COMMAND = 'winnow recall'

type Revise = (changes?: Partial<CallResult>) => Promise<Revision | undefined>

/** `remembering` may point to lines of earlier results, and `alone` may not. */
type Show = (
  result: Result,
  revise: { remembering: Revise; alone: Revise },
) => Promise<Shown | Revision | undefined> | undefined

interface HostSeam {
  show: Show
  /** Set if the model recalls through its shell, which makes the last line of a cut result longer. */
  recallsInShell?: boolean
  /** For a hook that learns the context from the transcript: which results it finds there, revised or not. */
  findsInTranscript?(result: Result): boolean
  forgetsAfterMs?: number
  bareReads?: boolean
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

/** A hook's answer reaches the model only from a direct call of the shell, not from a script or a poll. */
const isDirectShell = (result: Result): boolean => isShell(result) && !['exec', 'write_stdin'].includes(result.tool)

const everything: HostSeam = { show: (_, { remembering }) => remembering() }

export const SEAMS = {
  library: everything,
  dsh: everything,
  opencode: everything,
  pi: {
    bareReads: true,
    show: (result, { remembering }) => (kindOf(result) === 'read' ? piRead(result, remembering) : remembering()),
  },
  claude: {
    recallsInShell: true,
    findsInTranscript: () => true,
    forgetsAfterMs: CLAUDE_FORGETS_MS,
    show(result, { remembering, alone }) {
      if (!isLarge(result)) return undefined
      if (result.error) return isShell(result) && result.exitCode ? alone() : undefined
      if (kindOf(result) === 'read') return claudeRead(result, remembering)
      const isSearch = kindOf(result) === 'search' && result.text.length <= CLAUDE_MAX_SEARCH_CHARS
      return isShell(result) || isSearch || isMcp(result) ? remembering() : undefined
    },
  },
  codex: {
    recallsInShell: true,
    findsInTranscript: ({ tool }) => tool !== 'exec',
    show(result, { remembering }) {
      if (!isDirectShell(result) || !isLarge(result)) return undefined
      return remembering({ cut: HOST_CUT.test(result.text), maxBytes: CODEX_MAX_BYTES, showsMore: true })
    },
  },
  gemini: {
    recallsInShell: true,
    show: (result, { alone }) => (isShell(result) && isLarge(result) ? alone() : undefined),
  },
  copilot: {
    recallsInShell: true,
    show: (result, { alone }) =>
      isLarge(result) && (isShell(result) || kindOf(result) === 'search' || isMcp(result)) ? alone() : undefined,
  },
  cursor: { show: (result, { alone }) => (isMcp(result) && isLarge(result) ? alone() : undefined) },
} satisfies Record<string, HostSeam>

export type SeamName = keyof typeof SEAMS

/** `home` is a scratch folder. It may be gone before the store's upkeep has run, which is worth no warning. */
export function replayRuntime(home: string, hostConfig?: object): Runtime {
  return createRuntime({ host: 'replay', home, hostConfig, env: {}, onWarning: () => {} })
}

function historyItems(result: Result, text: string, callId: string): HistoryItem[] {
  const { tool, args, command } = result
  const call = isDirectShell(result) ? { tool: 'Bash', args: () => ({ command }) } : { tool, args: () => args }
  return [
    { callId, ...call },
    { callId, text, cutByHost: () => HOST_CUT.test(text) },
  ]
}

export function presenterFor(runtime: Runtime, name: SeamName, id: string): Presenter {
  const { show, recallsInShell, findsInTranscript, forgetsAfterMs = Infinity, bareReads }: HostSeam = SEAMS[name]
  const recallCommand = recallsInShell ? RECALL_COMMAND : undefined
  let history: HistoryItem[] = []
  const memory = findsInTranscript ? { history: () => history } : { remember: true }
  const remembering = runtime.conversation(id, { ...memory, recallCommand, bareReads })
  // It needs an id, because nothing is tidied outside a conversation.
  const alone = runtime.conversation(`${id} alone`, { recallCommand })
  let [lastAt, calls] = [Number.NaN, 0]

  function forget(): void {
    history = []
    remembering.compacted()
  }

  return {
    async present(result, at) {
      if (at - lastAt > forgetsAfterMs) forget()
      lastAt = at
      const { tool, args, command, exitCode, text } = result
      const call = { kind: kindOf(result), tool, args, command, exitCode, output: text }
      const revise = {
        remembering: (changes = {}) => remembering.revise({ ...call, ...changes }),
        alone: (changes = {}) => alone.revise({ ...call, ...changes }),
      }
      const shown = (await show(result, revise)) ?? { text }
      if (findsInTranscript?.(result)) history.push(...historyItems(result, shown.text, `${id} ${++calls}`))
      return shown
    },
    compacted: async () => forget(),
  }
}
