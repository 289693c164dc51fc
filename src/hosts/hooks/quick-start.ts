// A client waits for a hook after every shell command, and most of a hook's time would go into loading and compiling
// modules. So `serve.ts` is also built as one script, `hook.cjs`, and V8's bytecode for it is kept between runs.
// (`module.enableCompileCache` would need Node 22.)
import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { Script } from 'node:vm'
import { winnowHome } from '../../config/home.js'
import type { serveHook } from './serve.js'

const FORMAT_VERSION = 2

interface Cache {
  /** V8 only compiles what runs, so the bytecode is saved again after the first answer to each kind of event. */
  events: string[]
  bytecode?: Buffer
}

/**
 * The file is one line of JSON and then the bytecode, twice. V8 checks only the length of the source, and crashes on
 * damaged bytecode. Comparing two copies finds damage in far less time than loading a hash function takes.
 */
function readCache(file: string, build: string): Cache {
  try {
    const bytes = readFileSync(file)
    const end = bytes.indexOf('\n')
    const header = JSON.parse(bytes.toString('utf8', 0, end))
    const middle = end + 1 + header.size
    const [bytecode, copy] = [bytes.subarray(end + 1, middle), bytes.subarray(middle)]
    if (header.v === FORMAT_VERSION && header.build === build && bytecode.equals(copy)) {
      return { events: [...header.events], bytecode }
    }
  } catch {
    // There is none yet, or it is damaged. The script is compiled from its source.
  }
  return { events: [] }
}

async function saveCache(file: string, build: string, events: string[], script: Script): Promise<void> {
  const { writeAtomically } = await import('../../base/atomic-write.js')
  const bytecode = script.createCachedData()
  const header = Buffer.from(`${JSON.stringify({ v: FORMAT_VERSION, build, events, size: bytecode.length })}\n`)
  await writeAtomically(file, Buffer.concat([header, bytecode, bytecode]))
}

export async function serveHookFrom(bundle: string, client: string): Promise<void> {
  const { ino, size, ctimeMs } = statSync(bundle)
  const build = `${ino}:${size}:${ctimeMs}`
  const file = join(winnowHome(), 'cache', `hook-${process.version}-${process.arch}`)
  const { events, bytecode } = readCache(file, build)
  const source = `(function (module, require, __filename) {${readFileSync(bundle, 'utf8')}\n})`
  const script = new Script(source, { filename: bundle, cachedData: bytecode })
  const module = { exports: {} as { serveHook: typeof serveHook } }
  script.runInThisContext()(module, process.getBuiltinModule, bundle)
  const answered = await module.exports.serveHook(client)
  const known = script.cachedDataRejected ? [] : events
  if (answered && !known.includes(answered)) await saveCache(file, build, [...known, answered], script)
}
