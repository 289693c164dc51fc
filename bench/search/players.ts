import { type ChildProcess, fork } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { rgPath } from '@vscode/ripgrep'
import { buildSync } from 'esbuild'
import { CACHE, ROOT } from '../../scripts/paths.js'
import type { LocalOptions } from '../../src/search/index.js'
import { ensureFixture } from '../../test/harness/fixtures.js'
import type { Probe, Question, Timing } from './questions.js'

const CONTENDER = join(CACHE, 'search-contender.mjs')

/** A running `contender.ts`. */
export class Player {
  private readonly child: ChildProcess
  private readonly exited: Promise<unknown>

  constructor(...args: string[]) {
    this.child = fork(CONTENDER, args, { execArgv: [], serialization: 'advanced' })
    this.exited = once(this.child, 'exit')
  }

  time(question: Question): Promise<Timing> {
    return this.send(question)
  }

  probe(probe: Probe): Promise<number> {
    return this.send(probe)
  }

  async stop(): Promise<void> {
    this.child.disconnect()
    await this.exited
  }

  private async send<Answer>(request: Question | Probe): Promise<Answer> {
    this.child.send(request)
    const died = this.exited.then(() => Promise.reject(new Error(`A contender died on ${JSON.stringify(request)}.`)))
    const [{ answer }] = await Promise.race([once(this.child, 'message'), died])
    return answer
  }
}

export function buildContender(): void {
  buildSync({
    entryPoints: [join(ROOT, 'bench/search/contender.ts')],
    outfile: CONTENDER,
    bundle: true,
    platform: 'node',
    format: 'esm',
  })
}

export const ripgrepOn = (root: string): Player => new Player('ripgrep', root, rgPath)

export function winnowOn(root: string, options: Omit<LocalOptions, 'root'>): Player {
  return new Player('winnow', root, pathToFileURL(join(ROOT, 'dist/index.js')).href, JSON.stringify(options))
}

export async function fffOn(root: string): Promise<Player> {
  const entry = join(await ensureFixture('fff'), 'node_modules/@ff-labs/fff-node/dist/index.js')
  return new Player('fff', root, pathToFileURL(entry).href)
}
