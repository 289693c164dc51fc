import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { ensureFixture } from '../../test/harness/fixtures.js'
import type { Case } from './corpus.js'

export type Method = (input: Case) => string | Promise<string>
type Handler = (event: object, context: object) => Promise<{ content: { text: string }[] } | undefined>

const EDGE_BYTES = 2048

export const headAndTail: Method = ({ output }) => {
  const bytes = Buffer.from(output)
  if (bytes.length <= 2 * EDGE_BYTES) return output
  return `${bytes.subarray(0, EDGE_BYTES)}\n…\n${bytes.subarray(-EDGE_BYTES)}`
}

/** The filters of `rtk pipe` that read a command's usual output. Its others expect the JSON that rtk would ask for. */
const RTK_FILTERS: [RegExp, string][] = [
  [/\bcargo test\b/, 'cargo-test'],
  [/\bpytest\b/, 'pytest'],
  [/\bgo (?:build|vet)\b/, 'go-build'],
  [/\bgo test -json\b/, 'go-test'],
  [/\btsc\b/, 'tsc'],
  [/\bmypy\b/, 'mypy'],
  [/^prettier\b/, 'prettier'],
  [/^(?:grep|rg)\b/, 'grep'],
  [/^find [^|]*$/, 'find'],
  [/^git diff$/, 'git-diff'],
  [/^(?:cat|tail) .*\.log$/, 'log'],
]

/**
 * rtk's version and `rtk pipe`, or nothing if rtk is not on PATH. That is the only way to give it a stored output: as a
 * wrapper it covers more commands, and changes their arguments. Without a filter for the command, it picks one or none.
 */
export function loadRtk(): Record<string, Method> | undefined {
  const home = mkdtempSync(join(tmpdir(), 'rtk-'))
  process.on('exit', () => rmSync(home, { recursive: true, force: true }))
  const env = { PATH: process.env.PATH, HOME: home, RTK_TELEMETRY_DISABLED: '1' }
  const rtk = (args: string[], input = '') =>
    spawnSync('rtk', args, { env, input, encoding: 'utf8', maxBuffer: 2 ** 28 })
  const { status, stdout: version } = rtk(['--version'])
  if (status !== 0) return undefined
  const pipe: Method = ({ command = '', output }) => {
    const filter = RTK_FILTERS.find(([pattern]) => pattern.test(command))?.[1]
    const result = rtk(filter ? ['pipe', '--filter', filter] : ['pipe'], output)
    if (result.status !== 0) throw new Error(`rtk pipe failed on the output of ${command}: ${result.stderr}`)
    return result.stdout
  }
  return { [`${version.trim()} pipe`]: pipe }
}

/** tokenjuice as its own OpenClaw adapter runs it, with that adapter's settings. */
export async function loadTokenjuice(): Promise<Method> {
  const folder = await ensureFixture('tokenjuice')
  // On Node 20 its use of `Intl.Segmenter` takes minutes for one large output. Without it, it counts code points.
  Reflect.deleteProperty(Intl, 'Segmenter')
  const adapter = await import(pathToFileURL(join(folder, 'node_modules/tokenjuice/dist/hosts/openclaw/index.js')).href)
  let handle: Handler
  adapter.createTokenjuiceOpenClawEmbeddedExtension()({
    on: (_event: string, handler: Handler) => {
      handle = handler
    },
  })
  return async ({ command, exitCode, output }) => {
    const details = { status: 'completed', exitCode, aggregated: output }
    const result = await handle({ toolName: 'exec', input: { command }, details, content: [] }, { cwd: folder })
    return result?.content[0]?.text ?? output
  }
}
