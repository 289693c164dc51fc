// What `winnow trim` would switch off in a project, on what evidence, and the edit that does it.
import { join } from 'node:path'
import { errorMessage } from '../../base/text.js'
import { readConfigFile } from '../../config/file.js'
import type { Audit } from '../audit.js'
import { merged, serverKey, serversUsed, type Unused } from '../unused.js'
import { type TrimHost, trimmable } from './choose.js'
import { HOST_SETTINGS } from './settings.js'

export interface Trimmed extends Pick<Unused, 'kind' | 'name'> {
  /** What leaves each request. Null if the transcripts do not record it. */
  tokens: number | null
  bytes: number | null
}

export interface Edit {
  file: string
  before: string
  after: string
  /** The bytes to write. Null deletes the file. */
  bytes: Buffer | null
}

export interface TrimPlan {
  conversations: number
  requests: number
  /** The tools that were called, the most often first. */
  used: [name: string, calls: number][]
  /** Whether the transcripts say which tools were sent. */
  listsTools: boolean
  off: Trimmed[]
  edit: Edit
  caution: string | undefined
}

export interface TrimRequest {
  host: TrimHost
  project: string
  /** Names of tools and servers to leave on. */
  keep: string[]
  env: NodeJS.ProcessEnv
}

/** Runs `work`, and names the file if it throws. */
export function editing<T>(file: string, work: () => T): T {
  try {
    return work()
  } catch (cause) {
    throw new Error(`${file} was left as it is: ${errorMessage(cause).split('\n')[0]!.replace(/\.$/, '')}.`, { cause })
  }
}

function candidates({ host, project, env }: TrimRequest, tools: ReturnType<typeof merged>): Trimmed[] {
  const recorded = trimmable(host, tools)
  const configured = [...new Set(HOST_SETTINGS[host].servers(project, env))]
  const isSame = (a: string, b: string): boolean => serverKey(a) === serverKey(b)
  const used = serversUsed(tools.used)
  const sized = ({ kind, name, tokens, bytes }: Unused): Trimmed => ({ kind, name, tokens, bytes })
  // Codex refuses to start on a table for a server that it does not know, so there each must be in its settings.
  const named = recorded.flatMap((one) => {
    if (host === 'claude' || one.kind === 'tool') return [sized(one)]
    return configured.filter((name) => isSame(name, one.name)).map((name) => ({ ...sized(one), name }))
  })
  if (tools.offered.size > 0) return named
  return configured
    .filter((name) => name !== 'winnow' && !used.has(serverKey(name)))
    .map((name) => ({ kind: 'server', name, tokens: null, bytes: null }))
}

export function planTrim({ spend }: Audit, request: TrimRequest): TrimPlan {
  const { host, project, keep, env } = request
  const settings = HOST_SETTINGS[host]
  const tools = merged([...spend.projects.values()])
  const file = join(project, settings.file)
  const conversations = [...spend.conversations.values()]
  const kept = new Set(keep.map((name) => serverKey(name.replace(/^mcp__/, '')).toLowerCase()))
  return editing(file, () => {
    const { text: before, encode } = readConfigFile(file)
    let after = before
    const off = candidates(request, tools).filter((target) => {
      const earlier = after
      if (!kept.has(serverKey(target.name).toLowerCase())) after = settings.switchOff(after, target)
      return after !== earlier
    })
    return {
      conversations: conversations.length,
      requests: conversations.reduce((sum, { counts }) => sum + counts.requests, 0),
      used: [...tools.used].sort(([, a], [, b]) => b - a),
      listsTools: tools.offered.size > 0,
      off,
      edit: { file, before, after, bytes: encode(after) },
      caution: settings.caution?.(project, env),
    }
  })
}
