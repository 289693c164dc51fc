import type { Conversation } from '../../conversation/conversation.js'
import type { Runtime } from '../../conversation/runtime.js'
import type { PinStore, Published } from '../../memory/pins.js'
import { readProjectRules } from '../../memory/project-rules.js'
import type { Rule } from '../../memory/rules.js'
import type { TaskState } from '../../memory/state.js'
import type { Pinned } from './types.js'

function projectRules(runtime: Runtime, root: string | undefined): Rule[] {
  try {
    return root === undefined ? [] : readProjectRules(runtime.home, root).map(({ text, by }) => ({ text, by }))
  } catch (error) {
    runtime.warn("the project's rules are not reaching the model", error)
    return []
  }
}

/** One conversation's rules and state, in memory. A new conversation starts with its project's rules. */
export class Pins implements PinStore {
  private pinned: Pinned
  private shown: { rules?: Published<readonly Rule[]>; state?: Published<TaskState> } = {}

  constructor(runtime: Runtime, root: string | undefined, saved: Pinned | undefined) {
    this.pinned = saved ? { ...saved } : { rules: projectRules(runtime, root), state: [] }
  }

  rules = (): readonly Rule[] => this.pinned.rules
  state = (): TaskState => this.pinned.state

  saveRules(rules: readonly Rule[]): void {
    this.pinned.rules = rules
  }

  saveState(state: TaskState): void {
    this.pinned.state = state
  }

  /** The messages that the next request lacks. From now on they count as shown. */
  due(conversation: Conversation): string[] {
    const { pinned, shown } = this
    const { rules, state } = conversation.duePins(
      { value: pinned.rules, last: shown.rules },
      { value: pinned.state, last: shown.state },
    )
    if (rules) shown.rules = { value: pinned.rules, digest: rules.digest, visible: true }
    if (state) shown.state = { value: pinned.state, digest: state.digest, visible: true }
    return [rules, state].flatMap((message) => message?.text ?? [])
  }

  compacted(): void {
    for (const message of Object.values(this.shown)) message.visible = false
  }
}
