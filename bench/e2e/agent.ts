// The scripted model. It does a task's acts in order, and takes the extra turns that a real model would need on the
// host at hand: to look up a tool that is not declared, and to fetch a fact that was cut from a result.
import { FOLDER_MARK, FOLDER_NOTE } from '../../src/conversation/lossless/paths.js'
import { type ChatBody, lastResult, type ModelRequest, type ScriptedCall, type Step } from '../../test/harness/model.js'
import type { Act, Fact } from './task.js'

export interface Turn {
  /** The position of the act that this call serves. */
  act: number
  purpose: 'act' | 'look up' | 'fetch'
  call: ScriptedCall
  result: string
}

export interface Transcript {
  turns: Turn[]
  /** Needed facts that no result held, even after a fetch. */
  missing: string[]
}

/** An act takes a look-up, the call, and a fetch for each of its few facts. */
const MAX_TURNS_PER_ACT = 6

const isDeclared = (tool: string, { tools = [] }: ChatBody): boolean => tools.some((t) => t.function.name === tool)

/** A schema counts only while it is in the context, so compaction can make a second look-up necessary. */
const isDescribed = (tool: string, { messages }: ChatBody): boolean =>
  messages.some(({ content }) => content?.includes(`## ${tool}\n`))

/** The call that a cut result invites: Winnow's `recall`, or a look into the file where DSH saved the whole. */
function fetchCall(result: string, { lookFor }: Fact): ScriptedCall | undefined {
  const id = /recall ([0-9a-f]{16})/.exec(result)?.[1]
  if (id) return { tool: 'recall', args: { id, grep: lookFor } }
  const path = /(?:full output|stored at): (\/\S+?)[.\]]*(?:\s|$)/i.exec(result)?.[1]
  if (!path) return undefined
  return lookFor ? { tool: 'grep', args: { pattern: lookFor, path } } : { tool: 'read', args: { file_path: path } }
}

/** A result as a reader takes it: a folder that was named once is put back in front of each path. */
function withWholePaths(result: string): string {
  let folder = FOLDER_MARK
  const lines = result.split('\n').map((line) => {
    if (line.startsWith(FOLDER_NOTE)) folder = line.slice(FOLDER_NOTE.length)
    return line.startsWith(FOLDER_MARK) ? folder + line.slice(FOLDER_MARK.length) : line
  })
  return lines.join('\n')
}

function* work(acts: Act[], first: ModelRequest, log: Transcript): Generator<ScriptedCall, void, ModelRequest> {
  let request = first
  function* take(
    act: number,
    purpose: Turn['purpose'],
    call: ScriptedCall,
  ): Generator<ScriptedCall, string, ModelRequest> {
    request = yield call
    log.turns.push({ act, purpose, call, result: lastResult(request) })
    return lastResult(request)
  }

  for (const [index, { tool, args, needs }] of acts.entries()) {
    const declared = isDeclared(tool, request.body)
    if (!declared && !isDescribed(tool, request.body)) {
      yield* take(index, 'look up', { tool: 'tool_search', args: { query: tool } })
    }
    const call = declared ? { tool, args } : { tool: 'tool_call', args: { name: tool, arguments: args } }
    const result = yield* take(index, 'act', call)
    let seen = withWholePaths(result)
    for (const fact of needs) {
      const fetch = fact.pattern.test(seen) ? undefined : fetchCall(result, fact)
      if (fetch) seen += yield* take(index, 'fetch', fetch)
      if (!fact.pattern.test(seen)) log.missing.push(`step ${index + 1}: ${fact.pattern}`)
    }
  }
}

/** The steps to play. `transcript` fills as they are played. */
export function scriptFor(acts: Act[]): { steps: Step[]; transcript: Transcript } {
  const transcript: Transcript = { turns: [], missing: [] }
  let calls: ReturnType<typeof work> | undefined
  const step: Step = (request) => {
    calls ??= work(acts, request, transcript)
    return calls.next(request).value ?? { text: 'Done.' }
  }
  return { steps: Array(acts.length * MAX_TURNS_PER_ACT).fill(step), transcript }
}
