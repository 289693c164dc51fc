import type { BytePath } from '../select/byte-path.js'
import type { Work } from './job.js'

/** A guess at how many files a folder that has not been listed stands for. */
const FOLDER_WEIGHT = 16
/** About what it takes for work to reach another thread. Giving away less would only delay it. */
const HANDOVER_MS = 0.4
/** Work travels in pieces of at most this many entries, so that a huge folder is not sent to and fro whole. */
export const PIECE_ENTRIES = 2048

const weightOf = (path: BytePath): number => (path.endsWith('/') ? FOLDER_WEIGHT : 1)

/** The entries that a task has yet to visit. */
export class Backlog {
  /** The next one is on top. */
  readonly stack: BytePath[]
  /** In step with the stack. Work that has them holds no folders, so nothing is ever pushed. */
  readonly shortcuts: number[] | undefined

  constructor({ entries, sharedEntries: bytes, shortcuts }: Work) {
    const text = bytes ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1') : entries
    this.stack = text.split('\0').reverse()
    this.shortcuts = shortcuts?.toReversed()
  }

  /** Gives up the later half, if that is worth another thread's while. */
  spare(msPerFile: number): Work | undefined {
    const { stack } = this
    const half = stack.reduce((sum, path) => sum + weightOf(path), 0) / 2
    if (half * msPerFile < HANDOVER_MS) return undefined
    let count = 0
    for (let weight = 0; weight < half && count < stack.length - 1; count++) weight += weightOf(stack[count]!)
    return count > 0 ? this.cut(0, count) : undefined
  }

  /** Gives up everything, in order. */
  drain(): Work[] {
    const rest: Work[] = []
    while (this.stack.length > 0) rest.push(this.cut(-PIECE_ENTRIES, PIECE_ENTRIES))
    return rest
  }

  private cut(from: number, count: number): Work {
    const entries = this.stack.splice(from, count).reverse().join('\0')
    return { entries, shortcuts: this.shortcuts?.splice(from, count).reverse() }
  }
}
