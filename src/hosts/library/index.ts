// Winnow for an agent of your own. The caller vouches that the model can reach recall, and that every text that
// `present` returned stays in the context until `compacted()`.
import { runRuleCommand } from '../../commands/rule.js'
import { createRuntime } from '../../conversation/runtime.js'
import type { CallResult } from '../../conversation/types.js'
import { openWorkspace } from '../../search/index.js'
import { Pins } from './pins.js'
import { planTools } from './tools.js'
import type { Pinned, Winnow, WinnowConversation, WinnowOptions } from './types.js'

export async function createWinnow(options: WinnowOptions = {}): Promise<Winnow> {
  const { host = 'library', root, tools = [], home, settings, onWarning } = options
  const runtime = createRuntime({ host, home, hostConfig: settings, onWarning })
  const workspace = root !== undefined && runtime.enabled('search') ? await openWorkspace({ root }) : undefined
  const pinsById = new Map<string, Pins>()
  const toolsFor = planTools(runtime, tools, workspace, ({ conversation }) => pinsById.get(conversation!)!)

  function conversation(id: string, pinned?: Pinned): WinnowConversation {
    const pins = (!pinned && pinsById.get(id)) || new Pins(runtime, root, pinned)
    pinsById.set(id, pins)
    // Asked for anew each time, since the runtime only keeps track of the conversations that were used last.
    const current = () => runtime.conversation(id, { remember: true })
    const present = async (result: CallResult<string>): Promise<string> =>
      (await current().revise(result))?.text ?? result.output
    return {
      ...toolsFor(id, present),
      present,
      reminders: () => pins.due(current()),
      rule: (input) => runRuleCommand(runtime, pins, input).text,
      get pinned() {
        return { rules: pins.rules(), state: pins.state() }
      },
      compacted() {
        pins.compacted()
        return current().compacted()
      },
    }
  }

  return { conversation, close: async () => workspace?.close() }
}
