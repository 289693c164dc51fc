import { PREFIX } from '../base/marks.js'
import type { Eviction } from '../memory/evict.js'
import { dueRules, dueState, type PinMessage, type Published } from '../memory/pins.js'
import type { Rule } from '../memory/rules.js'
import type { TaskState } from '../memory/state.js'
import { Meter } from './meter.js'
import type { Runtime } from './runtime.js'
import type { Seen, View } from './seen.js'
import type { CallResult, Revision, Seam } from './types.js'

/** A conversation's rules or state, and the last message that showed them. */
interface Pinned<T> {
  value: T
  last: Published<T> | undefined
}

/** One conversation, as every host sees it: what a result becomes, what is pinned, what is stored, and the count. */
export class Conversation {
  readonly count: Meter

  constructor(
    readonly runtime: Runtime,
    readonly id: string | undefined,
    readonly seam: Seam,
    private readonly seen: Seen,
  ) {
    this.count = new Meter(runtime, id)
  }

  /**
   * What to show the model in place of a result, with its original stored and the saving counted. Resolves with
   * nothing if the host's own text should stand. Never rejects.
   */
  async revise(result: CallResult): Promise<Revision | undefined> {
    const { runtime, seam, seen } = this
    if (result.forProgram || seam.canRecall === false) return undefined
    const leftWhole = (error: unknown): undefined =>
      void runtime.warn('output was left whole, because it could not be shortened and stored', error)
    const decide = async (): Promise<Revision | undefined> => {
      if (!runtime.needsRecall()) return undefined
      // Loaded late, because a hook pays for each module at every call.
      const { revise } = await import('./revise.js')
      let view: View | undefined
      return revise(this, result, () => (view ??= seen.viewFor(result, seam)))
    }
    if (!seam.remember) return decide().catch(leftWhole)
    // A result that is left whole is remembered too, since pointers count back through all that was shown.
    const remember = (revision: Revision | undefined): Revision | undefined => {
      seen.add(result, revision)
      return revision
    }
    return seen.inTurn(() => decide().catch(leftWhole).then(remember)).catch(leftWhole)
  }

  /** What was shown before has left the context. */
  compacted(): Promise<void> {
    return this.seen.inTurn(() => this.seen.clear())
  }

  /** Marks the conversation as live, so that retention spares its originals. A fork takes on those of its `parent`. */
  async keepAlive(parent?: string): Promise<void> {
    const { runtime, id } = this
    if (id) await runtime.recall.touch(id, parent).catch((error) => this.warnOfStore(error))
  }

  /** Stores text that the host is about to drop. Resolves with its recall id, or with nothing after a warning. */
  store(text: string): Promise<string | undefined> {
    return this.runtime.recall.put(text, { conversation: this.id }).catch((error) => this.warnOfStore(error))
  }

  private warnOfStore(error: unknown): undefined {
    this.runtime.warn('the recall store cannot be written', error)
  }

  /** The exact bytes of an original. Rejects with a message that says what became of it. */
  original(id: string): Promise<Buffer> {
    return this.runtime.recall.get(id)
  }

  /** Stores a stretch of history, and resolves with the blocks of text that take its place. */
  async evict(eviction: Omit<Eviction, 'conversation'>): Promise<string[]> {
    const { evictHistory } = await import('../memory/evict.js')
    const { id, marker } = await evictHistory(this.runtime.recall, { ...eviction, conversation: this.id ?? '' })
    // The host would have compacted too, so no saving is claimed.
    this.count.call('evict', undefined, marker.join(''), id)
    return marker
  }

  /** The messages that the next request lacks. They are counted, so the host must add them. */
  duePins(rules: Pinned<readonly Rule[]>, state: Pinned<TaskState>): Partial<Record<'rules' | 'state', PinMessage>> {
    if (!this.runtime.enabled('pins')) return {}
    const due = { rules: dueRules(rules.value, rules.last), state: dueState(state.value, state.last) }
    for (const message of [due.rules, due.state]) if (message) this.count.overhead('pins', message.text)
    return due
  }

  /** Rendered rules for a host that cuts a message at `maxBytes`: those that fit, and how to recall the others. */
  async rulesWithin(rules: string, maxBytes: number): Promise<string | undefined> {
    if (!this.runtime.enabled('pins')) return undefined
    // If the rest cannot be stored, the host's own cut names a file that has it all.
    const id = Buffer.byteLength(rules) > maxBytes && (await this.store(rules))
    if (!id) return this.count.overhead('pins', rules)
    const lines = rules.split('\n')
    const ending = (next: number): string =>
      `${lines.at(-1)}\n${PREFIX} The list goes on. Read the rest before you act: ${this.seam.recallCommand ?? 'recall'} ${id} --lines ${next}-`
    let room = maxBytes - Buffer.byteLength(ending(lines.length))
    const count = lines.findIndex((line) => {
      room -= Buffer.byteLength(line) + 1
      return room < 0
    })
    return this.count.overhead('pins', [...lines.slice(0, count), ending(count + 1)].join('\n'))
  }
}
