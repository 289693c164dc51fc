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
