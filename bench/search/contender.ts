// One contender in a process of its own, under plain Node: spawning ripgrep takes longer from a large parent, and the
// memory figure should be Winnow's alone. Arguments: the kind, the root, the program or module to use, and options.
import { spawn } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Match, openWorkspace, Workspace } from '../../src/search/index.js'
import { type Probe, type Question, type Timing, VCS_GLOBS } from './questions.js'

type Found = Match[] | string[]
interface Contender {
  find(question: Question): Promise<Found>
  probe?(probe: Exclude<Probe, { kind: 'loaded' }>): Promise<number>
}

const [kind, root, entry, options] = process.argv.slice(2) as [keyof typeof CONTENDERS, string, string, string]

function outputOf(args: string[]): Promise<string[]> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = []
    const child = spawn(entry, ['--no-config', ...args], { cwd: root, stdio: ['ignore', 'pipe', 'ignore'] })
    child.stdout.on('data', (chunk) => chunks.push(chunk))
    child.on('error', reject).on('close', () => resolve(Buffer.concat(chunks).toString().split('\n').slice(0, -1)))
  })
}

async function ripgrep(): Promise<Contender> {
  const decoded = ({ text, bytes }: { text?: string; bytes: string }) => text ?? Buffer.from(bytes, 'base64').toString()
  return {
    async find(question) {
      if (question.kind === 'glob') {
        const wide = question.everything
          ? ['--no-ignore', '--hidden', ...VCS_GLOBS.map((glob) => `--glob=${glob}`)]
          : []
        return outputOf(['--files', `--glob=${question.pattern}`, '--sort=modified', ...wide])
      }
      const matches: Match[] = []
      for (const json of await outputOf(['--json', `--regexp=${question.pattern}`])) {
        const { type, data } = JSON.parse(json)
        if (type !== 'match') continue
        matches.push({
          path: decoded(data.path),
          lineNumber: data.line_number,
          line: decoded(data.lines).replace(/\r?\n$/, ''),
        })
      }
      return matches
    },
  }
}

async function longestStall(workspace: Workspace, pattern: string): Promise<number> {
  let longest = 0
  let last = performance.now()
  const tick = () => {
    longest = Math.max(longest, performance.now() - last)
    last = performance.now()
  }
  const timer = setInterval(tick, 1)
  await workspace.grep({ pattern })
  clearInterval(timer)
  tick()
  return longest
}

async function timeToAbort(workspace: Workspace, pattern: string): Promise<number> {
  const controller = new AbortController()
  const search = workspace
    .grep({ pattern, signal: controller.signal })
    .then(() => Number.NaN, performance.now.bind(performance))
  await sleep(2)
  const abortedAt = performance.now()
  controller.abort()
  return (await search) - abortedAt
}

async function winnow(): Promise<Contender> {
  const library: { openWorkspace: typeof openWorkspace } = await import(entry)
  // Opened by the first question, so that its time includes starting the threads.
  let opening: Promise<Workspace> | undefined
  const open = () => (opening ??= library.openWorkspace({ root, ...JSON.parse(options) }))
  return {
    async find(question) {
      const workspace = await open()
      const query = { pattern: question.pattern, limit: Infinity }
      if (question.kind === 'grep') return (await workspace.grep(query)).matches
      if (question.kind === 'find') return (await workspace.find(query)).paths
      const wide = question.everything && { hidden: true, noIgnore: true, globs: VCS_GLOBS }
      return (await workspace.glob({ ...query, ...wide, sort: 'modified' })).paths
    },
    async probe(probe) {
      const workspace = await open()
      const start = performance.now()
      switch (probe.kind) {
        case 'open':
          return 0
        case 'ready':
          return workspace.ready().then(() => performance.now() - start)
        case 'memory':
          return process.resourceUsage().maxRSS * 1024
        case 'stall':
          return longestStall(workspace, probe.pattern)
        case 'abort':
          return timeToAbort(workspace, probe.pattern)
        default:
          return workspace.status()[probe.kind]
      }
    },
  }
}

async function fff(): Promise<Contender> {
  const start = performance.now()
  const finder = (await import(entry)).FileFinder.create({ basePath: root }).value
  await finder.waitForIndexReady(120_000)
  const readyMs = performance.now() - start
  const all = { pageSize: 2 ** 24, maxMatchesPerFile: 2 ** 24, smartCase: false }
  return {
    async find({ kind, pattern }) {
      if (kind === 'glob') return finder.glob(`**/${pattern}`, all).value.items
      return finder.grep(pattern, { ...all, mode: /^\w+$/.test(pattern) ? 'plain' : 'regex' }).value.items
    },
    probe: async (probe) => (probe.kind === 'ready' ? readyMs : process.resourceUsage().maxRSS * 1024),
  }
}

/** FNV-1a. */
function hash(text: string): number {
  let value = 0x811c9dc5
  for (let i = 0; i < text.length; i++) value = Math.imul(value ^ text.charCodeAt(i), 0x01000193)
  return value
}

function digestOf(item: Found[number]): number {
  if (typeof item === 'string') return hash(item.replaceAll('\\', '/'))
  return item.path === undefined ? 0 : Math.imul(digestOf(item.path) + item.lineNumber, hash(item.line) | 1)
}

async function time(contender: Contender, question: Question): Promise<Timing> {
  const start = performance.now()
  const found: Found[number][] = await contender.find(question)
  const ms = performance.now() - start
  return { ms, count: found.length, digest: found.reduce<number>((sum, item) => (sum + digestOf(item)) | 0, 0) }
}

const CONTENDERS = { ripgrep, winnow, fff }
const starting = CONTENDERS[kind]()
process.on('disconnect', () => process.exit())
process.on('message', async (request: Question | Probe) => {
  const contender = await starting
  const isQuestion = request.kind === 'grep' || request.kind === 'glob' || request.kind === 'find'
  const answer = isQuestion ? time(contender, request) : request.kind === 'loaded' ? 0 : contender.probe!(request)
  process.send!({ answer: await answer })
})
