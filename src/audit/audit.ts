// Reads transcripts and prices them. Nothing is written but a scratch folder, and nothing is sent.
import { existsSync, realpathSync } from 'node:fs'
import { resolve } from 'node:path'
import { expandHome } from '../config/home.js'
import type { Runtime } from '../conversation/runtime.js'
import { ThreadEntries } from './pricing/entries.js'
import { readSavings } from './pricing/installed.js'
import { Spend } from './pricing/spend.js'
import { priceThread } from './pricing/thread.js'
import { type Sink, transcriptReader } from './read/file.js'
import { findFiles, type Place, type Problem, usualPlaces } from './read/find.js'
import { REPLAY_CHARS, type Replayed, ReplaySample, type Tape } from './replay/sample.js'
import { replayRuntime } from './replay/seams.js'
import { withScratchFolder } from './scratch.js'
import type { Host, Thread } from './transcript.js'

export const REPLAY_MODES = ['sample', 'all', 'none'] as const

export interface AuditOptions {
  /** Files and folders. With none, the places where each host keeps its transcripts. */
  paths: string[]
  hosts?: Host[] | undefined
  /** A folder, or its name. Conversations in folders under it count too. */
  project?: string | undefined
  /** Milliseconds since 1970. */
  since?: number | undefined
  replay: (typeof REPLAY_MODES)[number]
  onProgress?: ((bytes: number, totalBytes: number) => void) | undefined
}

export interface Audit {
  spend: Spend
  replayed: ReadonlyMap<Host, Replayed>
  /** Where files were looked for. */
  places: string[]
  files: number
  problems: Problem[]
}

/** Transcripts from another system have its separators. */
const slashed = (path: string): string => `${path.replaceAll('\\', '/').replace(/\/$/, '')}/`

function projectFilter(given: string | undefined): (project: string | undefined) => boolean {
  if (given === undefined) return () => true
  const path = resolve(expandHome(given))
  const folders = [given, path, ...(existsSync(path) ? [realpathSync.native(path)] : [])].map(slashed)
  const name = /^\.*$|[\\/]/.test(given) ? undefined : `/${given}/`
  return (project) => {
    const folder = project && slashed(project)
    return Boolean(folder && (folders.some((one) => folder.startsWith(one)) || (name && folder.includes(name))))
  }
}

function placesOf({ paths, hosts }: AuditOptions, env: NodeJS.ProcessEnv): Place[] {
  const missing = paths.find((path) => !existsSync(expandHome(path)))
  if (missing !== undefined) throw new Error(`There is no file or folder "${missing}".`)
  if (paths.length > 0) return paths.map((path) => ({ path: expandHome(path) }))
  return Object.entries(usualPlaces(env)).flatMap(([host, places]) =>
    (hosts?.includes(host as Host) ?? true) ? places : [],
  )
}

async function auditWith(runtime: Runtime, options: AuditOptions, sample: ReplaySample | undefined): Promise<Audit> {
  const { hosts, since, onProgress } = options
  const problems: Problem[] = []
  const places = placesOf(options, runtime.env)
  // A database's newest rows are in a file beside it.
  const files = findFiles(places, (problem) => problems.push(problem)).filter(
    ({ path, modified }) => modified >= (since ?? 0) || path.endsWith('.db'),
  )
  const totalBytes = files.reduce((sum, { bytes }) => sum + bytes, 0)
  const spend = new Spend(runtime.settings().audit)
  const savingsOf = await readSavings(runtime.home).catch((error) => {
    runtime.warn('what Winnow saved is left out, because its ledger cannot be read', error)
    return () => []
  })
  const inProject = projectFilter(options.project)
  const open: { host: Host; thread: Thread; entries: ThreadEntries; tape: Tape | undefined }[] = []
  let bytesRead = 0

  const sink: Sink = {
    open(host, thread) {
      if (hosts && !hosts.includes(host)) return () => {}
      const [entries, tape] = [new ThreadEntries(), sample?.tapeFor(host, bytesRead / totalBytes)]
      open.push({ host, thread, entries, tape })
      return (step) => {
        entries.take(step)
        tape?.take(step)
      }
    },
    async settle() {
      for (const { host, thread, entries, tape } of open.splice(0)) {
        const scope = { since, savings: thread.subagent ? [] : savingsOf(thread.conversation) }
        const paid = inProject(thread.project) ? priceThread(spend, host, thread, entries, scope) : new Set<never>()
        if (tape) await sample?.play(host, tape, paid, spend.prices.cacheReadPrice)
      }
    },
    onBytes(count) {
      bytesRead += count
      onProgress?.(bytesRead, totalBytes)
    },
  }

  const read = transcriptReader(sink)
  for (const file of files) {
    const end = bytesRead + file.bytes
    const problem = await read(file)
    if (problem) problems.push(problem)
    sink.onBytes(end - bytesRead)
  }
  const replayed = sample?.hosts ?? new Map()
  return { spend, replayed, places: places.map(({ path }) => path), files: files.length, problems }
}

export function audit(runtime: Runtime, options: AuditOptions): Promise<Audit> {
  if (options.replay === 'none') return auditWith(runtime, options, undefined)
  return withScratchFolder((home) => {
    // The replay uses the user's switches and filters, and never their store or ledger.
    const { features, condense } = runtime.settings()
    const scratch = replayRuntime(home, { features, condense })
    return auditWith(runtime, options, new ReplaySample(scratch, options.replay === 'all' ? Infinity : REPLAY_CHARS))
  })
}
