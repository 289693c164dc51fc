// Which files to read, and in what order.
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { errorMessage } from '../../base/text.js'
import { expandHome } from '../../config/home.js'
import type { Host } from '../transcript.js'

export interface Candidate {
  path: string
  bytes: number
  modified: number
  created: number
}

/** A file that could not be counted in full. */
export interface Problem {
  path: string
  kind: 'damaged' | 'half-written' | 'unknown' | 'unreadable'
  detail: string
}

export interface Place {
  path: string
  /** Which of the files under it to read. By default, all. */
  only?: RegExp
}

/** What hosts keep beside their transcripts, and what is never worth a look. */
const NOT_TRANSCRIPTS =
  /^(\.git|node_modules|tool-results|memory|\.project_root|\.DS_Store|session\.lock)$|\.(meta\.json|db-wal|db-shm|bak|tmp)$/

/** Where each host keeps its transcripts. */
export function usualPlaces(env: NodeJS.ProcessEnv): Record<Host, Place[]> {
  const folder = (variable: string, ...usual: string[]): string =>
    env[variable]?.trim() ? resolve(expandHome(env[variable])) : join(homedir(), ...usual)
  const under = (only: RegExp, root: string, ...names: string[]): Place[] =>
    names.map((name) => ({ path: join(root, name), only }))
  const jsonl = /\.jsonl(\.zstd?|\.gz|\.record)?$/
  return {
    claude: [
      ...under(jsonl, folder('CLAUDE_CONFIG_DIR', '.claude'), 'projects'),
      ...(env.CLAUDE_CONFIG_DIR ? [] : under(jsonl, folder('XDG_CONFIG_HOME', '.config'), 'claude/projects')),
    ],
    codex: under(jsonl, folder('CODEX_HOME', '.codex'), 'sessions', 'archived_sessions'),
    dsh: under(jsonl, folder('DSH_HOME', '.dsh'), 'sessions'),
    pi: under(jsonl, folder('PI_CODING_AGENT_DIR', '.pi', 'agent'), 'sessions'),
    opencode: under(/[\\/]opencode[\w.-]*\.db$/, folder('XDG_DATA_HOME', '.local', 'share'), 'opencode'),
    gemini: under(/[\\/]chats[\\/].*\.jsonl?$/, join(folder('GEMINI_CLI_HOME'), '.gemini'), 'tmp'),
  }
}

/**
 * Originals come before their copies, so that a request is credited to the conversation that made it. That is the
 * order of creation, except that a parent's file may copy its subagents' lines.
 */
function rankOf({ path, created }: Candidate): number {
  if (/[\\/]subagents[\\/]/.test(path)) return 0
  const [, day, time] = /(\d{4}-\d\d-\d\d)T(\d\d-\d\d-\d\d)/.exec(basename(path)) ?? []
  return (time && Date.parse(`${day}T${time.replaceAll('-', ':')}`)) || created
}

/** When DSH migrates a log, it leaves the older version beside the new one. */
function namesIn(folder: string): string[] {
  const names = readdirSync(folder).filter((name) => !NOT_TRANSCRIPTS.test(name))
  const versions = names
    .map((name) => /^session(?:\.v(\d+))?\.jsonl(\.zstd)?$/.exec(name))
    .map((found) => found && Number(found[1] ?? 0))
  const newest = versions.reduce<number>((most, version) => Math.max(most, version ?? 0), 0)
  return names.filter((_, index) => (versions[index] ?? newest) === newest).sort()
}

/** Every file under `places`, once each. A place that is missing is passed over. */
export function findFiles(places: Place[], onProblem: (problem: Problem) => void): Candidate[] {
  const visited = new Set<string>()
  const found: Candidate[] = []

  function visit(path: string, only: RegExp | undefined): void {
    try {
      const stat = statSync(path)
      const real = realpathSync.native(path)
      if (visited.has(real)) return
      visited.add(real)
      if (stat.isDirectory()) {
        for (const name of namesIn(path)) visit(join(path, name), only)
      } else if (only && !only.test(path)) return
      else if (stat.isFile()) {
        const created = Math.min(stat.birthtimeMs || Infinity, stat.mtimeMs)
        found.push({ path, bytes: stat.size, modified: stat.mtimeMs, created })
      } else onProblem({ path, kind: 'unreadable', detail: 'it is a pipe or a device, not a file' })
    } catch (error) {
      onProblem({ path, kind: 'unreadable', detail: errorMessage(error) })
    }
  }

  for (const { path, only } of places) if (existsSync(path)) visit(path, only)
  const ranks = new Map(found.map((file) => [file, rankOf(file)]))
  return found.sort((a, b) => ranks.get(a)! - ranks.get(b)!)
}
