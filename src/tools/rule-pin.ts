import type { Runtime } from '../conversation/runtime.js'
import { pinRule } from '../memory/index.js'
import { type PinStoreOf, pinTool } from './pin-tool.js'
import type { Tool } from './tool.js'

/** A new pin's result has `details: { number, rule }`, which the host shows to the user. */
export function rulePinTool(runtime: Runtime, storeOf: PinStoreOf): Tool {
  return pinTool(runtime, storeOf, {
    name: 'rule_pin',
    description: 'Pin a standing instruction from the user so it survives compaction. Only the user can remove it.',
    inputSchema: { type: 'object', properties: { rule: { type: 'string' } }, required: ['rule'] },
    apply(args, store) {
      const text = args.rule ?? args.text
      if (typeof text !== 'string') throw new Error('Give the rule as a string: {"rule": "Never push to main"}.')
      const { rules, number, outcome } = pinRule(store.rules(), { text, by: 'model' })
      if (outcome === 'present') return { text: `Already pinned as rule ${number}.` }
      store.saveRules(rules)
      return {
        text: `Pinned as rule ${number}, labelled as the model's. The user can undo it with /rule remove ${number}.`,
        details: { number, rule: rules[number - 1]?.text },
      }
    },
  })
}
