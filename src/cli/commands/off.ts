import { FEATURES } from '../../base/features.js'
import { off } from '../../commands/switch.js'
import { runShared } from '../shared-command.js'

export const help = `Usage: winnow off FEATURE... [--json]

Switches features off for every host, and saves that in config.json. A change to the tool list waits for the next
conversation. The features: ${FEATURES.join(', ')}.`

export function run(args: string[]): Promise<number> {
  return runShared(off, args)
}
