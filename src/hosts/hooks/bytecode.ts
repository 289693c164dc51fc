// Compiling is half of the time that a hook's answer takes. So `answer.ts` is built as one script, and V8's bytecode
// for it is kept between calls. (`module.enableCompileCache` would need Node 22.)
import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { Script } from 'node:vm'
import { winnowHome } from '../../config/home.js'
import type * as Answering from './answer.js'

const FORMAT_VERSION = 3

interface Cache {
  /** The kinds of work that the bytecode covers. V8 compiles only what runs. */
  kinds: string[]
  bytecode?: Buffer
}

export interface Loaded {
  exports: typeof Answering
  /** Saves the bytecode, unless it already covers this kind of work. */
  keep(kind: string): void
}

/**
 * The file is one line of JSON and then the bytecode, twice. V8 checks only the length of the source, and crashes on
 * damaged bytecode. Comparing two copies finds damage in less time than hashing one.
 */
function readCache(file: string, build: string): Cache {
  try {
    const bytes = readFileSync(file)
    const start = bytes.indexOf('\n') + 1
    const header = JSON.parse(bytes.toString('utf8', 0, start))
    const [bytecode, copy] = [bytes.subarray(start, start + header.size), bytes.subarray(start + header.size)]
    if (header.v === FORMAT_VERSION && header.build === build && bytecode.equals(copy)) {
      return { kinds: [...header.kinds], bytecode }
    }
  } catch {
    // There is none yet, or it is damaged. The script is compiled from its source.
  }
  return { kinds: [] }
}

/** Two hooks may write the draft at once. What comes of that fails the check in `readCache`, and is replaced. */
function saveCache(file: string, build: string, kinds: string[], bytecode: Buffer): void {
  const header = Buffer.from(`${JSON.stringify({ v: FORMAT_VERSION, build, kinds, size: bytecode.length })}\n`)
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
  writeFileSync(`${file}.draft`, Buffer.concat([header, bytecode, bytecode]), { mode: 0o600 })
  renameSync(`${file}.draft`, file)
}

/** Runs `bundle`, the built form of `answer.ts`. */
export function loadAnswering(bundle: string): Loaded {
  const { ino, size, ctimeMs } = statSync(bundle)
  const build = `${ino}:${size}:${ctimeMs}`
  const file = join(winnowHome(), 'cache', `hook-${process.version}-${process.arch}`)
  const { kinds, bytecode } = readCache(file, build)
  const source = `(function (module, require, __filename) {${readFileSync(bundle, 'utf8')}\n})`
  const script = new Script(source, { filename: bundle, cachedData: bytecode })
  const module = { exports: {} as typeof Answering }
  script.runInThisContext()(module, process.getBuiltinModule, bundle)
  const known = script.cachedDataRejected ? [] : kinds
  return {
    exports: module.exports,
    keep(kind) {
      if (!known.includes(kind)) saveCache(file, build, [...known, kind], script.createCachedData())
    },
  }
}
