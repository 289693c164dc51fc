import * as status from '../../commands/status.js'
import { installs } from '../installed-hosts.js'
import { runShared } from '../shared-command.js'

export const help = `Usage: winnow status [--json]

Shows the search engine, which features are on, what was saved today, any problem with the settings, and the hosts
that have Winnow, with when each last called it.`

export function run(args: string[]): Promise<number> {
  return runShared({ run: (context) => status.run({ ...context, installs: installs() }) }, args)
}
