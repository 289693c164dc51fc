import * as tools from '../../commands/tools.js'
import { runShared } from '../shared-command.js'

export const help = `Usage: winnow tools [--json]

Shows what is condensed. In a conversation, "/winnow tools" also lists the declared and deferred tools.`

export function run(args: string[]): Promise<number> {
  return runShared(tools, args)
}
