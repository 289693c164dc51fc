/**
 * Reads `job_output` results. Each holds what a job printed since the last read, cut to its end, while the spill files
 * hold each stream from its start. So this counts how far each stream has been read.
 */

import type { Context } from '@deepseek-ai/cordis'
import type { ToolExecution } from '@deepseek-ai/dsh-tools'
import { findSpill } from '../../../conversation/shorten/spill.js'
import type { Source } from '../../../conversation/types.js'
import { type Reading, readText } from './shell.js'

interface JobValue {
  text: string
  job: { id: string; kind: string; label: string }
  /** The spill files, where the text may have lost bytes without a notice that names them. */
  files?: string[]
}

type StreamName = 'stdout' | 'stderr'
type Offsets = Record<StreamName, number>

const SHELL_JOB = /^(?:bash|pwsh)$/
const LOSS_NOTICE = /^\[some output was dropped from memory; full output: (.*)\]$/m

/** A subagent's job returns its report, which is not command output. */
function isShellJob(value: unknown): value is JobValue {
  const { text, job } = Object(value)
  return typeof text === 'string' && SHELL_JOB.test(job?.kind) && typeof job.label === 'string'
}

/** The read of a shell job that a result holds. In DSH 0.2 a command that outlasts its timeout becomes a job too. */
export function jobReadIn(ctx: Context, { name, agent }: ToolExecution, value: unknown): JobValue | undefined {
  const { kind, jobId, output: text } = Object(value)
  const job = kind === 'promoted' ? ctx.get('jobs')?.get(jobId, agent?.id) : undefined
  const read = name === 'job_output' ? value : { text, job, files: job?.output?.spillPaths }
  return isShellJob(read) ? read : undefined
}

function splitStreams(delta: string): Record<StreamName, string> {
  const heading = /(?<=^|\n)\[stderr\]\n/.exec(delta)
  if (!heading) return { stdout: delta, stderr: '' }
  return { stdout: delta.slice(0, heading.index), stderr: delta.slice(heading.index + heading[0].length) }
}

/** At most the bytes that `text` was made of: counting too few repeats a little, counting too many would skip some. */
function leastBytes(text: string): number {
  return Buffer.byteLength(text.replaceAll('\uFFFD', '?'))
}

/** What one stream has printed since `offsets[name]`, which it moves on. */
async function advance(name: StreamName, text: string, files: string[], offsets: Offsets): Promise<Source> {
  const file = files.find((path) => path.endsWith(`${name}.log`))
  // The host ends a stream's last line if something follows it.
  const tail = text.replace(/\n$/, '')
  // DSH 0.2 polls a job, and misses what a burst pushes out of its buffer between two polls.
  const spill = text === '' ? undefined : await findSpill(file, tail, { gaps: true })
  const start = offsets[name]
  if (!spill) {
    offsets[name] += leastBytes(text)
    return text
  }
  offsets[name] = Math.min(spill.size, spill.tailEnd + text.length - tail.length)
  return { file: file!, start: Math.min(start, spill.size), end: spill.size }
}

export type JobReader = (owner: object, text: string, value: JobValue) => Promise<Reading>

/** The reader has to see every read of a job, whoever made it. */
export function createJobReader(): JobReader {
  const owners = new WeakMap<object, Map<string, Offsets>>()
  return async (owner, text, value) => {
    const jobs = owners.get(owner) ?? new Map<string, Offsets>()
    const offsets = jobs.get(value.job.id) ?? { stdout: 0, stderr: 0 }
    owners.set(owner, jobs.set(value.job.id, offsets))

    const reading = { ...readText(text), command: value.job.label }
    const loss = LOSS_NOTICE.exec(value.text)
    const streams = splitStreams(value.text.slice(0, loss?.index))
    const files = loss?.[1]?.split(/(?<=\.log), /) ?? value.files ?? []
    const output = await advance('stdout', streams.stdout, files, offsets)
    const stderr = await advance('stderr', streams.stderr, files, offsets)
    if (files.length === 0 || !text.startsWith(value.text)) return reading
    // A stream that lost bytes fills the host's buffer, so it is the longer one, or as long.
    const longest = Math.max(leastBytes(streams.stdout), leastBytes(streams.stderr))
    const cut = [output, stderr].some((source) => typeof source === 'string' && leastBytes(source) >= longest * 0.99)
    return { ...reading, output, stderr, cut }
  }
}
