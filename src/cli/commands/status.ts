import * as status from '../../commands/status.js'
import { runShared } from '../shared-command.js'

export const help = `Usage: winnow status [--json]

Shows the search engine, which features are on, what was saved today, and any problem with the settings.`

export function run(args: string[]): Promise<number> {
  return runShared(status, args)
}
