import { posix } from 'node:path'
import { SearchError } from '../errors.js'
import { compilePattern } from '../pattern/compile.js'
import { type CheckedGlob, type CheckedGrep, checkGlob, checkGrep } from '../query.js'
import { BatchWriter } from '../results/batch.js'
import { MatchAssembler } from '../results/matches.js'
import { cutPage, pathsOfPage } from '../results/paths.js'
import { type LineSink, Scanner } from '../scan/scanner.js'
import type { BytePath } from '../select/byte-path.js'
import { TreeListing } from '../tree/listing.js'
import { Walk } from '../tree/walk.js'
import type {
  GlobQuery,
  GrepQuery,
  GrepResult,
  PathsResult,
  Workspace,
  WorkspaceOptions,
  WorkspaceStatus,
} from '../types.js'
import type { FileSystem } from './file-system.js'
import { VirtualTree } from './virtual-tree.js'

export interface VirtualOptions extends WorkspaceOptions {
  fs: FileSystem
}

/** Reads that run ahead of the scan, for a filesystem that has a database or a network behind it. */
const READ_AHEAD = 16

/** One for the thread, since its WASM memory is never given back. Each file is scanned in one synchronous step. */
let scanner: Scanner | undefined

/**
 * The local engine's rules and scanner over a filesystem object. That object lives on the caller's thread, so the scan
 * does too. Nothing is indexed, because such a filesystem gives no notice of changes.
 */
class VirtualWorkspace extends TreeListing implements Workspace {
  get root(): string {
    return this.boundary.root
  }

  async grep(query: GrepQuery): Promise<GrepResult> {
    const checked = checkGrep(query, this.boundary)
    return this.queries.run(checked.signal, (signal) => this.scan(checked, signal))
  }

  async *grepStream(query: GrepQuery): AsyncGenerator<GrepResult> {
    const checked = checkGrep(query, this.boundary, Infinity)
    yield this.queries.run(checked.signal, (signal) => this.scan(checked, signal))
  }

  async glob(query: GlobQuery): Promise<PathsResult> {
    const checked = checkGlob(query, this.boundary)
    return this.queries.run(checked.signal, (signal) => this.files(checked, signal))
  }

  async ready(): Promise<void> {
    await this.queries.run(undefined, () => this.tree.locate(undefined))
  }

  status(): WorkspaceStatus {
    return { engine: 'virtual', index: 'off', freshness: 'scan', files: 0, textBytes: 0, indexBytes: 0, cacheBytes: 0 }
  }

  private async selected(
    query: CheckedGrep | CheckedGlob,
    signal: AbortSignal,
  ): Promise<{ walk: Walk; base: BytePath; label: BytePath; paths: BytePath[] }> {
    const place = await this.tree.locate(query.path)
    const walk = new Walk(this.tree, place, query.selection, signal)
    const paths: BytePath[] = []
    await walk.run((path, kind) => {
      if (kind === 'file') paths.push(path)
    })
    return { walk, base: place.base, label: place.label, paths }
  }

  private async scan(query: CheckedGrep, signal: AbortSignal): Promise<GrepResult> {
    const program = compilePattern(query.pattern)
    const { walk, base, label, paths } = await this.selected(query, signal)
    const read = (path: BytePath): Promise<Uint8Array | undefined> =>
      this.tree.read(base + path).catch((error) => void walk.skip(path, error))
    const reads = paths.slice(0, READ_AHEAD).map(read)
    const writer = new BatchWriter()
    writer.rawLines = query.rawLines
    const sink: LineSink = (...line) => writer.line(...line)
    const assembler = new MatchAssembler(query, label)
    let wanted = query.limit > 0 ? query.offset + query.limit : 0
    scanner ??= new Scanner()

    for (const [index, path] of paths.entries()) {
      const bytes = await reads.shift()
      await walk.pace()
      if (index + READ_AHEAD < paths.length) reads.push(read(paths[index + READ_AHEAD]!))
      if (!bytes) continue
      try {
        scanner.begin(program, query.context)
        const count = scanner.scanBytes(bytes, { named: path === '', ...(wanted > 0 && { sink, limit: wanted }) })
        if (count === 0) continue
        if (path === '' && scanner.sawNul) writer.batch.binaryAt = bytes.indexOf(0)
        writer.endFile(path, count)
        assembler.add(writer.take())
        wanted -= count
      } catch (error) {
        if (!(error instanceof SearchError)) throw error
        writer.dropFile()
        walk.skip(path, error)
      }
    }
    const { passedOver: _, ...result } = assembler.take(true)
    return { ...result, searchedAny: paths.length > 0, ...walk.notes(result.total) }
  }

  private async files(query: CheckedGlob, signal: AbortSignal): Promise<PathsResult> {
    const { walk, base, label, paths } = await this.selected(query, signal)
    const times: number[] = []
    for (const path of query.sort === 'modified' ? paths : []) {
      const stat = await this.tree.stat(base + path).catch((error) => walk.skip(path, error))
      times.push(stat?.modifiedMs ?? 0)
      await walk.pace()
    }
    const page = cutPage(paths.length, (index) => paths[index]!, times, { ...query, label })
    return { paths: pathsOfPage(page), total: paths.length, ...walk.notes(paths.length) }
  }
}

export async function openVirtual({
  fs,
  root,
  deny = [],
  allowOutsideRoot = false,
}: VirtualOptions): Promise<Workspace> {
  const lacking = (['readdir', 'stat', 'readFileBuffer'] as const).filter((name) => typeof fs?.[name] !== 'function')
  if (lacking.length > 0)
    throw new TypeError(`\`fs\` must have just-bash's methods, but it lacks ${lacking.join(', ')}.`)
  const boundary = { root: posix.resolve('/', root), deny, allowOutsideRoot }
  const workspace = new VirtualWorkspace(new VirtualTree(fs, boundary), boundary)
  await workspace.ready()
  return workspace
}
